package aprd.compiler;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Answers questions about the project with its own javac, a line of JSON each. It runs no tests.
 */
public final class CompilerServer {
  private static final String MARKER = "\u0001aprd\t";
  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .disableHtmlEscaping()
          .create();

  private final InstrumentedClasses projectClasses = new InstrumentedClasses();
  private final Map<String, Javac> compilers = new HashMap<>();

  private CompilerServer() {}

  /** The fields of every command; each uses its own few. */
  private static final class Request {
    String command;
    List<InstrumentedClasses.Folder> folders;
    Javac.Settings compiler;
    Compilation.Job job;
    List<String> classes;
    String file;
    String text;
    int position;
    int end;
  }

  public static void main(String[] arguments) throws IOException {
    CompilerServer server = new CompilerServer();
    OutputStream replies = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      String reply = MARKER + GSON.toJson(server.reply(line)) + "\n";
      replies.write(reply.getBytes(StandardCharsets.UTF_8));
    }
    // Annotation processors may have left threads behind.
    System.exit(0);
  }

  private Map<String, Object> reply(String line) {
    try {
      return Collections.singletonMap("answer", answer(GSON.fromJson(line, Request.class)));
    } catch (Exception | AssertionError | LinkageError | StackOverflowError thrown) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      return Collections.singletonMap("failure", trace.toString());
    }
  }

  private Object answer(Request request) throws IOException {
    switch (request.command) {
      case "instrument":
        compilers.values().forEach(Javac::forgetClasses);
        return projectClasses.update(request.folders);
      case "intercept":
        projectClasses.intercept(request.classes, Paths.get(request.file));
        return true;
      case "trace":
        ValueTracer.rewriteAll(Paths.get(request.file));
        return true;
      case "compile":
        return javac(request).compile(request.job);
      case "scope":
        Javac javac = javac(request);
        Unit unit = javac.analyse(request.file, request.text);
        return new ScopeReader(unit, request.position, javac.purity(), projectClasses).read();
      case "substitutes":
        Unit analysed = javac(request).analyse(request.file, request.text);
        return new Substitutes(analysed, request.position, request.end).find();
      default:
        throw new IllegalArgumentException("unknown command " + request.command);
    }
  }

  private Javac javac(Request request) throws IOException {
    String key = GSON.toJson(request.compiler);
    if (!compilers.containsKey(key)) {
      compilers.put(key, new Javac(request.compiler, projectClasses));
    }
    return compilers.get(key);
  }
}
