package aprd.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The log of what was denied. It is a file, so that it outlasts a JVM that dies. */
final class Attempts {
  private static final Pattern JDK =
      Pattern.compile("(javax?|jdk|sun|com\\.sun|aprd\\.guard)\\..*");
  private static final Pattern BUILD_TOOL =
      Pattern.compile(
          "((worker\\.)?org\\.gradle|net\\.rubygrapefruit|org\\.apache\\.maven\\.(plugin\\.)?surefire)\\..*");
  private static final Pattern TEST_RUNNER =
      Pattern.compile("(org\\.)?(junit|testng|spockframework|aprd)\\..*");

  private static final Set<String> written = new HashSet<>();
  private static FileOutputStream log;

  /** A channel would tell the length too, but closes when its thread is interrupted. */
  private static RandomAccessFile reader;

  private static volatile boolean guardsEverything;

  private Attempts() {}

  static void open(File file) throws IOException {
    log = new FileOutputStream(file, true);
    reader = new RandomAccessFile(file, "r");
  }

  static boolean guardsEverything() {
    return guardsEverything;
  }

  static void guardEverything() {
    guardsEverything = true;
  }

  /**
   * Writes the attempt down and returns true, unless it is the build tool's own: its test JVM talks
   * to the build and watches its parent, with no frame of a test or a library on the stack.
   */
  static boolean deny(String verb, Object target, String detail) {
    boolean hasTool = false;
    boolean hasOthers = false;
    String origin = "";
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (BUILD_TOOL.matcher(name).matches()) {
        hasTool = true;
      } else if (!isOfTheJdk(name)) {
        hasOthers = true;
        origin = TEST_RUNNER.matcher(name).matches() ? origin : name + "#" + frame.getMethodName();
      }
    }
    if (guardsEverything ? hasTool && !hasOthers : !ProjectCode.isAtWork()) {
      return false;
    }
    write(String.join("\t", verb, field(target), field(detail), field(origin)) + "\n");
    return true;
  }

  static boolean isOfTheJdk(String className) {
    return JDK.matcher(className).matches();
  }

  static String message(String verb, Object target) {
    return "aprd does not let patched code " + verb + " " + target;
  }

  /** Each JVM has scratch folders of its own, which must not make two attempts differ. */
  private static String field(Object value) {
    String text = value.toString();
    for (Path folder : Policy.scratch) {
      text = text.replace(folder.toString(), ".");
    }
    return text.replaceAll("\\p{Cc}", "?");
  }

  private static synchronized void write(String line) {
    try {
      // aprd empties the log between two candidates.
      if (reader.length() == 0) {
        written.clear();
      }
      if (written.add(line)) {
        log.write(line.getBytes(UTF_8));
      }
    } catch (IOException unwritable) {
      // An attempt that nobody hears of would pass for harmless.
      Runtime.getRuntime().halt(1);
    }
  }
}
