package aprd.plugin;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The arguments, properties and environment of a test JVM, as a worker needs them. */
public final class TestJvm {
  private static final Pattern COVERAGE_OR_DEBUGGING =
      Pattern.compile(
          "-agentlib:jdwp.*|-Xrunjdwp.*|-Xdebug|-Xnoagent|-javaagent:([^=]*/)?[^=/]*"
              + "(aprd-watchdog|jacoco|kover|intellij-coverage|debugger-agent|jcov)[^=/]*(=.*)?");

  /** A JVM reads these as it starts, and Gradle passes them without being asked to. */
  private static final Pattern STARTUP_PROPERTY =
      Pattern.compile("-D(file\\.encoding|user\\.(country|language|variant))(=.*)?");

  private final List<String> arguments = new ArrayList<>();
  private final Map<String, String> properties = new TreeMap<>();
  private final Map<String, String> environment = new TreeMap<>();
  private final List<String> withheld = new ArrayList<>();

  /** Properties may be secret, so they are kept apart from the other arguments. */
  public void addArgument(String argument) {
    if (argument.startsWith("-D") && !STARTUP_PROPERTY.matcher(argument).matches()) {
      String[] property = argument.substring(2).split("=", 2);
      properties.put(property[0], property.length == 2 ? property[1] : "");
    } else if (!COVERAGE_OR_DEBUGGING.matcher(argument).matches()) {
      arguments.add(argument);
    }
  }

  public void setProperty(Object name, Object value) {
    properties.put(name.toString(), value == null ? "" : value.toString());
  }

  public void removeProperty(String name) {
    properties.remove(name);
  }

  public void setVariable(Object name, Object value) {
    String text = value == null ? "" : value.toString();
    if (!text.equals(System.getenv(name.toString()))) {
      environment.put(name.toString(), text);
    }
  }

  public void withholdVariable(String name) {
    withheld.add(name);
  }

  public void describeIn(Map<String, Object> task) {
    task.put("jvm_arguments", arguments);
    task.put("system_properties", properties);
    task.put("environment", environment);
    task.put("withheld_variables", withheld);
  }

  /** The home of the JDK that {@code tool} belongs to; that of this JVM if it is not a path. */
  public static File javaHome(Object tool) {
    File bin = tool == null ? null : new File(tool.toString()).getParentFile();
    if (bin == null) {
      return new File(System.getProperty("java.home"));
    }
    try {
      return new File(tool.toString()).getCanonicalFile().getParentFile().getParentFile();
    } catch (IOException unreadable) {
      return bin.getParentFile();
    }
  }
}
