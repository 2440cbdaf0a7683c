package aprd.worker;

import java.util.List;

/** A test framework. Each is compiled against the project's own version of it. */
public interface Framework {
  /** Whether a test's id came from this framework. */
  boolean owns(String id);

  /** Runs the tests of a class that the filters allow, and says whether there were any. */
  boolean runClass(Class<?> testClass, Filters filters, Recorder recorder);

  void runTests(List<String> ids, Filters filters, Recorder recorder) throws ClassNotFoundException;
}
