package aprd.calls;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The values that traced classes have computed, each with its source, line and method. */
public final class Computed {
  private static final int MAX_VALUES = 20_000;
  private static final int MAX_LENGTH = 400;

  private static List<List<Object>> all = new ArrayList<>();
  private static Values values;
  private static boolean isDescribing;

  private Computed() {}

  public static synchronized List<List<Object>> take() {
    List<List<Object>> taken = all;
    all = new ArrayList<>();
    values = null;
    return taken;
  }

  public static synchronized void add(Object value, String source, int line, String method) {
    // A view of the JDK's may call back into traced code.
    if (isDescribing || all.size() == MAX_VALUES) {
      return;
    }
    if (values == null) {
      values = new Values(Thread.currentThread().getContextClassLoader());
    }
    isDescribing = true;
    try {
      String text = values.describe(value);
      all.add(
          Arrays.asList(
              source, line, method, text.substring(0, Math.min(text.length(), MAX_LENGTH))));
    } finally {
      isDescribing = false;
    }
  }

  public static void add(boolean value, String source, int line, String method) {
    add((Object) value, source, line, method);
  }

  public static void add(int value, String source, int line, String method) {
    add((Object) value, source, line, method);
  }

  public static void add(long value, String source, int line, String method) {
    add((Object) value, source, line, method);
  }

  public static void add(float value, String source, int line, String method) {
    add((Object) value, source, line, method);
  }

  public static void add(double value, String source, int line, String method) {
    add((Object) value, source, line, method);
  }
}
