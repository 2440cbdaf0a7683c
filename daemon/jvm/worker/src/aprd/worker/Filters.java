package aprd.worker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The build's own choice of tests: aprd never runs one that the build would not. */
public final class Filters {
  public final List<String> includeTags = new ArrayList<>();
  public final List<String> excludeTags = new ArrayList<>();
  public final List<String> includeEngines = new ArrayList<>();
  public final List<String> excludeEngines = new ArrayList<>();
  public final List<String> suiteFiles = new ArrayList<>();
  private final List<Pattern> includeTests = new ArrayList<>();
  private final List<Pattern> excludeTests = new ArrayList<>();

  private List<Pattern> onlyTests = Collections.emptyList();
  private List<Pattern> exceptTests = Collections.emptyList();

  /** Sets the globs of one run, which can only leave more tests out. */
  void narrow(List<String> only, List<String> except) {
    onlyTests = only.stream().map(Filters::glob).collect(Collectors.toList());
    exceptTests = except.stream().map(Filters::glob).collect(Collectors.toList());
  }

  void add(String kind, String value) {
    switch (kind) {
      case "include-tag":
        includeTags.add(value);
        break;
      case "exclude-tag":
        excludeTags.add(value);
        break;
      case "include-engine":
        includeEngines.add(value);
        break;
      case "exclude-engine":
        excludeEngines.add(value);
        break;
      case "suite-file":
        suiteFiles.add(value);
        break;
      case "include-test":
        includeTests.add(glob(value));
        break;
      case "exclude-test":
        excludeTests.add(glob(value));
        break;
      default:
        throw new IllegalArgumentException("unknown filter " + kind);
    }
  }

  public boolean allows(String className, String method) {
    String name = className + "." + method;
    return passes(name, includeTests, excludeTests) && passes(name, onlyTests, exceptTests);
  }

  private static boolean passes(String name, List<Pattern> included, List<Pattern> excluded) {
    return (included.isEmpty() || matches(included, name)) && !matches(excluded, name);
  }

  private static boolean matches(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }

  /** A glob may leave out the package, and one that names a class takes all that is in it. */
  private static Pattern glob(String glob) {
    return Pattern.compile("(.*\\.)?" + Pattern.quote(glob).replace("*", "\\E.*\\Q") + "([.$].*)?");
  }
}
