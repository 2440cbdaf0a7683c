package aprd.guard;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.regex.Pattern;

/**
 * Tells the project's code from a tool's, in a JVM such as Maven's or a compiler's. The project may
 * run there as an annotation processor or a generator, while the tool has to stay free.
 *
 * <p>It runs while classes load, so it does without lambdas, which would load more.
 */
final class ProjectCode implements ClassFileTransformer {
  /** Other jars in a project are tools, such as a wrapper or a local repository's. */
  private static final Pattern BUILT_JAR = Pattern.compile("(.*/)?(target|build/libs)/[^/]+");

  private static final Set<String> classes = ConcurrentHashMap.newKeySet();

  /** A library may do the project's work on a thread of its own. */
  private static final ThreadLocal<Boolean> startedByTheProject =
      new InheritableThreadLocal<Boolean>() {
        @Override
        protected Boolean childValue(Boolean parent) {
          return Boolean.TRUE.equals(parent) || isOnTheStack();
        }
      };

  private static ProjectCode watcher;

  private final LateGuard guard;
  private final Map<String, Boolean> places = new ConcurrentHashMap<>();

  private ProjectCode(LateGuard guard) {
    this.guard = guard;
  }

  static void watch(Instrumentation instrumentation, LateGuard guard) {
    startedByTheProject.set(false);
    watcher = new ProjectCode(guard);
    instrumentation.addTransformer(watcher);
  }

  static void stopWatching(Instrumentation instrumentation) {
    if (watcher != null) {
      instrumentation.removeTransformer(watcher);
    }
  }

  static boolean isAtWork() {
    // The common pool's threads serve everyone, and inherit nothing.
    boolean mayBeInThePool =
        !classes.isEmpty() && ForkJoinTask.getPool() == ForkJoinPool.commonPool();
    return mayBeInThePool || Boolean.TRUE.equals(startedByTheProject.get()) || isOnTheStack();
  }

  private static boolean isOnTheStack() {
    if (!classes.isEmpty()) {
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        if (classes.contains(frame.getClassName())) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    if (loader != null && name != null && isInTheProject(origin(loader, name, domain))) {
      guard.await();
      classes.add(name.replace('/', '.'));
    }
    return null;
  }

  /** A loader that rewrites classes may give them no source. */
  private static URL origin(ClassLoader loader, String name, ProtectionDomain domain) {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL stated = source == null ? null : source.getLocation();
    return stated == null && loader instanceof URLClassLoader
        ? ((URLClassLoader) loader).findResource(name + ".class")
        : stated;
  }

  private boolean isInTheProject(URL origin) {
    String place = String.valueOf(origin);
    if (!places.containsKey(place)) {
      places.put(place, isBuiltHere(place.replaceFirst("^jar:(.*)!/.*", "$1")));
    }
    return places.get(place);
  }

  private static boolean isBuiltHere(String address) {
    if (!address.startsWith("file:")) {
      return false;
    }
    Path place = RealPaths.followed(file(address));
    for (Path folder : Policy.scratch) {
      if (place.startsWith(folder)) {
        String inside = folder.relativize(place).toString();
        return !inside.endsWith(".jar") || BUILT_JAR.matcher(inside).matches();
      }
    }
    return false;
  }

  /** Older tools do not escape the addresses that they make. */
  private static File file(String address) {
    try {
      return new File(new URI(address).getPath());
    } catch (URISyntaxException unescaped) {
      return new File(address.substring("file:".length()));
    }
  }
}
