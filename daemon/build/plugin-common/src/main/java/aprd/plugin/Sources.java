package aprd.plugin;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Rules about source roots and javac's arguments that hold for every build tool. */
public final class Sources {
  private static final Pattern GENERATED =
      Pattern.compile("(?i)(.*[-_.])?(generated|gen)([-_.].*)?|generated(sources|src|java)");
  private static final Pattern PATH_OPTION =
      Pattern.compile(
          "-(d|s|h|p|cp|classpath|sourcepath|processorpath|encoding)"
              + "|--(class|source|processor|module|processor-module)-path");

  private Sources() {}

  /** The roots that are not in one of the build's {@code outputs}, nor named as generated. */
  public static List<File> writtenByPeople(
      Collection<File> roots, File module, Collection<File> outputs) {
    Path base = Json.normal(module).toPath();
    List<File> written = new ArrayList<>();
    for (File root : roots) {
      Path path = base.resolve(root.toPath()).normalize();
      boolean generated = false;
      for (File output : outputs) {
        Path folder = Json.normal(output).toPath();
        generated |= path.startsWith(folder) && !base.startsWith(folder);
      }
      for (Path part : base.relativize(path)) {
        generated |= GENERATED.matcher(part.toString()).matches();
      }
      // A formatter may declare the ordinary sources as its output.
      if (!generated || path.equals(base.resolve("src/main/java"))) {
        written.add(path.toFile());
      }
    }
    return written;
  }

  /** Leaves out the paths, output folders and encoding, which are described apart. */
  public static List<String> javacOptions(Collection<?> arguments) {
    List<String> options = new ArrayList<>();
    for (Iterator<?> rest = arguments.iterator(); rest.hasNext(); ) {
      Object next = rest.next();
      String argument = next == null ? "" : next.toString();
      if (PATH_OPTION.matcher(argument).matches() && rest.hasNext()) {
        rest.next();
      } else if (!argument.isEmpty()
          && !argument.startsWith("-J")
          && !PATH_OPTION.matcher(argument.split("=", 2)[0]).matches()) {
        options.add(argument);
      }
    }
    return options;
  }
}
