package aprd.plugin.gradle;

import aprd.plugin.Quietly;
import aprd.plugin.Reflected;
import aprd.plugin.Request;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.gradle.api.Action;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.logging.Logger;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;

/**
 * Lets one project describe itself and its unit-test task.
 *
 * <p>It looks at tasks from an {@code onlyIf} that is always true. Unlike an action, that is asked
 * even when the task is up to date, and leaves the task's build cache key as teammates have it.
 */
public final class AprdPlugin implements Plugin<Project> {
  static final Logger LOG = Logging.getLogger(AprdPlugin.class);

  @Override
  public void apply(Project project) {
    project.getPluginManager().withPlugin("java", java -> quietly(() -> watch(project)));
  }

  static void quietly(Quietly.Step step) {
    Quietly.run(LOG::info, step);
  }

  private static void watch(Project project) {
    if (project.getRootDir().getName().equals("buildSrc")) {
      return;
    }
    Gradle build = project.getGradle();
    while (build.getParent() != null) {
      build = build.getParent();
    }
    File root = rootDirectory(build);
    Provider<RunService> service = RunService.of(build, root);
    String name = GradleModule.name(project);
    // A provider, so that the configuration cache stores the value and not the project.
    Provider<Map<String, Object>> layout = project.provider(() -> GradleModule.layout(project));
    Request request = Request.forBuildAt(root);

    project
        .getTasks()
        .named("compileJava", JavaCompile.class)
        .configure(
            compile -> {
              compile.usesService(service);
              compile.onlyIf(new GradleModule(service, layout));
            });
    Action<Test> watchTest =
        test -> {
          String path = (name.equals(":") ? "" : name) + ":" + test.getName();
          if (isWanted(project, test, path, request)) {
            TestWatcher watcher = project.getObjects().newInstance(TestWatcher.class);
            watcher.prepare(service, layout, path);
            test.usesService(service);
            test.onlyIf(watcher);
            if (request != null) {
              project.getGradle().getTaskGraph().whenReady(ready -> GradleTask.obey(test, request));
            }
          }
        };
    // After the script, whose `setOnlyIf` would remove the watcher.
    Action<Project> watchTests =
        evaluated ->
            evaluated
                .getTasks()
                .withType(Test.class)
                .configureEach(test -> quietly(() -> watchTest.execute(test)));
    if (project.getState().getExecuted()) {
      watchTests.execute(project);
    } else {
      project.afterEvaluate(watchTests);
    }
  }

  /** An included build can be configured before the root build has any project. */
  private static File rootDirectory(Gradle build) {
    return (File) new Reflected(build).call("getSettings").call("getSettingsDir").value();
  }

  private static boolean isWanted(Project project, Task test, String path, Request request) {
    if (request != null && !request.list("task").isEmpty()) {
      return request.list("task").contains(path);
    }
    if (test.getName().equals("test")) {
      return true;
    }
    String optedIn = project.getProviders().gradleProperty("aprd.tasks").getOrElse("");
    List<String> names = Arrays.asList(optedIn.trim().split("\\s*,\\s*"));
    return names.contains(test.getName()) || names.contains(path);
  }
}
