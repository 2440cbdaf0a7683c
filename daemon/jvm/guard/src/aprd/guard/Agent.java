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
  private Agent() {}

  /** The argument is a folder with the file {@code policy}. If this throws, the JVM ends. */
  public static void premain(String argument, Instrumentation instrumentation) throws Exception {
    // A build that has the plugin of its own accord names the agent twice.
    if (Policy.hooksJar != null) {
      return;
    }
    Policy.read(new File(argument, "policy"));
    Attempts.open(new File(argument, "attempts"));
    // A loader of their own keeps aprd's ASM apart from the project's.
    URL[] jars = {new File(Policy.hooksJar).toURI().toURL()};
    Class.forName("aprd.guard.hooks.Installer", true, new URLClassLoader(jars, null))
        .getMethod("install", Instrumentation.class)
        .invoke(null, instrumentation);
    new File(argument, "started").createNewFile();
    Attempts.begin();
  }
}
