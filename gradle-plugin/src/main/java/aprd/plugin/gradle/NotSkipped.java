package aprd.plugin.gradle;

import java.util.Collections;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;

/** Gradle asks whether a task is up to date only if nothing has skipped it. This never objects. */
final class NotSkipped implements Spec<Task> {
  private final Provider<?> service;
  private final String path;

  NotSkipped(Provider<?> service, String path) {
    this.service = service;
    this.path = path;
  }

  @Override
  public boolean isSatisfiedBy(Task task) {
    AprdPlugin.quietly(
        () ->
            RunService.tell(
                service, RunService.NOT_SKIPPED, Collections.singletonMap("name", path)));
    return true;
  }
}
