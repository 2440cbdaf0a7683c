package aprd.plugin.maven;

import aprd.plugin.Globs;
import aprd.plugin.Json;
import aprd.plugin.Reflected;
import aprd.plugin.Request;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.maven.execution.MavenSession;

/** Describes which tests Surefire selects. */
final class SurefireFilters {
  private static final List<String> USUAL_INCLUDES =
      Arrays.asList("**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java");
  private static final List<String> FAILSAFE_INCLUDES =
      Arrays.asList("**/IT*.java", "**/*IT.java", "**/*ITCase.java");

  private SurefireFilters() {}

  static Map<String, Object> describe(
      Reflected mojo, boolean isFailsafe, MavenSession session, Request request)
      throws IOException {
    List<String> selected = split(Collections.singletonList(mojo.field("test").text()));
    boolean fromCommandLine =
        session.getUserProperties().containsKey(isFailsafe ? "it.test" : "test")
            || (request != null && !request.list("test").isEmpty());
    List<String> includes = patterns(mojo, "includes");
    List<String> excludes = patterns(mojo, "excludes");
    if (!fromCommandLine && !selected.isEmpty()) {
      includes = new ArrayList<>(selected);
      excludes.clear();
    }
    for (String include : includes) {
      if (include.startsWith("!")) {
        excludes.add(include.substring(1));
      }
    }
    List<File> suites = new ArrayList<>();
    if (selected.isEmpty()) {
      suites.addAll(MavenModule.files(mojo.field("suiteXmlFiles").texts()));
    }
    if (!suites.isEmpty()) {
      includes.clear();
      excludes.clear();
    } else if (includes.isEmpty()) {
      includes.addAll(isFailsafe ? FAILSAFE_INCLUDES : USUAL_INCLUDES);
    }
    includes.removeIf(include -> include.startsWith("!"));
    // A regular expression has no glob, and a partial list would hide tests that the build runs.
    if (includes.stream().anyMatch(include -> include.startsWith("%regex"))) {
      includes.clear();
    }
    // Surefire skips nested classes as roots only: the engine still runs them with their outer one.
    excludes.removeIf(exclude -> exclude.startsWith("%regex") || exclude.startsWith("**/*$*"));

    Map<String, Object> filters = Json.object();
    filters.put("include_tags", split(Collections.singletonList(mojo.field("groups").text())));
    filters.put(
        "exclude_tags", split(Collections.singletonList(mojo.field("excludedGroups").text())));
    filters.put("include_tests", globs(includes));
    filters.put("exclude_tests", globs(excludes));
    filters.put("include_engines", split(mojo.field("includeJUnit5Engines").texts()));
    filters.put("exclude_engines", split(mojo.field("excludeJUnit5Engines").texts()));
    filters.put("suite_files", suites);
    filters.put("command_line", fromCommandLine ? selected : null);
    return filters;
  }

  private static List<String> patterns(Reflected mojo, String field) throws IOException {
    List<String> patterns = mojo.field(field).texts();
    Object file = mojo.field(field + "File").value();
    if (file instanceof File && ((File) file).isFile()) {
      patterns.addAll(Files.readAllLines(((File) file).toPath()));
      patterns.removeIf(line -> line.trim().startsWith("#"));
    }
    return split(patterns);
  }

  private static List<String> split(List<String> lists) {
    List<String> items = new ArrayList<>();
    for (String list : lists) {
      for (String item : list == null ? new String[0] : list.split(",")) {
        if (!item.trim().isEmpty()) {
          items.add(item.trim());
        }
      }
    }
    return items;
  }

  /** Surefire looks for every pattern in every package. */
  private static List<String> globs(List<String> patterns) {
    List<String> globs = new ArrayList<>();
    for (String pattern : patterns) {
      String[] parts = pattern.split("#", 2);
      String classes = parts[0].isEmpty() ? "*" : parts[0].replaceFirst("^\\*\\*/", "");
      for (String method : (parts.length == 2 ? parts[1] : "*").split("\\+")) {
        globs.addAll(Globs.ofFiles("**/" + classes, method));
      }
    }
    return globs;
  }
}
