package aprd.plugin.maven;

import aprd.plugin.Json;
import aprd.plugin.Reflected;
import aprd.plugin.Request;
import aprd.plugin.TestJvm;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/** One execution of Surefire or Failsafe, read from its mojo after Maven has configured it. */
final class SurefireTask {
  static final String INTEGRATION = "integration-test";

  private static final String LAST_OPTIONS = "_JAVA_OPTIONS";
  private static final Pattern FAILURES = Pattern.compile(" (failures|errors)=\"[1-9]");
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+");

  private final MavenSession session;
  private final MavenProject project;
  private final Reflected mojo;
  private final String name;
  private final Map<String, Object> description = Json.object();
  private final Map<File, Long> oldReports = new HashMap<>();

  SurefireTask(MojoExecutionEvent event) {
    session = event.getSession();
    project = event.getProject();
    mojo = new Reflected(event.getMojo());
    name = name(project, event.getExecution().getGoal(), event.getExecution().getExecutionId());
  }

  private static String name(MavenProject project, String goal, String execution) {
    String task = execution.replaceFirst("^default-(test|cli)$", "test");
    return MavenModule.name(project) + ":" + (goal.equals(INTEGRATION) ? INTEGRATION : task);
  }

  /** Every execution that the POM declares, if the project has tests. */
  static List<String> namesIn(MavenProject project) {
    List<String> names = new ArrayList<>();
    if (project.getTestCompileSourceRoots().stream().noneMatch(root -> new File(root).exists())) {
      return names;
    }
    for (Plugin plugin : project.getBuildPlugins()) {
      if (!plugin.getArtifactId().matches("maven-(surefire|failsafe)-plugin")) {
        continue;
      }
      String goal = plugin.getArtifactId().contains("failsafe") ? INTEGRATION : "test";
      for (PluginExecution execution : plugin.getExecutions()) {
        if (execution.getGoals().contains(goal) && !"none".equals(execution.getPhase())) {
          names.add(name(project, goal, execution.getId()));
        }
      }
    }
    return names;
  }

  /** Sets the mojo up for aprd's own build. A POM can overrule properties, but not this. */
  void obey(Request request) {
    List<String> wanted = request.list("task");
    if (!wanted.isEmpty() && wanted.stream().noneMatch(name::endsWith)) {
      mojo.set("skipTests", true);
    }
    if (!request.list("test").isEmpty()) {
      mojo.set("test", String.join(",", request.list("test")));
      mojo.set("failIfNoSpecifiedTests", false);
      mojo.set("failIfNoTests", false);
    }
    mojo.set("testFailureIgnore", true);
    mojo.set("skipAfterFailureCount", 0);
    mojo.set("disableXmlReport", false);
  }

  /**
   * Through the variable that a JVM reads last: Surefire 2 cannot pass an apostrophe as an
   * argument, and no {@code argLine} overrules it.
   */
  void addAgents(Request request) {
    List<File> classPath = new ArrayList<>();
    project.getArtifacts().forEach(artifact -> classPath.add(artifact.getFile()));
    classPath.removeIf(file -> file == null);
    List<String> arguments = request.guardArguments(classPath);
    arguments.addAll(request.list("test-argument"));

    Map<Object, Object> variables = new HashMap<>(mojo.field("environmentVariables").map());
    Object own = variables.getOrDefault(LAST_OPTIONS, System.getenv(LAST_OPTIONS));
    StringBuilder options = new StringBuilder(own == null ? "" : own.toString());
    for (String argument : arguments) {
      char quote = argument.contains("\"") ? '\'' : '"';
      options.append(' ').append(quote).append(argument).append(quote);
    }
    variables.put(LAST_OPTIONS, options.toString().trim());
    mojo.set("environmentVariables", variables);

    // In Maven's own JVM, the libraries that a test's runner starts would be unguarded.
    String mode = String.valueOf(mojo.field("forkMode").text());
    if (request.isGuarded() && (mode.matches("never|none") || runsInMaven())) {
      mojo.set("forkMode", "once");
      mojo.set("forkCount", "1");
      mojo.set("argLine", null);
    }
  }

  private boolean runsInMaven() {
    return String.valueOf(mojo.field("forkCount").text()).matches("0+(\\.0*)?C?");
  }

  boolean runs() {
    return !mojo.field("skip").isTrue()
        && !mojo.field("skipTests").isTrue()
        && !mojo.field("skipExec").isTrue();
  }

  /** Must precede the execution: later goals see other dependencies. */
  void describe(Request request) throws IOException, DependencyResolutionRequiredException {
    reports().forEach(report -> oldReports.put(report, report.lastModified()));
    List<String> classPath = mojo.call("generateTestClasspath").call("getClassPath").texts();
    if (classPath.isEmpty()) {
      classPath =
          mojo.call("generateTestClasspath").call("toClasspath").call("getClassPath").texts();
    }
    if (classPath.isEmpty()) {
      classPath = project.getTestClasspathElements();
    }
    String folder = mojo.field("workingDirectory").text();
    File directory = folder == null ? project.getBasedir() : new File(forFirstFork(folder));

    description.put("name", name);
    description.put("module", MavenModule.name(project));
    description.put("started_at_ms", System.currentTimeMillis());
    description.put("java_home", MavenModule.javaHome(mojo, mojo.field("jvm").text(), "java"));
    description.put("class_path", MavenModule.files(classPath));
    description.put("test_class_dirs", single("testClassesDirectory"));
    description.put("working_directory", directory);
    description.put(
        "filters", SurefireFilters.describe(mojo, name.endsWith(INTEGRATION), session, request));
    description.put("report_dirs", single("reportsDirectory"));
    jvm().describeIn(description);
    if (request != null) {
      Map<Object, Object> properties = new HashMap<>(request.map("test-property"));
      properties.putAll(mojo.field("systemPropertyVariables").map());
      mojo.set("systemPropertyVariables", properties);
    }
  }

  Map<String, Object> description() {
    return description;
  }

  List<File> freshReports() {
    List<File> reports = reports();
    reports.removeIf(report -> oldReports.getOrDefault(report, 0L) == report.lastModified());
    return reports;
  }

  /** Goes by the totals, which is enough to decide whether to wait for the daemon to start. */
  static boolean anyFailed(List<File> reports) throws IOException {
    byte[] head = new byte[2048];
    for (File report : reports) {
      try (InputStream text = new FileInputStream(report)) {
        int length = Math.max(text.read(head), 0);
        if (FAILURES.matcher(new String(head, 0, length, StandardCharsets.UTF_8)).find()) {
          return true;
        }
      }
    }
    return false;
  }

  private List<File> reports() {
    File folder = (File) mojo.field("reportsDirectory").value();
    File[] found = folder.listFiles((parent, file) -> file.matches("TEST-.*\\.xml"));
    List<File> reports = new ArrayList<>();
    Collections.addAll(reports, found == null ? new File[0] : found);
    return reports;
  }

  private List<Object> single(String field) {
    return Collections.singletonList(mojo.field(field).value());
  }

  /** Later sources of a property overrule earlier ones, as in Surefire. */
  private TestJvm jvm() throws IOException {
    TestJvm jvm = new TestJvm();
    if (mojo.field("enableAssertions").isTrue()) {
      jvm.addArgument("-ea");
    }
    if (!runsInMaven()) {
      for (Matcher words = WORD.matcher(argLine()); words.find(); ) {
        jvm.addArgument(words.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
      }
      mojo.field("environmentVariables").map().forEach(jvm::setVariable);
      mojo.field("excludedEnvironmentVariables").texts().forEach(jvm::withholdVariable);
    }
    Map<Object, Object> properties = new HashMap<>(mojo.field("systemProperties").map());
    Object file = mojo.field("systemPropertiesFile").value();
    if (file instanceof File && ((File) file).isFile()) {
      properties.putAll(parse(new String(Files.readAllBytes(((File) file).toPath()), "ISO8859_1")));
    }
    properties.putAll(mojo.field("systemPropertyVariables").map());
    if (!Boolean.FALSE.equals(mojo.field("promoteUserPropertiesToSystemProperties").value())) {
      properties.putAll(MavenInvocation.userProperties(session));
    }
    Object junit = mojo.field("properties").map().get("configurationParameters");
    properties.putAll(parse(junit == null ? "" : junit.toString()));
    properties.put("basedir", project.getBasedir());
    properties.put("localRepository", session.getRequest().getLocalRepositoryPath());
    properties.forEach((key, value) -> jvm.setProperty(key, forFirstFork(value)));
    jvm.removeProperty("argLine");
    return jvm;
  }

  /** With the late placeholders, which other plugins fill in while the build runs. */
  private String argLine() {
    String line = forFirstFork(mojo.field("argLine").text());
    for (String key : project.getProperties().stringPropertyNames()) {
      line = line.replace("@{" + key + "}", project.getProperties().getProperty(key));
    }
    return line;
  }

  private static Properties parse(String text) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    return properties;
  }

  private static String forFirstFork(Object value) {
    String text = value == null ? "" : value.toString();
    return text.replaceAll("\\$\\{surefire\\.(fork|thread)Number}", "1");
  }
}
