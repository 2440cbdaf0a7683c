package aprd.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * An agent for the test JVMs of aprd's own builds. It ends a test that runs too long and writes its
 * name down. It only looks at stacks, so the tests run as they always do.
 */
public final class Watchdog {
  private static final long LOOK_MILLIS = 250;

  /** For a framework's own timeout to go first, and for a stopped test to unwind. */
  private static final long GRACE_MILLIS = 2000;

  private static final Pattern INVOKER =
      Pattern.compile(
          "org\\.junit\\.runners\\.model\\.FrameworkMethod.*|junit\\.framework\\.TestCase"
              + "|org\\.junit\\.platform\\.commons\\.util\\.ReflectionUtils"
              + "|org\\.testng\\..*MethodInvocationHelper");
  private static final Pattern JDK = Pattern.compile("(java|jdk|sun)\\..*");

  /** Their framework fails the test itself, and may leave the thread running. */
  private static final Pattern TIMED_THREAD =
      Pattern.compile("junit.*timeout.*|Time-limited test|TestNG-method=.*");

  private final long limitMillis;
  private final Path log;

  /** For each thread and the test that it is in, how many looks have found it there. */
  private Map<String, Integer> looks = new HashMap<>();

  private Watchdog(long limitMillis, Path log) {
    this.limitMillis = limitMillis;
    this.log = log;
  }

  /** The argument is the limit in milliseconds, a comma, and the file for the names. */
  public static void premain(String argument) {
    String[] parts = argument.split(",", 2);
    Watchdog watchdog = new Watchdog(Long.parseLong(parts[0]), Paths.get(parts[1]));
    Thread thread = new Thread(watchdog::watch, "aprd-watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  private void watch() {
    while (true) {
      try {
        Thread.sleep(LOOK_MILLIS);
        look();
      } catch (InterruptedException | IOException | OutOfMemoryError fromTheTests) {
        // The next look will do.
      }
    }
  }

  private void look() throws IOException {
    Map<String, Integer> current = new HashMap<>();
    for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
      Thread thread = entry.getKey();
      String test = testIn(entry.getValue());
      if (test == null || TIMED_THREAD.matcher(thread.getName()).matches()) {
        continue;
      }
      String key = System.identityHashCode(thread) + test;
      int count = looks.getOrDefault(key, 0) + 1;
      current.put(key, count);
      long overdue = count * LOOK_MILLIS - limitMillis - GRACE_MILLIS;
      if (overdue >= GRACE_MILLIS) {
        Files.write(log, "halted\n".getBytes(UTF_8), CREATE, APPEND);
        Runtime.getRuntime().halt(1);
      } else if (overdue >= 0 && overdue < LOOK_MILLIS) {
        Files.write(log, (test + "\n").getBytes(UTF_8), CREATE, APPEND);
        stop(thread);
      }
    }
    looks = current;
  }

  private static void stop(Thread thread) {
    try {
      Thread.class.getMethod("stop").invoke(thread);
    } catch (ReflectiveOperationException goneSinceJava20) {
      thread.interrupt();
    }
  }

  /** The outermost method that a test framework has called by reflection, or null. */
  private static String testIn(StackTraceElement[] stack) {
    for (int frame = stack.length - 1; frame > 0; frame--) {
      if (INVOKER.matcher(stack[frame].getClassName()).matches()
          && stack[frame - 1].getClassName().equals("java.lang.reflect.Method")) {
        for (int called = frame - 1; called >= 0; called--) {
          if (!JDK.matcher(stack[called].getClassName()).matches()) {
            return stack[called].getClassName() + "#" + stack[called].getMethodName();
          }
        }
      }
    }
    return null;
  }
}
