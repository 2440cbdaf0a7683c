package bench;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Compiles and tests on request, so that finding cases does not start a JVM for each. It shares no
 * code with aprd, whose verdicts must not choose the cases.
 */
public final class Trials {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      COMPILER.getStandardFileManager(null, null, null);

  private Trials() {}

  /** Answers each line of tab-separated fields with one such line. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream answers = System.out;
    for (String line; (line = requests.readLine()) != null; ) {
      System.setIn(new ByteArrayInputStream(new byte[0]));
      System.setOut(new PrintStream(OutputStream.nullOutputStream()));
      String[] fields = line.split("\t");
      String answer;
      if (fields[0].equals("compile")) {
        answer = compile(fields[1], fields[2], fields[3], fields[4]);
      } else if (fields[0].equals("test")) {
        answer = test(fields[1], fields[2]);
      } else {
        answer = Boolean.toString(allPass(List.of(fields).subList(1, fields.length)));
      }
      answers.println("answer\t" + answer);
      answers.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  /** The lines that have errors. */
  private static String compile(String classPath, String encoding, String file, String output)
      throws IOException {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        List.of("-proc:none", "-nowarn", "-encoding", encoding, "-cp", classPath, "-d", output);
    COMPILER.getTask(null, FILES, found, options, null, FILES.getJavaFileObjects(file)).call();
    FILES.flush();
    return found.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(diagnostic -> Long.toString(diagnostic.getLineNumber()))
        .collect(Collectors.joining("\t"));
  }

  /** The tests of one class that fail. */
  private static String test(String classPath, String name)
      throws IOException, ClassNotFoundException {
    String[] folders = classPath.split(File.pathSeparator);
    URL[] urls = new URL[folders.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(folders[i]).toURI().toURL();
    }
    try (URLClassLoader loader = new URLClassLoader(urls)) {
      Thread.currentThread().setContextClassLoader(loader);
      DiscoverySelector testClass =
          DiscoverySelectors.selectClass(Class.forName(name, false, loader));
      return run(List.of(testClass)).getFailures().stream()
          .map(failure -> failure.getTestIdentifier().getUniqueId().replaceAll("\\s", " "))
          .collect(Collectors.joining("\t"));
    }
  }

  /** Runs tests from this JVM's own class path. */
  private static boolean allPass(List<String> ids) {
    TestExecutionSummary summary =
        run(ids.stream().map(DiscoverySelectors::selectUniqueId).collect(Collectors.toList()));
    return summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() >= ids.size();
  }

  private static TestExecutionSummary run(List<DiscoverySelector> tests) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(LauncherDiscoveryRequestBuilder.request().selectors(tests).build(), listener);
    return listener.getSummary();
  }
}
