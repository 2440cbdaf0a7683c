package aprd.worker;

import aprd.runtime.Lines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The report of one test's run. */
final class TestExecution {
  private static final int MAX_MESSAGE = 2000;
  private static final int MAX_FRAMES = 120;
  private static final int MAX_CAUSES = 8;

  TestName name;
  String status;
  long micros;
  long steps;
  long testLinesRun;
  int hits;
  String message = "";

  /** The class of the failure, and those of its causes. */
  final List<String> thrown = new ArrayList<>();

  /** Classes and lines. The innermost cause comes first, since it points at the bug. */
  final List<List<Object>> frames = new ArrayList<>();

  /** Each line's id, followed by how often it ran. */
  int[] coverage = {};

  void describe(Throwable failure, Predicate<String> isWantedFrame) {
    message = message(failure);
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      thrown.add(cause.getClass().getName());
      List<List<Object>> own = new ArrayList<>();
      StackTraceElement[] trace = cause.getStackTrace();
      for (int i = 0; i < Math.min(trace.length, MAX_FRAMES); i++) {
        if (trace[i].getLineNumber() >= 0 && isWantedFrame.test(trace[i].getClassName())) {
          own.add(Arrays.asList(trace[i].getClassName(), trace[i].getLineNumber()));
        }
      }
      frames.addAll(0, own);
      cause = cause.getCause();
    }
  }

  private static String message(Throwable thrown) {
    try {
      String message = thrown.getMessage() == null ? "" : thrown.getMessage();
      return message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    } catch (RuntimeException | Lines.Stopped projectCodeFailed) {
      return "";
    }
  }
}
