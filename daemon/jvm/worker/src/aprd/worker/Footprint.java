package aprd.worker;

import aprd.runtime.Lines;
import java.util.List;
import java.util.stream.IntStream;

/** All of the project that one run has used. */
final class Footprint {
  final List<String> classes;
  final int[] lineIds;

  /** It looked into a package's folder, and so may depend on classes that it did not load. */
  final boolean scans;

  Footprint(ProjectLoader loader) {
    int[] counts = Lines.counts;
    classes = loader.loadedClasses();
    lineIds = IntStream.range(1, counts.length).filter(id -> counts[id] != 0).toArray();
    scans = loader.hasListedAPackage();
  }
}
