package aprd.plugin.gradle;

import aprd.plugin.Json;
import aprd.plugin.Sources;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.compile.JavaCompile;

/** Describes the source set of a project's unit tests, when its compiler comes up. */
final class GradleTestSources implements Spec<Task> {
  private final Provider<?> service;
  private final String module;
  private final Provider<List<File>> roots;

  GradleTestSources(Provider<?> service, String module, Provider<List<File>> roots) {
    this.service = service;
    this.module = module;
    this.roots = roots;
  }

  @Override
  public boolean isSatisfiedBy(Task task) {
    AprdPlugin.quietly(
        () -> {
          JavaCompile compile = (JavaCompile) task;
          if (!compile.getSource().isEmpty()) {
            Map<String, Object> tests = Json.object("source_roots", roots.get());
            tests.put("output_dir", compile.getDestinationDirectory().get().getAsFile());
            tests.put("compiler", GradleModule.compiler(compile));
            RunService.tell(
                service, RunService.MODULE, Json.object("name", module, "tests", tests));
          }
        });
    return true;
  }

  /** Never throws, since that would keep Gradle from storing its configuration. */
  static List<File> roots(Project project, SourceSet set) {
    List<File> roots = new ArrayList<>();
    AprdPlugin.quietly(
        () -> {
          File generated = project.getLayout().getBuildDirectory().get().getAsFile();
          roots.addAll(
              Sources.writtenByPeople(
                  new ArrayList<>(set.getJava().getSrcDirs()),
                  project.getProjectDir(),
                  Collections.singletonList(generated)));
        });
    return roots;
  }
}
