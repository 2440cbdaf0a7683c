package aprd.worker;

import aprd.runtime.Probe;
import java.util.List;

/** One request to run tests. */
final class Run {
  List<String> classes;
  List<String> tests;

  /** Globs that narrow the build's choice of the classes' tests. */
  List<String> only;

  List<String> except;

  /** Unless it is null, it takes the place of the tests and classes. */
  Replay replay;

  /** The positions of the switch that are on. */
  int[] variants;

  Probe.Plan probe = new Probe.Plan();
  long lineBudget = Long.MAX_VALUE;
  long timeoutMillis;

  /** Tests that are running or still to come after this long are stopped. */
  long allowanceMillis = Long.MAX_VALUE;

  /** Report the lines that each test runs. */
  boolean coverage;

  /** Report the lines that all of them run, and the classes that they load. */
  boolean footprint;

  /** Report the values that traced classes compute. */
  boolean computed;

  /** Each test that runs out of memory or time shortens the limit of those after it. */
  boolean impatient;

  /** Even a plain test goes through its framework. */
  boolean throughFramework;

  /** Afterwards, name the classes that were loaded past the project's loader. */
  boolean namesBypassed;
}
