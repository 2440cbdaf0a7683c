package aprd.worker;

import aprd.runtime.Probe;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One request to run tests, read from {@code key=value} fields. */
final class Run {
  final List<String> classes = new ArrayList<>();
  final List<String> tests = new ArrayList<>();
  final Probe.Plan probe = new Probe.Plan();
  int variant;
  BitSet also = new BitSet();
  long fuel = Long.MAX_VALUE;
  long timeoutMillis = Long.MAX_VALUE;
  boolean coverage;

  /** Tests that are running or still to come after this long are stopped. */
  long allowanceMillis = Long.MAX_VALUE;

  /** Each test that runs out of memory or time shortens the limit of those after it. */
  boolean impatient;

  /** Even a plain test goes through its framework. */
  boolean throughFramework;

  /** Afterwards, name the classes that were loaded past the project's loader. */
  boolean namesBypassed;

  Run(List<String> fields) {
    for (String field : fields) {
      int equals = field.indexOf('=');
      set(field.substring(0, equals), field.substring(equals + 1));
    }
  }

  private void set(String key, String value) {
    switch (key) {
      case "class":
        classes.add(value);
        break;
      case "test":
        tests.add(value);
        break;
      case "variant":
        variant = Integer.parseInt(value);
        break;
      case "also":
        also = numbers(value);
        break;
      case "fuel":
        fuel = Long.parseLong(value);
        break;
      case "timeout":
        timeoutMillis = Long.parseLong(value);
        break;
      case "allowance":
        allowanceMillis = Long.parseLong(value);
        break;
      case "coverage":
        coverage = Boolean.parseBoolean(value);
        break;
      case "impatient":
        impatient = Boolean.parseBoolean(value);
        break;
      case "through-framework":
        throughFramework = Boolean.parseBoolean(value);
        break;
      case "bypassed":
        namesBypassed = Boolean.parseBoolean(value);
        break;
      case "force":
        probe.forceAll = value.equals("all");
        probe.forced = numbers(probe.forceAll ? "" : value);
        break;
      case "predicates":
        probe.predicates = Integer.parseInt(value);
        break;
      case "first-doubtful":
        probe.firstDoubtful = Integer.parseInt(value);
        break;
      case "skip":
        probe.skipped = numbers(value);
        break;
      case "record-first":
        probe.recordFirst = Integer.parseInt(value);
        break;
      case "record-from":
        probe.recordFrom = Integer.parseInt(value);
        break;
      case "debugger":
        probe.debugger = Boolean.parseBoolean(value);
        break;
      case "singly":
        probe.singly = Boolean.parseBoolean(value);
        break;
      case "inspect":
        probe.inspect = Boolean.parseBoolean(value);
        break;
      default:
        throw new IllegalArgumentException("unknown setting " + key);
    }
  }

  private static BitSet numbers(String list) {
    BitSet numbers = new BitSet();
    for (String number : list.split(",")) {
      if (!number.isEmpty()) {
        numbers.set(Integer.parseInt(number));
      }
    }
    return numbers;
  }
}
