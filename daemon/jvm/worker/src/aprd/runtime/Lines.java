package aprd.runtime;

/** What instrumented code calls at each line: it counts, and it stops code that runs too long. */
public final class Lines {
  /** Executions of each production line. The id 0 takes whatever has no line of its own. */
  public static int[] counts = new int[1];

  /** Lines left to run. A budget of lines is the same on a busy machine, unlike one of time. */
  public static long lineBudget = Long.MAX_VALUE;

  /** Lines of test code run so far, which tells how far a failing test got. */
  public static long testLinesRun;

  /** Set by the watchdog when a test is out of time. */
  public static volatile boolean expired;

  /** A static initialiser was stopped, so its class stays unusable in this loader. */
  public static volatile boolean initialiserStopped;

  private Lines() {}

  public static void hit(int line) {
    counts[line]++;
    if (--lineBudget < 0 || expired) {
      throw new Stopped();
    }
  }

  public static void step() {
    testLinesRun++;
    if (expired) {
      throw new Stopped();
    }
  }

  /** Unwinds code that is out of lines or time. A handler's next line throws it again. */
  public static final class Stopped extends Error {
    private static final long serialVersionUID = 1;

    Stopped() {
      super("the test ran too long and was stopped");
      for (StackTraceElement frame : getStackTrace()) {
        if (frame.getMethodName().equals("<clinit>")) {
          initialiserStopped = true;
        }
      }
    }
  }
}
