package aprd.worker;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import java.util.List;

/** Loads the project's own classes afresh, while libraries stay warm in the parent. */
final class ProjectLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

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
      return isOwn(name) ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  /** Resources come from the parent, which has the same folders; listing both would double them. */
  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return getParent().getResources(name);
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
