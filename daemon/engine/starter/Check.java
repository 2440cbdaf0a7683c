import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles and runs both sides of each pair in the given files. With {@code --record} it writes
 * each pair's failure and types into its file.
 */
public final class Check {
  private static final String PACKAGES =
      "io math net nio nio.charset nio.file text time time.format time.temporal util"
          + " util.concurrent util.concurrent.atomic util.function util.regex util.stream";
  private static final int SECONDS = 20;
  private static final int MAX_FAILURE = 160;

  private final Path scratch;
  private final List<Pair> pairs = new ArrayList<>();

  private Check(Path scratch) {
    this.scratch = scratch;
  }

  private static final class Pair {
    final List<String> lines = new ArrayList<>();
    final Set<String> types = new TreeSet<>();
    Path file;
    int line;
    String problem;

    List<String> marked(String marks) {
      return lines.stream()
          .filter(text -> marks.indexOf(text.charAt(0)) >= 0)
          .map(text -> text.substring(1).strip())
          .toList();
    }
  }

  /** Notes what each call gives, and the JDK's classes that need an import. */
  private static final class TypeReader extends TreePathScanner<Void, Pair> {
    private final JavacTask task;

    TypeReader(JavacTask task) {
      this.task = task;
    }

    @Override
    public Void visitMethod(MethodTree method, Pair pair) {
      boolean isCheck = method.getName().toString().matches("check\\d+|<init>");
      return isCheck && method.getParameters().isEmpty() ? null : super.visitMethod(method, pair);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Pair pair) {
      String type = String.valueOf(Trees.instance(task).getTypeMirror(getCurrentPath()));
      String simple = type.replaceAll("<.*>|.*extends |&.*", "").replaceAll(".*\\.", "");
      String name = call.getMethodSelect().toString().replaceAll("(?s).*\\W", "");
      if (simple.matches("[\\w\\[\\]]+") && !simple.equals("void")) {
        pair.types.add(name + "()=" + simple);
      }
      return super.visitMethodInvocation(call, pair);
    }

    @Override
    public Void visitIdentifier(IdentifierTree name, Pair pair) {
      Element named = Trees.instance(task).getElement(getCurrentPath());
      boolean isNew = pair.marked("+").stream().anyMatch(line -> line.contains(name.getName()));
      if (isNew && named instanceof TypeElement && named.toString().matches("java\\.(?!lang).*")) {
        pair.types.add(named.toString());
      }
      return null;
    }
  }

  public static void main(String[] arguments) throws Exception {
    boolean records = arguments.length > 0 && arguments[0].equals("--record");
    List<Path> files = Stream.of(arguments).skip(records ? 1 : 0).map(Path::of).toList();
    Check check = new Check(Files.createTempDirectory("pairs"));
    try {
      for (Path file : files) {
        check.read(file);
      }
      check.compile();
      check.run(records);
    } finally {
      try (Stream<Path> all = Files.walk(check.scratch)) {
        all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
    List<Pair> bad = check.pairs.stream().filter(pair -> pair.problem != null).toList();
    bad.forEach(pair -> System.out.println(pair.file + ":" + pair.line + ": " + pair.problem));
    System.out.println((check.pairs.size() - bad.size()) + " sound pairs, " + bad.size() + " not.");
    for (Path file : records && bad.isEmpty() ? files : List.<Path>of()) {
      check.write(file);
    }
    System.exit(bad.isEmpty() && !check.pairs.isEmpty() ? 0 : 1);
  }

  private void read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    Pair pair = null;
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index);
      if (line.isBlank()) {
        continue;
      }
      if (line.startsWith("#") || pair == null) {
        pair = new Pair();
        pair.file = file;
        pair.line = index + 1;
        pairs.add(pair);
      }
      pair.lines.add(line.stripTrailing());
    }
  }

  private void write(Path file) throws IOException {
    Stream<Pair> own = pairs.stream().filter(pair -> pair.file.equals(file));
    Files.writeString(
        file,
        own.map(pair -> String.join("\n", pair.lines) + "\n").collect(Collectors.joining("\n")));
  }

  private static String malformed(Pair pair) {
    if (pair.marked("#").size() != 1 || pair.marked("# -+?!:").size() != pair.lines.size()) {
      return "A pair starts with `# title`, and its other lines with a space, -, +, ?, ! or :.";
    }
    List<String> checks = pair.marked("?");
    if (checks.isEmpty() || !checks.stream().allMatch(check -> check.contains(" =>"))) {
      return "It needs a check of the form `? expression => value`.";
    }
    return null;
  }

  /** javac writes no class while any file has an error, so those files are left out in turn. */
  private void compile() throws IOException {
    Map<Path, Pair> sources = new HashMap<>();
    Map<List<List<String>>, Pair> edits = new HashMap<>();
    for (int number = 0; number < pairs.size(); number++) {
      Pair pair = pairs.get(number);
      Pair twin = edits.putIfAbsent(List.of(pair.marked(" -"), pair.marked(" +")), pair);
      pair.problem = twin == null ? malformed(pair) : "It repeats " + twin.file + ":" + twin.line;
      if (pair.problem == null) {
        sources.put(source("Bug" + number, pair, " -"), pair);
        sources.put(source("Fix" + number, pair, " +"), pair);
      }
    }
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    List<String> options =
        List.of("-g", "-proc:none", "-Xmaxerrs", "9999", "-encoding", "UTF-8", "-d", "" + scratch);
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null)) {
      while (!sources.isEmpty()) {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        var units = files.getJavaFileObjectsFromPaths(sources.keySet());
        JavacTask task = (JavacTask) javac.getTask(null, files, found, options, null, units);
        task.addTaskListener(
            new TaskListener() {
              @Override
              public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ANALYZE) {
                  Pair pair = sources.get(files.asPath(event.getSourceFile()));
                  new TypeReader(task).scan(event.getCompilationUnit(), pair);
                }
              }
            });
        if (task.call()) {
          return;
        }
        for (var error : found.getDiagnostics()) {
          if (error.getKind() == Diagnostic.Kind.ERROR) {
            Path source = files.asPath(error.getSource());
            String side = source.getFileName().toString().substring(0, 3);
            sources.get(source).problem = side + ": " + oneLine(error.getMessage(Locale.ROOT));
          }
        }
        sources.values().removeIf(pair -> pair.problem != null);
      }
    }
  }

  private Path source(String name, Pair pair, String marks) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String each : PACKAGES.split(" ")) {
      text.append("import java.").append(each).append(".*;\n");
    }
    text.append("public class ").append(name).append(" {\n");
    text.append(String.join("\n", pair.marked(marks)));
    List<String> checks = pair.marked("?");
    for (int number = 0; number < checks.size(); number++) {
      String code = checks.get(number).substring(0, checks.get(number).lastIndexOf(" =>"));
      text.append("\npublic Object check").append(number).append("() throws Exception ");
      text.append(code.startsWith("{") ? code : "{ return " + code + "; }");
    }
    return Files.writeString(scratch.resolve(name + ".java"), text.append("\n}\n"));
  }

  private void run(boolean records) throws IOException, InterruptedException {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {scratch.toUri().toURL()})) {
      for (int number = 0; number < pairs.size(); number++) {
        Pair pair = pairs.get(number);
        int own = number;
        if (pair.problem == null) {
          FutureTask<String> task = new FutureTask<>(() -> problem(loader, own, records));
          Thread thread = new Thread(task);
          thread.setDaemon(true);
          thread.start();
          try {
            pair.problem = task.get(SECONDS, TimeUnit.SECONDS);
          } catch (ExecutionException | TimeoutException error) {
            pair.problem = "It did not run to its end: " + error;
          }
        }
      }
    }
  }

  private String problem(ClassLoader loader, int number, boolean records)
      throws ReflectiveOperationException {
    Pair pair = pairs.get(number);
    String left = firstFailure(loader.loadClass("Fix" + number), pair);
    if (left != null) {
      return "The fix fails: " + left;
    }
    String failure = firstFailure(loader.loadClass("Bug" + number), pair);
    if (failure == null) {
      return "The bug passes every check.";
    }
    if (records) {
      pair.lines.removeIf(line -> line.startsWith("!") || line.startsWith(":"));
      String told = failure.replaceAll("\\b(Bug\\d+[$.]?|[a-z]+(\\.[a-z]+)+\\.(?=[A-Z]))", "");
      pair.lines.add("! " + told.substring(0, Math.min(told.length(), MAX_FAILURE)).strip());
      pair.lines.add((": " + String.join(" ", pair.types)).strip());
    }
    // The JDK rewords its messages, so only the kind of failure has to stay.
    String kind = failure.split(":")[0];
    boolean isRecorded = pair.marked("!").stream().anyMatch(line -> line.startsWith(kind));
    isRecorded &= !pair.marked(":").isEmpty();
    return isRecorded ? null : "Its failure is not recorded: " + failure;
  }

  /** In the words of a JUnit assertion. */
  private static String firstFailure(Class<?> side, Pair pair) throws ReflectiveOperationException {
    List<String> checks = pair.marked("?");
    for (int number = 0; number < checks.size(); number++) {
      String check = checks.get(number);
      String expected = check.substring(check.lastIndexOf(" =>") + 3).strip();
      String wanted = expected.startsWith("throws ") ? expected.substring(7) : null;
      Locale.setDefault(Locale.US);
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
      try {
        Object result =
            side.getMethod("check" + number).invoke(side.getConstructor().newInstance());
        String actual = Arrays.deepToString(new Object[] {result});
        actual = actual.substring(1, actual.length() - 1);
        actual = actual.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
        if (wanted != null) {
          return "Expected " + wanted + " to be thrown, but nothing was thrown.";
        } else if (!expected.equals(actual) && !expected.equals('"' + actual + '"')) {
          String bare = expected.replaceAll("^\"(.*)\"$", "$1");
          return "expected: <" + bare + "> but was: <" + oneLine(actual) + ">";
        }
      } catch (InvocationTargetException error) {
        Throwable thrown = error.getCause();
        String name = thrown.getClass().getSimpleName();
        if (wanted == null) {
          return thrown.getMessage() == null ? name : name + ": " + oneLine(thrown.getMessage());
        } else if (!wanted.equals(name)) {
          return "Unexpected exception type thrown, expected: <%s> but was: <%s>"
              .formatted(wanted, name);
        }
      }
    }
    return null;
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\s*\\R\\s*|\\p{Cntrl}", " ");
  }
}
