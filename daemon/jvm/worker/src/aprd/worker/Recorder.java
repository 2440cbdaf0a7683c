package aprd.worker;

import aprd.runtime.Lines;
import aprd.runtime.Probe;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reports each test's outcome and what it ran. What runs between two tests counts to the second.
 */
public final class Recorder {
  private static final int MAX_MESSAGE = 2000;
  private static final int MAX_FRAMES = 120;
  private static final int MAX_CAUSES = 8;
  private static final long SLOW_MICROS = 40_000;
  private static final Pattern OUT_OF_SOMETHING = Pattern.compile("OutOfMemory|Timeout|TimedOut");

  private final long fuel;
  private final boolean coverage;
  private int[] classSetUp;
  private volatile long since;
  private volatile boolean initialiserFailed;
  private volatile boolean stopping;
  private volatile int exhausted;

  Recorder(long fuel, boolean coverage) {
    this.fuel = fuel;
    this.coverage = coverage;
    reset();
  }

  public synchronized void started(TestName test) {
    if (coverage) {
      if (classSetUp == null) {
        classSetUp = Lines.counts.clone();
        Arrays.fill(Lines.counts, 0);
      }
      // Names the test to blame if the JVM dies in it.
      Wire.send("started", test.id, test.className, test.method, test.display);
    }
  }

  public void passed(TestName test) {
    finished(test, "passed", null);
  }

  public void skipped(TestName test) {
    finished(test, "skipped", null);
  }

  public void failed(TestName test, Throwable thrown) {
    finished(test, "failed", thrown);
  }

  /** When the test that is running began, on the clock of {@link System#nanoTime}. */
  long since() {
    return since;
  }

  /** How many tests have run out of memory or time. */
  int exhausted() {
    return exhausted;
  }

  /** Makes each test end at its next line. */
  synchronized void stopTheRest() {
    stopping = true;
    Lines.expired = true;
  }

  /** A class failed to initialise, or tests were cut off before they could tidy up. */
  boolean spoiledTheClasses() {
    return initialiserFailed || stopping;
  }

  private synchronized void finished(TestName test, String outcome, Throwable thrown) {
    // The test may have swallowed the error that stopped it.
    boolean stopped = Lines.fuel < 0 || Lines.expired;
    long micros = (System.nanoTime() - since) / 1000;
    boolean ranOut = stopped || thrown != null && OUT_OF_SOMETHING.matcher(classes(thrown)).find();
    exhausted += ranOut && micros > SLOW_MICROS ? 1 : 0;
    long steps = fuel - Lines.fuel;
    String covered = coverage && !stopping ? coveredLines() : "";
    long progress = Lines.progress;
    int hits = Probe.hits();
    sendRows();
    reset();
    initialiserFailed |= rootCauseIsInitialiser(thrown);
    Wire.send(
        "test",
        test.id,
        test.className,
        test.method,
        test.display,
        stopped ? "stopped" : outcome,
        micros,
        steps,
        progress,
        hits,
        thrown == null ? "" : message(thrown),
        classes(thrown),
        thrown == null || !coverage || stopping ? "" : frames(thrown),
        covered);
  }

  private void reset() {
    if (coverage) {
      Arrays.fill(Lines.counts, 0);
    }
    since = System.nanoTime();
    Lines.fuel = fuel;
    Lines.progress = 0;
    if (Lines.expired) {
      Lines.expired = stopping;
      Thread.interrupted();
    }
  }

  private static void sendRows() {
    Set<String> distinct = new HashSet<>();
    for (Probe.Row row : Probe.reset()) {
      String values = new String(row.values);
      if (distinct.add(values + row.original + row.forced)) {
        Wire.send("row", row.hit, row.forced, row.original, values);
      }
    }
  }

  private String coveredLines() {
    StringBuilder lines = new StringBuilder();
    int[] counts = Lines.counts;
    for (int line = 1; line < counts.length; line++) {
      int count = counts[line] + (classSetUp == null ? 0 : classSetUp[line]);
      if (count != 0) {
        lines.append(line).append(':').append(Integer.toUnsignedString(count)).append(' ');
      }
    }
    return lines.toString();
  }

  private static boolean rootCauseIsInitialiser(Throwable thrown) {
    for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
      if (thrown instanceof ExceptionInInitializerError || thrown instanceof NoClassDefFoundError) {
        return true;
      }
      thrown = thrown.getCause();
    }
    return false;
  }

  private static String classes(Throwable thrown) {
    StringBuilder classes = new StringBuilder();
    for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
      classes.append(thrown.getClass().getName()).append(' ');
      thrown = thrown.getCause();
    }
    return classes.toString();
  }

  private static String message(Throwable thrown) {
    try {
      String message = thrown.getMessage() == null ? "" : thrown.getMessage();
      return message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    } catch (RuntimeException | Lines.Stopped projectCodeFailed) {
      return "";
    }
  }

  /** The innermost cause comes first: assertions wrap the exception that points at the bug. */
  private static String frames(Throwable thrown) {
    StringBuilder frames = new StringBuilder();
    for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
      StringBuilder own = new StringBuilder();
      StackTraceElement[] trace = thrown.getStackTrace();
      for (int i = 0; i < Math.min(trace.length, MAX_FRAMES); i++) {
        own.append(trace[i].getClassName()).append(':');
        own.append(trace[i].getLineNumber()).append(' ');
      }
      frames.insert(0, own);
      thrown = thrown.getCause();
    }
    return frames.toString();
  }
}
