package aprd.worker;

import aprd.runtime.Lines;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** All of the project that one run has used. */
final class Footprint {
  final List<String> classes;
  final int[] lineIds;

  /** The paths that it looked at, whether or not anything is there. */
  final Object files;

  /** It looked into a package's folder, and so may depend on classes that it did not load. */
  final boolean scans;

  Footprint(ProjectLoader loader) throws ReflectiveOperationException {
    files = askTheGuard("stop");
    int[] counts = Lines.counts;
    classes = loader.loadedClasses();
    lineIds = IntStream.range(1, counts.length).filter(id -> counts[id] != 0).toArray();
    scans = loader.hasListedAPackage();
  }

  static void start() throws ReflectiveOperationException {
    Arrays.fill(Lines.counts, 0);
    askTheGuard("start");
  }

  private static Object askTheGuard(String method) throws ReflectiveOperationException {
    return Class.forName("aprd.guard.Reads").getMethod(method).invoke(null);
  }
}
