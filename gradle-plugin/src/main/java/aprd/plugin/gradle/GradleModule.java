package aprd.plugin.gradle;

import aprd.plugin.Json;
import aprd.plugin.Reflected;
import aprd.plugin.Sources;
import aprd.plugin.TestJvm;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;

/** Describes a source set of production code, as a module, when its compiler comes up. */
final class GradleModule implements Spec<Task> {
  private final Provider<?> service;
  private final Provider<Map<String, Object>> layout;

  GradleModule(Provider<?> service, Provider<Map<String, Object>> layout) {
    this.service = service;
    this.layout = layout;
  }

  @Override
  public boolean isSatisfiedBy(Task task) {
    AprdPlugin.quietly(
        () -> {
          Map<String, Object> module = Json.object();
          module.putAll(layout.get());
          JavaCompile compile = (JavaCompile) task;
          // Without sources Gradle resolves neither class path nor toolchain, so nor may this.
          if (!compile.getSource().isEmpty()) {
            module.put("compiler", compiler(compile));
          }
          RunService.tell(service, RunService.MODULE, module);
        });
    return true;
  }

  /** The project's path, behind its build's name if that is an included one. */
  static String name(Project project) {
    String path = new Reflected(project).call("getIdentityPath").text();
    return path == null ? project.getPath() : path;
  }

  /**
   * The main source set, and those of a multi-release jar, which are named after a Java version.
   */
  static boolean isProduction(String sourceSet) {
    return sourceSet.matches("main|(java|mainJava|main)\\d+");
  }

  /** Never throws, since that would keep Gradle from storing its configuration. */
  static Map<String, Object> layout(Project project, String sourceSet) {
    boolean isMain = sourceSet.equals(SourceSet.MAIN_SOURCE_SET_NAME);
    String name = isMain ? name(project) : name(project) + "/" + sourceSet;
    File directory = project.getProjectDir();
    List<File> outputs = new ArrayList<>();
    List<File> sources = new ArrayList<>();
    List<File> others = new ArrayList<>();
    List<File> generated = new ArrayList<>();
    Map<String, Object> module = Json.object("name", name, "directory", directory);
    module.put("is_multi_release", !isMain);
    AprdPlugin.quietly(
        () -> {
          generated.add(project.getLayout().getBuildDirectory().get().getAsFile());
          generated.add(new File(project.getRootDir(), "build"));
          SourceSetContainer sets = project.getExtensions().getByType(SourceSetContainer.class);
          SourceSet main = sets.getByName(sourceSet);
          outputs.addAll(main.getOutput().getClassesDirs().getFiles());
          outputs.add(main.getOutput().getResourcesDir());
          AbstractArchiveTask jar = (AbstractArchiveTask) project.getTasks().getByName("jar");
          module.put("archive", isMain ? jar.getArchiveFile().get().getAsFile() : null);
          // A root that a task maps from its output has no value until that task has run.
          sources.add(new File(directory, "src/" + sourceSet + "/java"));
          List<File> declared = new ArrayList<>(main.getJava().getSrcDirs());
          sources.clear();
          sources.addAll(declared);
          sets.forEach(set -> others.addAll(set.getAllSource().getSrcDirs()));
          others.removeAll(sources);
        });
    AprdPlugin.quietly(() -> generated.addAll(outputsOfGenerators(project)));
    module.put("source_roots", Sources.writtenByPeople(sources, directory, generated));
    module.put("other_roots", Sources.writtenByPeople(others, directory, generated));
    module.put("output_dirs", outputs);
    return module;
  }

  private static List<File> outputsOfGenerators(Project project) {
    List<File> outputs = new ArrayList<>();
    Reflected start = new Reflected(project.getGradle().getStartParameter());
    // Isolated projects may not look at a task's dependencies.
    if (!start.call("getIsolatedProjects").call("get").isTrue()) {
      Task compile = project.getTasks().getByName("compileJava");
      for (Task earlier : compile.getTaskDependencies().getDependencies(compile)) {
        if (earlier.getPath().equals(project.absoluteProjectPath(earlier.getName()))) {
          outputs.addAll(earlier.getOutputs().getFiles().getFiles());
        }
      }
    }
    return outputs;
  }

  static Map<String, Object> compiler(JavaCompile compile) {
    CompileOptions options = compile.getOptions();
    List<Object> arguments = new ArrayList<>();
    List<?> extra = options.getAllCompilerArgs();
    if (options.getRelease().isPresent()) {
      Collections.addAll(arguments, "--release", options.getRelease().get());
    } else if (!extra.contains("--release")) {
      Collections.addAll(arguments, "-source", compile.getSourceCompatibility());
      Collections.addAll(arguments, "-target", compile.getTargetCompatibility());
    }
    arguments.addAll(extra);

    File javaHome =
        compile.getJavaCompiler().isPresent()
            ? compile.getJavaCompiler().get().getMetadata().getInstallationPath().getAsFile()
            : TestJvm.javaHome(options.isFork() ? options.getForkOptions().getExecutable() : null);
    Map<String, Object> compiler = Json.object("java_home", javaHome);
    compiler.put("class_path", files(compile.getClasspath()));
    compiler.put("processor_path", files(options.getAnnotationProcessorPath()));
    compiler.put("options", Sources.javacOptions(arguments));
    compiler.put("encoding", options.getEncoding());
    return compiler;
  }

  static List<File> files(FileCollection files) {
    return files == null ? new ArrayList<>() : new ArrayList<>(files.getFiles());
  }
}
