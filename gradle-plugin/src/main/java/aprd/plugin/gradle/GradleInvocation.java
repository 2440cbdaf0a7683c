package aprd.plugin.gradle;

import aprd.plugin.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.gradle.StartParameter;
import org.gradle.api.artifacts.verification.DependencyVerificationMode;

/** Describes how Gradle was called. */
final class GradleInvocation {
  /** What Gradle's client and IDEs pass along by themselves. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "file\\.encoding|user\\.(country|language|variant)|java\\.io\\.tmpdir|idea\\..*"
              + "|org\\.gradle\\.(appname|debug.*)");

  private GradleInvocation() {}

  static Map<String, Object> describe(StartParameter start) {
    Map<String, String> system = new TreeMap<>(start.getSystemPropertiesArgs());
    system.keySet().removeIf(name -> BUILT_IN.matcher(name).matches());
    Map<String, Object> invocation = Json.object("arguments", arguments(start));
    invocation.put("system_properties", system);
    invocation.put("project_properties", new TreeMap<>(start.getProjectProperties()));
    return invocation;
  }

  private static List<String> arguments(StartParameter start) {
    List<String> arguments = new ArrayList<>();
    if (start.isOffline()) {
      arguments.add("--offline");
    }
    if (start.isParallelProjectExecutionEnabled()) {
      arguments.add("--parallel");
    }
    if (start.getDependencyVerificationMode() != DependencyVerificationMode.STRICT) {
      String mode = start.getDependencyVerificationMode().name().toLowerCase(Locale.ROOT);
      arguments.add("--dependency-verification=" + mode);
    }
    String usualHome =
        System.getenv()
            .getOrDefault("GRADLE_USER_HOME", System.getProperty("user.home") + "/.gradle");
    if (!Json.normal(start.getGradleUserHomeDir()).equals(Json.normal(new File(usualHome)))) {
      arguments.add("--gradle-user-home=" + start.getGradleUserHomeDir());
    }
    for (File script : start.getInitScripts()) {
      // IntelliJ's scripts last for one run and talk to the IDE.
      if (!script.getName().matches("ij.*\\.gradle")) {
        arguments.add("--init-script=" + script.getAbsolutePath());
      }
    }
    start.getIncludedBuilds().forEach(build -> arguments.add("--include-build=" + build));
    start.getExcludedTaskNames().forEach(task -> arguments.add("--exclude-task=" + task));
    return arguments;
  }
}
