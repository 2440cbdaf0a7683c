package aprd.worker;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;

/** Loads the project's own classes afresh, while libraries stay warm in the parent. */
final class ProjectLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** Cucumber's engine asks its own loader for the steps, and the parent has no candidates. */
  private static final String LOADS_STEPS_ITSELF = "io.cucumber.junit.platform.engine.";

  private final List<String> folders;

  ProjectLoader(List<String> folders) throws IOException {
    super(urls(folders), ClassLoader.getSystemClassLoader());
    this.folders = folders;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      if (name.startsWith(LOADS_STEPS_ITSELF)) {
        return copyOf(name);
      }
      return isOwn(name) ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  private Class<?> copyOf(String name) throws ClassNotFoundException {
    try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int length; (length = file.read(buffer)) > 0; ) {
        bytes.write(buffer, 0, length);
      }
      return defineClass(name, bytes.toByteArray(), 0, bytes.size());
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }

  /** Resources come from the parent, which has the same folders; listing both would double them. */
  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return getParent().getResources(name);
  }

  /** The classes from folders that only the parent has loaded, and so without candidates. */
  List<String> bypassed() throws ReflectiveOperationException {
    Method ask = Class.forName("aprd.guard.Agent").getMethod("classesOf", ClassLoader.class);
    List<String> names = new ArrayList<>();
    for (Class<?> type : (Class<?>[]) ask.invoke(null, getParent())) {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      boolean isFromAFolder = source != null && String.valueOf(source.getLocation()).endsWith("/");
      if (isFromAFolder && findLoadedClass(type.getName()) == null) {
        names.add(type.getName());
      }
    }
    return names;
  }

  private boolean isOwn(String name) {
    if (name.startsWith("java.")) {
      return false;
    }
    String path = name.replace('.', '/') + ".class";
    return folders.stream().anyMatch(folder -> new File(folder, path).isFile());
  }

  private static URL[] urls(List<String> folders) throws IOException {
    URL[] urls = new URL[folders.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(folders.get(i)).toURI().toURL();
    }
    return urls;
  }
}
