package aprd.plugin;

import java.util.ArrayList;
import java.util.List;

/** Turns the build tools' test patterns into plain globs over {@code package.Class.method}. */
public final class Globs {
  private Globs() {}

  /** From an Ant pattern over class or source files; {@code methods} is a glob. */
  public static List<String> ofFiles(String pattern, String methods) {
    String path = pattern.replaceFirst("\\.(class|java|\\*)$", "").replaceFirst("/$", "/**");
    boolean anyPackage = path.startsWith("**/");
    String name = (anyPackage ? path.substring(3) : path).replace("**/", "*").replace("**", "*");
    return ofClasses(name.replace('/', '.'), anyPackage, methods);
  }

  /** From a pattern of Gradle's test filter, which names a class or a method. */
  public static List<String> ofName(String pattern) {
    boolean simple = !pattern.isEmpty() && Character.isUpperCase(pattern.charAt(0));
    List<String> globs = ofClasses(pattern, simple, "*");
    globs.add(pattern);
    if (simple) {
      globs.add("*." + pattern);
    }
    return globs;
  }

  private static List<String> ofClasses(String name, boolean anyPackage, String methods) {
    List<String> globs = new ArrayList<>();
    for (String nested : new String[] {"", "$*"}) {
      globs.add(name + nested + "." + methods);
      if (anyPackage && !name.startsWith("*")) {
        globs.add("*." + name + nested + "." + methods);
      }
    }
    return globs;
  }
}
