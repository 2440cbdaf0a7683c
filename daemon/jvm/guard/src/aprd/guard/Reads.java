package aprd.guard;

import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The files and folders that tests look at. A worker asks, to know when they must run again. */
public final class Reads {
  /** Null while nobody asks. */
  private static volatile Set<String> seen;

  private Reads() {}

  public static void start() {
    seen = ConcurrentHashMap.newKeySet();
  }

  public static void note(Object path) {
    Set<String> paths = seen;
    if (paths != null && path != null) {
      String text = RealPaths.text(path);
      // Class loaders look for hundreds of these, and a mock has no path.
      if (text != null && !text.endsWith(".class")) {
        paths.add(text);
      }
    }
  }

  /** Those in the first scratch folder, which is the worker's copy of the project, from there. */
  public static Set<String> stop() {
    Set<String> paths = seen;
    seen = null;
    Path project = Policy.scratch.get(0);
    Set<String> own = new TreeSet<>();
    for (String path : paths) {
      for (Path real : new Path[] {RealPaths.followed(path), RealPaths.unfollowed(path)}) {
        if (real.startsWith(project)) {
          own.add(project.relativize(real).toString());
        }
      }
    }
    return own;
  }
}
