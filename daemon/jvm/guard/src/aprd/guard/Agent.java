package aprd.guard;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * An agent for every JVM that runs patched code. It denies what would change or reach anything
 * outside the scratch folders, and writes each attempt down.
 *
 * <p>This package is on the boot class path, since the JDK's own classes call it.
 */
public final class Agent {
  /** Starts the argument of a JVM in which only the project's own code is guarded. */
  private static final String FOR_A_TOOL = "tool:";

  /** Set once the hooks are in place. */
  private static Instrumentation hooked;

  private Agent() {}

  /**
   * The argument is a folder with the file {@code policy}. If this throws, the JVM ends. A test JVM
   * inherits the agent for tools, and may get its own from two plugins.
   */
  public static void premain(String argument, Instrumentation instrumentation) throws Exception {
    if (argument.startsWith(FOR_A_TOOL)) {
      File folder = new File(argument.substring(FOR_A_TOOL.length()));
      // Gradle's daemon outlives the build that started it, and so may a JVM's environment.
      boolean isGradle =
          System.getProperty("sun.java.command", "").startsWith("org.gradle.launcher.");
      if (!isGradle && folder.isDirectory() && readRules(folder)) {
        ProjectCode.watch(instrumentation, new LateGuard(instrumentation, folder));
      }
    } else if (!Attempts.guardsEverything()) {
      readRules(new File(argument));
      ProjectCode.stopWatching(instrumentation);
      installHooks(instrumentation);
      new File(argument, "started").createNewFile();
      Attempts.guardEverything();
    }
  }

  /** Returns false if they were read before. */
  private static boolean readRules(File folder) throws Exception {
    if (Policy.hooksJar != null) {
      return false;
    }
    Policy.read(new File(folder, "policy"));
    Attempts.open(new File(folder, "attempts"));
    return true;
  }

  static synchronized void installHooks(Instrumentation instrumentation) throws Exception {
    if (hooked == null) {
      // A loader of their own keeps aprd's ASM apart from the project's.
      URL[] jars = {new File(Policy.hooksJar).toURI().toURL()};
      Class.forName("aprd.guard.hooks.Installer", true, new URLClassLoader(jars, null))
          .getMethod("install", Instrumentation.class)
          .invoke(null, instrumentation);
      hooked = instrumentation;
    }
  }

  /** For aprd's workers, which have no other agent to ask. */
  public static synchronized Class<?>[] classesOf(ClassLoader loader) {
    return hooked.getInitiatedClasses(loader);
  }
}
