package aprd.plugin.gradle;

import aprd.plugin.Json;
import aprd.plugin.Run;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * Collects what the projects say, and reports when Gradle closes it at the end of the build.
 *
 * <p>Sibling projects may load the plugin twice, so they reach it through the JDK's types alone.
 */
public abstract class RunService
    implements BuildService<RunService.Parameters>,
        BiConsumer<String, Map<String, Object>>,
        AutoCloseable {
  static final String MODULE = "module";
  static final String TASK = "task";

  /** A test task that is about to run, to be found up to date or to come from the build cache. */
  static final String DUE = "due";

  static final String NOT_SKIPPED = "not skipped";
  static final String EXPECTED = "expected";
  static final String INVOCATION = "invocation";
  static final String FAILURE = "failure";

  /** File times come from a clock that lags by up to a scheduler tick. */
  private static final long CLOCK_LAG_MILLIS = 20;

  private final Run run = new Run();
  private final Map<String, Object> invocation = Json.object("tool", "gradle");
  private final List<Map<String, Object>> due = new ArrayList<>();
  private final List<Object> notSkipped = new ArrayList<>();
  private boolean failed;

  /** What stays the same for as long as a cached configuration does. */
  public interface Parameters extends BuildServiceParameters {
    Property<File> getRoot();

    Property<File> getExecutable();
  }

  static Provider<RunService> of(Gradle build, File root) {
    File executable = new File(build.getGradleHomeDir(), "bin/gradle");
    return build
        .getSharedServices()
        .registerIfAbsent(
            "aprd",
            RunService.class,
            service -> {
              service.getParameters().getRoot().set(root);
              service.getParameters().getExecutable().set(executable);
            });
  }

  @SuppressWarnings("unchecked")
  static void tell(Provider<?> service, String subject, Map<String, Object> description) {
    ((BiConsumer<String, Map<String, Object>>) service.get()).accept(subject, description);
  }

  @Override
  public synchronized void accept(String subject, Map<String, Object> description) {
    if (subject.equals(MODULE)) {
      run.addModule(description);
    } else if (subject.equals(TASK)) {
      run.addTask(description);
    } else if (subject.equals(DUE)) {
      due.add(description);
    } else if (subject.equals(NOT_SKIPPED)) {
      notSkipped.add(description.get("name"));
    } else if (subject.equals(EXPECTED)) {
      run.expectTask((String) description.get("name"));
    } else if (subject.equals(INVOCATION)) {
      invocation.putAll(description);
    } else if (subject.equals(FAILURE)) {
      failed = true;
    }
  }

  @Override
  public synchronized void close() {
    AprdPlugin.quietly(
        () -> {
          invocation.put("directory", getParameters().getRoot().get());
          invocation.put("executable", getParameters().getExecutable().get());
          for (Map<String, Object> task : due) {
            if (run.hasTask(task.get("name"))) {
              continue;
            }
            if (cameFromTheCache(task)) {
              run.addTask(task);
            } else if (!failed && notSkipped.contains(task.get("name"))) {
              task.put("up_to_date", true);
              run.addTask(task);
            }
          }
          run.finish(invocation, failed, AprdPlugin.LOG::quiet);
        });
  }

  /** It ran no test, and yet its reports are new. */
  private static boolean cameFromTheCache(Map<String, Object> task) {
    File[] reports = ((File) ((List<?>) task.get("report_dirs")).get(0)).listFiles();
    for (File report : reports == null ? new File[0] : reports) {
      if (report.lastModified() >= (Long) task.get("started_at_ms") - CLOCK_LAG_MILLIS) {
        return true;
      }
    }
    return false;
  }
}
