package aprd.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A warm javac for one module. It takes a few files at a time, against the module's classes. */
final class Javac {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

  private final Settings settings;
  private final InstrumentedClasses projectClasses;
  private final StandardJavaFileManager files;
  private final List<String> options;
  private Purity purity;
  private Unit lastUnit;
  private String lastText;

  static final class Settings {
    List<String> classPath;
    List<String> processorPath;
    List<String> options;

    /** Takes what annotation processors generate. */
    String scratch;
  }

  Javac(Settings settings, InstrumentedClasses projectClasses) throws IOException {
    this.settings = settings;
    this.projectClasses = projectClasses;
    files = COMPILER.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    List<File> scratch =
        Collections.singletonList(Files.createDirectories(Paths.get(settings.scratch)).toFile());
    files.setLocation(StandardLocation.CLASS_PATH, toFiles(settings.classPath));
    files.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
    files.setLocation(StandardLocation.SOURCE_OUTPUT, scratch);
    files.setLocation(StandardLocation.CLASS_OUTPUT, scratch);
    options = new ArrayList<>(settings.options);
    int release = options.indexOf("--release");
    if (release >= 0 && COMPILER.isSupportedOption("--release") < 0) {
      // Java 8 lacks the option, and Maven leaves it out there too.
      options.subList(release, release + 2).clear();
    } else if (release >= 0
        && options.get(release + 1).equals(System.getProperty("java.specification.version"))) {
      // It means the same then, and `--release` reads the JDK's tables anew for each compilation.
      options.set(release, "-source");
    }
    options.addAll(Arrays.asList("-g", "-implicit:none", "-Xmaxerrs", "100000"));
    // These warnings are about how javac is called, which differs from the build.
    options.add(options.contains("-Werror") ? "-Xlint:-path,-processing,-options" : "-nowarn");
    if (settings.processorPath != null) {
      files.setLocation(
          StandardLocation.ANNOTATION_PROCESSOR_PATH, toFiles(settings.processorPath));
      if (settings.processorPath.isEmpty()) {
        options.add("-proc:none");
      }
    }
  }

  /** The module's classes have changed. */
  void forgetClasses() {
    purity = null;
    lastUnit = null;
    lastText = null;
  }

  Purity purity() throws IOException {
    if (purity == null) {
      purity = new Purity(toFiles(settings.classPath), projectClasses);
    }
    return purity;
  }

  Compilation compile(Compilation.Job job) throws IOException {
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    InMemory classes = new InMemory(files, job);
    List<JavaFileObject> texts = new ArrayList<>();
    job.sources.forEach(source -> texts.add(source(source.file, source.text)));
    run(task(classes, diagnostics, texts), job);

    Compilation compilation = new Compilation(job);
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (isError(diagnostic)) {
        Compilation.CompileError error = new Compilation.CompileError();
        error.source = texts.indexOf(diagnostic.getSource());
        error.position = diagnostic.getPosition();
        error.line = diagnostic.getLineNumber();
        error.message = diagnostic.getMessage(Locale.ROOT);
        compilation.errors.add(error);
      }
    }
    if (compilation.errors.isEmpty()) {
      for (Map.Entry<String, ByteArrayOutputStream> entry : classes.written.entrySet()) {
        int origin = texts.indexOf(classes.origins.get(entry.getKey()));
        compilation.write(
            entry.getKey(), entry.getValue().toByteArray(), origin, settings.classPath);
      }
    }
    return compilation;
  }

  private void run(JavacTask task, Compilation.Job job) throws IOException {
    if (!job.continues) {
      task.call();
      return;
    }
    List<File> withOutput = toFiles(settings.classPath);
    withOutput.add(0, new File(job.output));
    files.setLocation(StandardLocation.CLASS_PATH, withOutput);
    try {
      task.call();
    } finally {
      files.setLocation(StandardLocation.CLASS_PATH, toFiles(settings.classPath));
    }
  }

  private boolean isError(Diagnostic<?> diagnostic) {
    if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
      return true;
    }
    return diagnostic.getKind() != Diagnostic.Kind.NOTE
        && diagnostic.getSource() != null
        && options.contains("-Werror");
  }

  Unit analyse(String file, String text) throws IOException {
    if (!text.equals(lastText)) {
      List<JavaFileObject> texts = Collections.singletonList(source(file, text));
      JavacTask task = task(files, new DiagnosticCollector<>(), texts);
      CompilationUnitTree tree = task.parse().iterator().next();
      task.analyze();
      lastUnit = new Unit(task, tree);
      lastText = text;
    }
    return lastUnit;
  }

  private JavacTask task(
      JavaFileManager manager,
      DiagnosticCollector<JavaFileObject> diagnostics,
      List<JavaFileObject> sources) {
    return (JavacTask)
        COMPILER.getTask(new StringWriter(), manager, diagnostics, options, null, sources);
  }

  private static JavaFileObject source(String file, String text) {
    return new SimpleJavaFileObject(new File(file).toURI(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }
    };
  }

  private static List<File> toFiles(List<String> paths) {
    return paths.stream().map(File::new).collect(Collectors.toList());
  }

  private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
    final Map<String, ByteArrayOutputStream> written = new HashMap<>();
    final Map<String, FileObject> origins = new HashMap<>();

    private final Compilation.Job job;

    InMemory(JavaFileManager files, Compilation.Job job) {
      super(files);
      this.job = job;
    }

    @Override
    public Iterable<JavaFileObject> list(
        Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
        throws IOException {
      Iterable<JavaFileObject> listed = super.list(location, packageName, kinds, recurse);
      if (location != StandardLocation.CLASS_PATH
          || job.hidden.stream().noneMatch(name -> name.startsWith(packageName))) {
        return listed;
      }
      List<JavaFileObject> visible = new ArrayList<>();
      for (JavaFileObject file : listed) {
        if (file.getName().startsWith(job.output)
            || !job.hidden.contains(inferBinaryName(location, file))) {
          visible.add(file);
        }
      }
      return visible;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject sibling)
        throws IOException {
      if (kind != JavaFileObject.Kind.CLASS) {
        return super.getJavaFileForOutput(location, name, kind, null);
      }
      origins.put(name, sibling);
      return new SimpleJavaFileObject(new File(name + kind.extension).toURI(), kind) {
        @Override
        public OutputStream openOutputStream() {
          return written.computeIfAbsent(name, key -> new ByteArrayOutputStream());
        }
      };
    }
  }
}
