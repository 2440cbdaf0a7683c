package aprd.plugin.gradle;

import aprd.plugin.Json;
import aprd.plugin.Quietly;
import aprd.plugin.Reflected;
import aprd.plugin.Request;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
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
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskCollection;
import org.gradle.api.tasks.TaskContainer;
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
    // Not quietly: patched code must never run without its guard.
    Request request = Request.fromEnvironment();
    if (request != null && request.isGuarded()) {
      GuardArguments.addTo(project, request);
      project
          .getTasks()
          .withType(JavaCompile.class)
          .configureEach(compile -> compile.onlyIf(new CompilerGuard(request)));
    }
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
    // A provider, so that the configuration cache stores the value and not the project.
    Provider<Map<String, Object>> layout =
        project.provider(() -> GradleModule.layout(project, SourceSet.MAIN_SOURCE_SET_NAME));
    Request request = Request.forBuildAt(root);

    TaskContainer tasks = project.getTasks();
    SourceSetContainer sets = project.getExtensions().getByType(SourceSetContainer.class);
    sets.matching(set -> GradleModule.isProduction(set.getName()))
        .all(set -> quietly(() -> watchCompiler(project, set, service)));
    sets.matching(set -> set.getName().equals(SourceSet.TEST_SOURCE_SET_NAME))
        .all(set -> quietly(() -> watchTestCompiler(project, set, service)));
    Action<Test> watchTest =
        test -> {
          TestWatcher watcher = project.getObjects().newInstance(TestWatcher.class);
          watcher.prepare(service, layout, path(project, test.getName()));
          test.usesService(service);
          test.onlyIf(watcher);
          test.getOutputs().upToDateWhen(new NotSkipped(service, path(project, test.getName())));
          if (request != null) {
            project.getGradle().getTaskGraph().whenReady(ready -> GradleTask.obey(test, request));
          }
        };
    Quietly.Step watchTests =
        () -> {
          List<String> optedIn = optedIn(project);
          TaskCollection<Test> wanted =
              tasks
                  .withType(Test.class)
                  .matching(test -> isWanted(project, test, optedIn, request));
          wanted.configureEach(test -> quietly(() -> watchTest.execute(test)));
          if (request != null && request.list("task").isEmpty()) {
            tasks.getByName("test").finalizedBy(wanted.matching(t -> !t.getName().equals("test")));
          }
          if (request != null) {
            for (String name : tasks.withType(Test.class).getNames()) {
              SourceSet own = sets.findByName(name);
              if (own == null || !own.getAllSource().minus(own.getResources()).isEmpty()) {
                RunService.tell(
                    service, RunService.EXPECTED, Json.object("name", path(project, name)));
              }
            }
          }
        };
    // After the script, whose `setOnlyIf` would remove the watcher.
    if (project.getState().getExecuted()) {
      quietly(watchTests);
    } else {
      project.afterEvaluate(evaluated -> quietly(watchTests));
    }
  }

  private static void watchCompiler(Project project, SourceSet set, Provider<RunService> service) {
    String name = set.getName();
    Provider<Map<String, Object>> layout =
        project.provider(() -> GradleModule.layout(project, name));
    project
        .getTasks()
        .named(set.getCompileJavaTaskName())
        .configure(
            compile -> {
              compile.usesService(service);
              compile.onlyIf(new GradleModule(service, layout));
            });
  }

  private static void watchTestCompiler(
      Project project, SourceSet set, Provider<RunService> service) {
    Provider<List<File>> roots = project.provider(() -> GradleTestSources.roots(project, set));
    String module = GradleModule.name(project);
    project
        .getTasks()
        .named(set.getCompileJavaTaskName())
        .configure(
            compile -> {
              compile.usesService(service);
              compile.onlyIf(new GradleTestSources(service, module, roots));
            });
  }

  /** An included build can be configured before the root build has any project. */
  private static File rootDirectory(Gradle build) {
    return (File) new Reflected(build).call("getSettings").call("getSettingsDir").value();
  }

  private static boolean isWanted(
      Project project, Task test, List<String> optedIn, Request request) {
    if (request != null && !request.list("task").isEmpty()) {
      return request.list("task").contains(path(project, test.getName()));
    }
    return optedIn.contains(test.getName()) || optedIn.contains(path(project, test.getName()));
  }

  /** The names or paths of the tasks that count as unit tests. */
  private static List<String> optedIn(Project project) {
    List<String> tasks = new ArrayList<>(Collections.singleton("test"));
    Provider<String> listed = project.getProviders().gradleProperty("aprd.tasks");
    // Before 7.4, Gradle refuses to give a property this early.
    quietly(() -> Collections.addAll(tasks, listed.getOrElse("").trim().split("\\s*,\\s*")));
    return tasks;
  }

  private static String path(Project project, String task) {
    return GradleModule.name(project).replaceFirst(":$", "") + ":" + task;
  }
}
