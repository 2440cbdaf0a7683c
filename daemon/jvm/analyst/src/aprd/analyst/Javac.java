package aprd.analyst;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
  private final ClassMirror mirror;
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

  static final class Source {
    String file;
    String text;

    /** The coverage counter of each line. Lines past its end only burn fuel. */
    int[] slots;
  }

  static final class CompileError {
    /** An offset into the first source's text, or -1. */
    long position;

    String message;
  }

  Javac(Settings settings, ClassMirror mirror) throws IOException {
    this.settings = settings;
    this.mirror = mirror;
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
    }
    options.addAll(Arrays.asList("-g", "-nowarn", "-implicit:none", "-Xmaxerrs", "100000"));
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
      purity = new Purity(toFiles(settings.classPath), mirror);
    }
    return purity;
  }

  /** Writes the classes below {@code output}, unless there are errors. */
  List<CompileError> compile(List<Source> sources, String output) throws IOException {
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    InMemory classes = new InMemory(files);
    List<JavaFileObject> texts = new ArrayList<>();
    sources.forEach(source -> texts.add(source(source.file, source.text)));
    task(classes, diagnostics, texts).call();
    List<CompileError> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
        CompileError error = new CompileError();
        error.position = diagnostic.getSource() == texts.get(0) ? diagnostic.getPosition() : -1;
        error.message = diagnostic.getMessage(Locale.ROOT);
        errors.add(error);
      }
    }
    if (errors.isEmpty()) {
      for (Map.Entry<String, ByteArrayOutputStream> entry : classes.written.entrySet()) {
        Path target = Paths.get(output, entry.getKey().replace('.', '/') + ".class");
        Files.createDirectories(target.getParent());
        int origin = texts.indexOf(classes.origins.get(entry.getKey()));
        int[] slots = origin < 0 ? new int[0] : sources.get(origin).slots;
        Files.write(target, counting(entry.getValue().toByteArray(), slots));
      }
    }
    return errors;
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

  private static byte[] counting(byte[] bytes, int[] slots) {
    try {
      return Instrumenter.instrument(
          Instrumenter.parse(bytes), line -> line < slots.length ? slots[line] : 0);
    } catch (RuntimeException tooNewOrTooLarge) {
      return bytes;
    }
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

    InMemory(JavaFileManager files) {
      super(files);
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
