package aprd.guard;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** What the JDK calls before it runs code that the guard could not see into. */
public final class ProcessChecks {
  private ProcessChecks() {}

  public static void start(Object command) throws IOException {
    String[] words = (String[]) command;
    String program = words[0];
    boolean allowed =
        Policy.programs.contains(program) || Policy.programs.contains(new File(program).getName());
    String arguments = String.join(" ", Arrays.asList(words).subList(1, words.length));
    if (!allowed && Attempts.deny("run", program, arguments)) {
      throw new IOException(Attempts.message("run", program));
    }
  }

  /** By reflection, since Java 8 has no handles. */
  public static boolean maySignal(Object handle) throws ReflectiveOperationException {
    Class<?> type = Class.forName("java.lang.ProcessHandle");
    Object self = type.getMethod("current").invoke(null);
    Stream<?> children = (Stream<?>) type.getMethod("descendants").invoke(self);
    return children.anyMatch(handle::equals) || !Attempts.deny("end", "another process", "");
  }

  /** Libraries are unpacked under random names, so the class that loads one names it. */
  public static void loadLibrary(Object caller) {
    String name = caller == null ? "" : ((Class<?>) caller).getName();
    if (caller != null && !isPartOfTheJdk((Class<?>) caller) && !mayLoad(name)) {
      throw new UnsatisfiedLinkError(Attempts.message("load native code in", name));
    }
  }

  public static void linkFunction() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (name.matches("(aprd\\.guard|jdk\\.internal\\.foreign|java\\.lang\\.foreign)\\..*")) {
        continue;
      }
      if (Attempts.isOfTheJdk(name) || mayLoad(name)) {
        return;
      }
      throw new UnsupportedOperationException(Attempts.message("load native code in", name));
    }
  }

  /** By its loader, since libraries such as JNA have the JDK's prefixes too. */
  private static boolean isPartOfTheJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null
        || loader.getClass().getName().matches(".*\\$(Platform|Ext)ClassLoader")
        || type.getName().matches("(com\\.)?sun\\.tools\\..*");
  }

  private static boolean mayLoad(String className) {
    return Policy.nativeLoaders.stream().anyMatch(name -> (className + ".").startsWith(name + "."))
        || !Attempts.deny("load native code in", className, "");
  }
}
