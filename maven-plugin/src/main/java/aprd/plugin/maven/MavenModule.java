package aprd.plugin.maven;

import aprd.plugin.Json;
import aprd.plugin.Reflected;
import aprd.plugin.Sources;
import aprd.plugin.TestJvm;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.model.Build;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;

/** Describes one project of the reactor and how it was compiled. */
final class MavenModule {
  private final MavenProject project;
  private final List<File> generated = new ArrayList<>();
  private final List<Map<String, Object>> releases = new ArrayList<>();
  private List<String> rootsBeforeGoal = Collections.emptyList();
  private Map<String, Object> compiler;
  private Map<String, Object> tests;

  MavenModule(MavenProject project) {
    this.project = project;
    generated.add(new File(project.getBuild().getDirectory()));
  }

  static String name(MavenProject project) {
    return project.getGroupId() + ":" + project.getArtifactId();
  }

  void beforeGoal() {
    rootsBeforeGoal = new ArrayList<>(project.getCompileSourceRoots());
  }

  /** A root that a goal adds is that goal's output, unless adding roots is all that it does. */
  void afterGoal(String goal) {
    if (!goal.matches("(?i)add.*sources?|compile")) {
      List<String> added = new ArrayList<>(project.getCompileSourceRoots());
      added.removeAll(rootsBeforeGoal);
      generated.addAll(files(added));
    }
  }

  /** Of further executions, only those that compile classes for a newer JDK have code to patch. */
  void compiledBy(Object compilerMojo, String execution)
      throws DependencyResolutionRequiredException {
    Reflected mojo = new Reflected(compilerMojo);
    File versioned = versionedOutput(mojo);
    if (versioned != null) {
      List<File> roots = files(mojo.field("compileSourceRoots").texts());
      Map<String, Object> release = Json.object("name", name(project) + "/" + execution);
      release.put("directory", project.getBasedir());
      release.put("is_multi_release", true);
      release.put("source_roots", Sources.writtenByPeople(roots, project.getBasedir(), generated));
      release.put("output_dirs", Collections.singletonList(versioned));
      release.put("compiler", compiler(mojo, project.getCompileClasspathElements()));
      releases.add(release);
    } else if (compiler == null) {
      List<String> classPath = new ArrayList<>(project.getCompileClasspathElements());
      classPath.remove(project.getBuild().getOutputDirectory());
      compiler = compiler(mojo, classPath);
    }
  }

  void testsCompiledBy(Object compilerMojo) throws DependencyResolutionRequiredException {
    if (tests == null) {
      Reflected mojo = new Reflected(compilerMojo);
      Map<String, Object> settings = compiler(mojo, project.getTestClasspathElements());
      settings.put("options", Sources.javacOptions(options(mojo, true)));
      List<File> roots = files(project.getTestCompileSourceRoots());
      tests = Json.object("compiler", settings);
      tests.put("source_roots", Sources.writtenByPeople(roots, project.getBasedir(), generated));
      tests.put("output_dir", new File(project.getBuild().getTestOutputDirectory()));
    }
  }

  private File versionedOutput(Reflected mojo) {
    String output = mojo.field("outputDirectory").text();
    if (output != null && mojo.field("multiReleaseOutput").isTrue()) {
      return new File(output, "META-INF/versions/" + mojo.field("release").text());
    }
    return output != null && output.contains("META-INF/versions/") ? new File(output) : null;
  }

  private Map<String, Object> compiler(Reflected mojo, List<String> classPath) {
    String executable = mojo.field("fork").isTrue() ? mojo.field("executable").text() : null;
    Map<String, Object> compiler = Json.object("java_home", javaHome(mojo, executable, "javac"));
    compiler.put("class_path", files(classPath));
    compiler.put("options", Sources.javacOptions(options(mojo, false)));
    compiler.put("encoding", mojo.field("encoding").text());
    if ("none".equals(mojo.field("proc").text())) {
      compiler.put("processor_path", Collections.emptyList());
    } else if (!mojo.field("annotationProcessorPaths").texts().isEmpty()) {
      compiler.put("processor_path", files(mojo.call("resolveProcessorPathEntries").texts()));
    }
    Object annotationOutput = mojo.field("generatedSourcesDirectory").value();
    if (annotationOutput instanceof File) {
      generated.add((File) annotationOutput);
    }
    return compiler;
  }

  /** The project, and then each of its multi-release source sets as a module of its own. */
  List<Map<String, Object>> describe() throws DependencyResolutionRequiredException {
    if (compiler == null) {
      compiledBy(null, "");
    }
    Build build = project.getBuild();
    File directory = project.getBasedir();
    List<String> others = new ArrayList<>(project.getTestCompileSourceRoots());
    build.getResources().forEach(resources -> others.add(resources.getDirectory()));
    build.getTestResources().forEach(resources -> others.add(resources.getDirectory()));
    List<File> sources = files(project.getCompileSourceRoots());
    List<File> otherRoots = Sources.writtenByPeople(files(others), directory, generated);
    // Projects list their own folder as a resource root just to pick a licence from it.
    otherRoots.removeIf(root -> directory.toPath().startsWith(root.toPath()));
    File packaged = project.getArtifact().getFile();
    File usualJar = new File(build.getDirectory(), build.getFinalName() + ".jar");

    Map<String, Object> module = Json.object("name", name(project), "directory", directory);
    module.put("source_roots", Sources.writtenByPeople(sources, directory, generated));
    module.put("other_roots", otherRoots);
    module.put("output_dirs", files(Collections.singleton(build.getOutputDirectory())));
    module.put("archive", packaged != null && packaged.isFile() ? packaged : usualJar);
    module.put("compiler", compiler);
    module.put("tests", tests);
    List<Map<String, Object>> modules = new ArrayList<>(Collections.singleton(module));
    modules.addAll(releases);
    return modules;
  }

  /** The JDK that a mojo uses: the one it was told to, its toolchain's, or Maven's own. */
  static File javaHome(Reflected mojo, String executable, String tool) {
    Object toolchain = executable == null ? mojo.call("getToolchain").value() : null;
    return TestJvm.javaHome(
        toolchain instanceof Toolchain ? ((Toolchain) toolchain).findTool(tool) : executable);
  }

  static List<File> files(Collection<String> paths) {
    return paths.stream().map(File::new).collect(Collectors.toList());
  }

  /** Tests may have a language level of their own. */
  private static String level(Reflected mojo, String field, String testField, boolean forTests) {
    String own = forTests ? mojo.field(testField).text() : null;
    return own != null ? own : mojo.field(field).text();
  }

  private static List<String> options(Reflected mojo, boolean forTests) {
    List<String> options = new ArrayList<>();
    String release = level(mojo, "release", "testRelease", forTests);
    String source = level(mojo, "source", "testSource", forTests);
    String target = level(mojo, "target", "testTarget", forTests);
    if (release != null) {
      Collections.addAll(options, "--release", release);
    } else if (source != null && target != null) {
      Collections.addAll(options, "-source", source, "-target", target);
    }
    if (mojo.field("parameters").isTrue()) {
      options.add("-parameters");
    }
    if (mojo.field("enablePreview").isTrue()) {
      options.add("--enable-preview");
    }
    if (mojo.field("failOnWarning").isTrue()) {
      options.add("-Werror");
    }
    if (mojo.field("proc").text() != null) {
      options.add("-proc:" + mojo.field("proc").text());
    }
    List<String> processors = mojo.field("annotationProcessors").texts();
    if (!processors.isEmpty()) {
      Collections.addAll(options, "-processor", String.join(",", processors));
    }
    options.add(mojo.field("compilerArgument").text());
    options.addAll(mojo.field("compilerArgs").texts());
    return options;
  }
}
