package aprd.plugin;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Where aprd is. {@code aprd init} puts this into the plugin's jar; a published jar has none. */
public final class Installation {
  private final Properties recorded = new Properties();

  public Installation() throws IOException {
    try (InputStream file = Installation.class.getResourceAsStream("installation.properties")) {
      if (file != null) {
        recorded.load(file);
      }
    }
  }

  /** Whether the build at {@code directory} is one that the user wants aprd to hear of. */
  public boolean covers(File directory) throws IOException {
    String disabled = variable("APRD_DISABLE", "0");
    String project = recorded.getProperty("project");
    return (disabled.equals("0") || disabled.equals("false"))
        && (project == null || new File(project).equals(directory.getCanonicalFile()))
        && (project != null || recorded.isEmpty() || isInRepository(directory.getCanonicalFile()));
  }

  /** A plugin for all of a user's builds meets some that are not under git. */
  private static boolean isInRepository(File folder) {
    return folder != null
        && (new File(folder, ".git").exists() || isInRepository(folder.getParentFile()));
  }

  String binary() {
    String binary = recorded.getProperty("binary");
    return binary != null && new File(binary).canExecute() ? binary : "aprd";
  }

  /** Null leaves the choice to the binary. */
  String cache() {
    return variable("APRD_CACHE", recorded.getProperty("cache"));
  }

  File home() {
    String user = variable("HOME", System.getProperty("user.home"));
    String data =
        System.getProperty("os.name").startsWith("Mac")
            ? user + "/Library/Application Support"
            : variable("XDG_DATA_HOME", user + "/.local/share");
    return new File(variable("APRD_HOME", recorded.getProperty("home", data + "/aprd")));
  }

  private static String variable(String name, String otherwise) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? otherwise : value;
  }
}
