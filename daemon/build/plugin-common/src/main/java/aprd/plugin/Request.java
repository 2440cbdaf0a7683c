package aprd.plugin;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** What aprd asks of a build that it started itself. Such a build never notifies the daemon. */
public final class Request {
  private final Properties fields = new Properties();

  private Request() {}

  /** Null in a build that the user started, and in one that a test of aprd's build started. */
  public static Request forBuildAt(File directory) {
    Request request = fromEnvironment();
    try {
      String own = directory.getCanonicalPath();
      return request != null && own.equals(request.fields.getProperty("directory"))
          ? request
          : null;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Null in a build that the user started. */
  public static Request fromEnvironment() {
    String file = System.getenv("APRD_REQUEST");
    if (file == null) {
      return null;
    }
    Request request = new Request();
    try (InputStream text = new FileInputStream(file)) {
      request.fields.load(text);
      return request;
    } catch (IOException gone) {
      return null;
    }
  }

  /** The fields {@code name.0}, {@code name.1} and so on. */
  public List<String> list(String name) {
    List<String> items = new ArrayList<>();
    while (fields.containsKey(name + "." + items.size())) {
      items.add(fields.getProperty(name + "." + items.size()));
    }
    return items;
  }

  /** Whether the build runs patched code, which has to be under the guard. */
  public boolean isGuarded() {
    return !list("guard-argument").isEmpty();
  }

  /** What puts a JVM with this class path under the guard; nothing in a build that needs none. */
  public List<String> guardArguments(Iterable<File> classPath) {
    List<String> arguments = list("guard-argument");
    for (File jar : classPath) {
      // Mockito would attach this agent through another process, which the guard denies.
      if (isGuarded() && jar.getName().startsWith("byte-buddy-agent")) {
        arguments.add("-javaagent:" + jar);
      }
    }
    return arguments;
  }

  /** Whether an entry of this class path lies in the worktree. */
  public boolean holdsProjectCode(Iterable<File> classPath) {
    for (File entry : classPath) {
      if (entry.toPath().startsWith(fields.getProperty("worktree"))) {
        return true;
      }
    }
    return false;
  }

  /** The fields {@code name.KEY}, by key. */
  public Map<String, String> map(String name) {
    Map<String, String> entries = new TreeMap<>();
    for (String field : fields.stringPropertyNames()) {
      if (field.startsWith(name + ".")) {
        entries.put(field.substring(name.length() + 1), fields.getProperty(field));
      }
    }
    return entries;
  }

  public void answer(Object value) throws IOException {
    byte[] json = Json.write(value).getBytes(StandardCharsets.UTF_8);
    Files.write(new File(fields.getProperty("answer")).toPath(), json);
  }
}
