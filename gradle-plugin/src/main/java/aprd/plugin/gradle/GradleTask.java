package aprd.plugin.gradle;

import aprd.plugin.Globs;
import aprd.plugin.Json;
import aprd.plugin.Reflected;
import aprd.plugin.Request;
import aprd.plugin.TestJvm;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.gradle.api.file.FileSystemLocation;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;

/** Reads a test task's settings, and changes them for aprd's own builds. */
final class GradleTask {
  private GradleTask() {}

  /** Call it after the build's scripts, so that they do not overrule it. */
  static void obey(Test test, Request request) {
    test.getOutputs().upToDateWhen(task -> false);
    test.getOutputs().doNotCacheIf("aprd needs the tests to run", task -> true);
    test.setIgnoreFailures(true);
    test.setFailFast(false);
    test.getReports().getJunitXml().getRequired().set(true);
    test.getReports().getHtml().getRequired().set(false);
    if (!request.list("test").isEmpty()) {
      test.setTestNameIncludePatterns(request.list("test"));
      test.getFilter().setFailOnNoMatchingTests(false);
    }
    request.map("test-property").forEach(test.getSystemProperties()::putIfAbsent);
    test.jvmArgs(request.list("test-argument"));
  }

  /** As much as it takes to read the task's results. It resolves nothing. */
  static Map<String, Object> outline(Test test) {
    Map<String, Object> task = Json.object("started_at_ms", System.currentTimeMillis());
    task.put("class_path", Collections.emptyList());
    task.put("filters", filters(test));
    task.put("report_dirs", Collections.singletonList(reportDirectory(test)));
    return task;
  }

  static Map<String, Object> describe(Test test, Request request) {
    File javaHome =
        test.getJavaLauncher().isPresent()
            ? test.getJavaLauncher().get().getMetadata().getInstallationPath().getAsFile()
            : TestJvm.javaHome(test.getExecutable());
    Map<String, Object> task = outline(test);
    task.put("java_home", javaHome);
    task.put("class_path", GradleModule.files(test.getClasspath()));
    task.put("test_class_dirs", GradleModule.files(test.getTestClassesDirs()));
    task.put("working_directory", test.getWorkingDir());

    TestJvm jvm = new TestJvm();
    test.getAllJvmArgs().forEach(jvm::addArgument);
    test.getEnvironment().forEach(jvm::setVariable);
    for (String name : System.getenv().keySet()) {
      if (!test.getEnvironment().containsKey(name)) {
        jvm.withholdVariable(name);
      }
    }
    if (request != null) {
      request.map("test-property").keySet().forEach(jvm::removeProperty);
    }
    jvm.describeIn(task);
    return task;
  }

  /** The getter's return type changed with Gradle 8. */
  private static File reportDirectory(Test test) {
    Object location =
        new Reflected(test.getReports().getJunitXml()).call("getOutputLocation").value();
    return ((FileSystemLocation) ((Provider<?>) location).get()).getAsFile();
  }

  private static Map<String, Object> filters(Test test) {
    Map<String, Object> filters = Json.object();
    Object options = test.getOptions();
    if (options instanceof JUnitPlatformOptions) {
      filters.put("include_tags", ((JUnitPlatformOptions) options).getIncludeTags());
      filters.put("exclude_tags", ((JUnitPlatformOptions) options).getExcludeTags());
      filters.put("include_engines", ((JUnitPlatformOptions) options).getIncludeEngines());
      filters.put("exclude_engines", ((JUnitPlatformOptions) options).getExcludeEngines());
    } else if (options instanceof JUnitOptions) {
      filters.put("include_tags", ((JUnitOptions) options).getIncludeCategories());
      filters.put("exclude_tags", ((JUnitOptions) options).getExcludeCategories());
    } else if (options instanceof TestNGOptions) {
      filters.put("include_tags", ((TestNGOptions) options).getIncludeGroups());
      filters.put("exclude_tags", ((TestNGOptions) options).getExcludeGroups());
      filters.put("suite_files", ((TestNGOptions) options).getSuiteXmlFiles());
    }
    Collection<String> names = test.getFilter().getIncludePatterns();
    // A test has to match both kinds of include, which one list cannot say; names are the narrower.
    Collection<String> files = names.isEmpty() ? test.getIncludes() : Collections.emptyList();
    filters.put("include_tests", globs(names, files));
    filters.put("exclude_tests", globs(test.getFilter().getExcludePatterns(), test.getExcludes()));
    Reflected filter = new Reflected(test.getFilter());
    filters.put("command_line", filter.call("getCommandLineIncludePatterns").texts());
    return filters;
  }

  private static List<String> globs(Collection<String> names, Collection<String> files) {
    List<String> globs = new ArrayList<>();
    names.forEach(name -> globs.addAll(Globs.ofName(name)));
    files.forEach(file -> globs.addAll(Globs.ofFiles(file, "*")));
    return globs;
  }
}
