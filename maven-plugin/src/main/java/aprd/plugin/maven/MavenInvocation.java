package aprd.plugin.maven;

import aprd.plugin.Json;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Describes how Maven was called. */
final class MavenInvocation {
  private static final String EXTENSIONS = "maven.ext.class.path";

  /** The test filter, and what Maven puts among the user's properties by itself. */
  private static final Pattern NOT_REPLAYED =
      Pattern.compile(
          "test|session\\.(top|root)Directory|maven\\.(surefire\\.debug|build\\.cache\\.enabled)");

  private MavenInvocation() {}

  /** The outermost folder whose POM leads, module by module, to the one that Maven was given. */
  static File root(MavenSession session) throws IOException {
    File pom = session.getRequest().getPom();
    File root = pom.getCanonicalFile().getParentFile();
    File folder = root;
    while (!new File(folder, ".git").exists() && folder.getParentFile() != null) {
      folder = folder.getParentFile();
      if (aggregates(folder, root)) {
        root = folder;
      }
    }
    return root;
  }

  static Map<String, Object> describe(MavenSession session, File root) throws IOException {
    Map<String, Object> invocation = Json.object("tool", "maven", "directory", root);
    invocation.put("executable", new File(System.getProperty("maven.home"), "bin/mvn"));
    invocation.put("arguments", arguments(session.getRequest(), root));
    Map<String, String> properties = userProperties(session);
    properties.keySet().removeIf(name -> NOT_REPLAYED.matcher(name).matches());
    invocation.put("system_properties", properties);
    return invocation;
  }

  /** The {@code -D} properties, as they would be without aprd. */
  static Map<String, String> userProperties(MavenSession session) {
    Map<String, String> properties = new TreeMap<>();
    session.getUserProperties().forEach((name, value) -> properties.put("" + name, "" + value));
    if (properties.containsKey(EXTENSIONS)) {
      List<String> jars = new ArrayList<>(Arrays.asList(properties.remove(EXTENSIONS).split(":")));
      jars.removeIf(jar -> new File(jar).getName().startsWith("aprd-"));
      if (!jars.isEmpty()) {
        properties.put(EXTENSIONS, String.join(":", jars));
      }
    }
    return properties;
  }

  private static List<String> arguments(MavenExecutionRequest request, File root)
      throws IOException {
    List<String> arguments = new ArrayList<>();
    for (String profile : new LinkedHashSet<>(request.getActiveProfiles())) {
      arguments.add("-P" + profile);
    }
    for (String profile : new LinkedHashSet<>(request.getInactiveProfiles())) {
      arguments.add("-P!" + profile);
    }
    if (request.isOffline()) {
      arguments.add("--offline");
    }
    if (request.isNoSnapshotUpdates()) {
      arguments.add("--no-snapshot-updates");
    }
    if (request.getDegreeOfConcurrency() > 1) {
      arguments.add("--threads=" + request.getDegreeOfConcurrency());
    }
    File user = new File(System.getProperty("user.home"), ".m2");
    File global = new File(System.getProperty("maven.conf", ""));
    addFile(arguments, "settings", request.getUserSettingsFile(), user, "settings.xml");
    addFile(arguments, "global-settings", request.getGlobalSettingsFile(), global, "settings.xml");
    addFile(arguments, "toolchains", request.getUserToolchainsFile(), user, "toolchains.xml");
    if (request.getPom().getCanonicalFile().getParentFile().equals(root)) {
      addFile(arguments, "file", request.getPom(), root, "pom.xml");
    }
    return arguments;
  }

  private static void addFile(
      List<String> arguments, String option, File file, File usualFolder, String usualName)
      throws IOException {
    File usual = new File(usualFolder, usualName).getCanonicalFile();
    if (file != null && file.isFile() && !file.getCanonicalFile().equals(usual)) {
      arguments.add("--" + option + "=" + file.getCanonicalPath());
    }
  }

  /** Not through Maven's own reader, which knows no model newer than 4.0. */
  private static boolean aggregates(File folder, File module) {
    try {
      DocumentBuilder reader = DocumentBuilderFactory.newInstance().newDocumentBuilder();
      reader.setErrorHandler(new DefaultHandler());
      Document pom = reader.parse(new File(folder, "pom.xml"));
      List<String> listed = texts(pom, "module");
      listed.addAll(texts(pom, "subproject"));
      for (String path : listed) {
        File target = new File(folder, path).getCanonicalFile();
        if (module.equals(target.isFile() ? target.getParentFile() : target)) {
          return true;
        }
      }
      // From model 4.1 on, a parent that lists nothing builds the folders that it holds.
      return listed.isEmpty()
          && !texts(pom, "modelVersion").contains("4.0.0")
          && texts(pom, "packaging").contains("pom")
          && folder.equals(module.getParentFile());
    } catch (IOException | ParserConfigurationException | SAXException noPom) {
      return false;
    }
  }

  private static List<String> texts(Document pom, String element) {
    List<String> texts = new ArrayList<>();
    NodeList found = pom.getElementsByTagName(element);
    for (int i = 0; i < found.getLength(); i++) {
      texts.add(found.item(i).getTextContent().trim());
    }
    return texts;
  }
}
