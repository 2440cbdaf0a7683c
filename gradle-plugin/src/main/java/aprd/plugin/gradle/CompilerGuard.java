package aprd.plugin.gradle;

import aprd.plugin.Request;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Task;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;

/**
 * Moves a compiler that runs the project's own annotation processors out of Gradle's daemon, which
 * has no guard. As an {@code onlyIf}, it leaves every other compiler's cache key as it is.
 */
final class CompilerGuard implements Spec<Task> {
  private final Request request;

  CompilerGuard(Request request) {
    this.request = request;
  }

  @Override
  public boolean isSatisfiedBy(Task task) {
    JavaCompile compile = (JavaCompile) task;
    CompileOptions options = compile.getOptions();
    // Without sources Gradle does not resolve the path, so nor may this.
    if (compile.getSource().isEmpty()) {
      return true;
    }
    List<File> processors = GradleModule.files(options.getAnnotationProcessorPath());
    if (request.holdsProjectCode(processors)) {
      List<String> arguments = new ArrayList<>(request.list("tool-guard-argument"));
      if (options.getForkOptions().getJvmArgs() != null) {
        arguments.addAll(0, options.getForkOptions().getJvmArgs());
      }
      options.getForkOptions().setJvmArgs(arguments);
      options.setFork(true);
    }
    return true;
  }
}
