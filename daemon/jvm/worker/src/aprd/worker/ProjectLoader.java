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
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Loads the project's own classes afresh, while libraries stay warm in the parent. */
final class ProjectLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** Cucumber's engine asks its own loader for the steps, and the parent has no candidates. */
  private static final String LOADS_STEPS_ITSELF = "io.cucumber.junit.platform.engine.";

  private final Load load;
  private final Set<String> loadedClasses = ConcurrentHashMap.newKeySet();
  private volatile boolean listedAPackage;

  /** Where the classes come from. */
  static final class Load {
    int lineCount;
    List<String> folders;

    /** The first folder also holds all that the patch leaves of the others. */
    boolean firstIsComplete;

    /** Classes that the folders still hold, and the patch has removed. */
    Set<String> removed;
  }

  ProjectLoader(Load load) throws IOException {
    super(urls(load.folders), ClassLoader.getSystemClassLoader());
    this.load = load;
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
      if (load.removed.contains(name)) {
        throw new ClassNotFoundException(name);
      }
      if (!isOwn(name)) {
        return super.loadClass(name, resolve);
      }
      loadedClasses.add(name);
      return findClass(name);
    }
  }

  boolean hasLoaded(String name) {
    return loadedClasses.contains(name);
  }

  List<String> loadedClasses() {
    return new ArrayList<>(loadedClasses);
  }

  boolean hasListedAPackage() {
    return listedAPackage;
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
    Enumeration<URL> found = getParent().getResources(name);
    if (!isScanned(name) || !load.firstIsComplete) {
      return found;
    }
    // Whoever scans a package has to find its classes as the patch leaves them.
    List<URL> own = Collections.list(findResources(name));
    List<URL> all = Collections.list(found);
    all.removeAll(own);
    all.add(0, own.get(0));
    return Collections.enumeration(all);
  }

  private boolean isScanned(String name) {
    boolean isPackage = load.folders.stream().anyMatch(root -> new File(root, name).isDirectory());
    listedAPackage |= isPackage;
    return isPackage;
  }

  /** Libraries that read a class's file, as mocking ones do, must get the one that is loaded. */
  @Override
  public URL getResource(String name) {
    boolean isPatched = name.endsWith(".class") || isScanned(name) && load.firstIsComplete;
    URL own = isPatched ? findResource(name) : null;
    return own != null ? own : super.getResource(name);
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
    return load.folders.stream().anyMatch(folder -> new File(folder, path).isFile());
  }

  private static URL[] urls(List<String> folders) throws IOException {
    URL[] urls = new URL[folders.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(folders.get(i)).toURI().toURL();
    }
    return urls;
  }
}
