package aprd.plugin.gradle;

import aprd.plugin.Request;
import java.util.Collections;
import java.util.function.Supplier;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/**
 * Puts each JVM that runs the project's own classes under the guard. A provider, since scripts
 * replace a task's plain arguments as late as in {@code doFirst}.
 */
final class GuardArguments implements CommandLineArgumentProvider {
  private final Request request;
  private final Supplier<FileCollection> classPath;
  private final boolean isTest;

  private GuardArguments(Request request, Supplier<FileCollection> classPath, boolean isTest) {
    this.request = request;
    this.classPath = classPath;
    this.isTest = isTest;
  }

  static void addTo(Project project, Request request) {
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test ->
                test.getJvmArgumentProviders()
                    .add(new GuardArguments(request, test::getClasspath, true)));
    project
        .getTasks()
        .withType(JavaExec.class)
        .configureEach(
            exec ->
                exec.getJvmArgumentProviders()
                    .add(new GuardArguments(request, exec::getClasspath, false)));
  }

  @Override
  public Iterable<String> asArguments() {
    boolean runsTheProject = isTest || request.holdsProjectCode(classPath.get());
    return runsTheProject ? request.guardArguments(classPath.get()) : Collections.emptyList();
  }
}
