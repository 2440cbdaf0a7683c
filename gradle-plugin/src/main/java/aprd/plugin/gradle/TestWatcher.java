package aprd.plugin.gradle;

import aprd.plugin.Request;
import java.util.Map;
import javax.inject.Inject;
import org.gradle.StartParameter;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestDescriptor;
import org.gradle.api.tasks.testing.TestListener;
import org.gradle.api.tasks.testing.TestResult;

/**
 * Describes a test task as its tests start: after every {@code doFirst}, and only if it executes.
 * The listener is added this late because older configuration caches drop listeners.
 */
public abstract class TestWatcher implements Spec<Task> {
  private Provider<?> service;
  private Provider<Map<String, Object>> layout;
  private String path;

  /** This build's flags, where a cached configuration would hold those of an earlier one. */
  @Inject
  protected abstract StartParameter getStartParameter();

  void prepare(Provider<?> service, Provider<Map<String, Object>> layout, String path) {
    this.service = service;
    this.layout = layout;
    this.path = path;
  }

  @Override
  public boolean isSatisfiedBy(Task task) {
    AprdPlugin.quietly(
        () -> {
          RunService.tell(service, RunService.MODULE, layout.get());
          ((Test) task).addTestListener(new Listener((Test) task));
          tell(RunService.DUE, GradleTask.outline((Test) task));
        });
    return true;
  }

  private void tell(String subject, Map<String, Object> task) {
    task.put("name", path);
    task.put("module", layout.get().get("name"));
    RunService.tell(service, subject, task);
    RunService.tell(service, RunService.INVOCATION, GradleInvocation.describe(getStartParameter()));
  }

  private final class Listener implements TestListener {
    private final Test test;

    Listener(Test test) {
      this.test = test;
    }

    @Override
    public void beforeSuite(TestDescriptor suite) {
      if (suite.getParent() == null) {
        AprdPlugin.quietly(
            () -> tell(RunService.TASK, GradleTask.describe(test, Request.fromEnvironment())));
      }
    }

    @Override
    public void afterSuite(TestDescriptor suite, TestResult result) {
      if (suite.getParent() == null && result.getResultType() == TestResult.ResultType.FAILURE) {
        AprdPlugin.quietly(() -> RunService.tell(service, RunService.FAILURE, null));
      }
    }

    @Override
    public void beforeTest(TestDescriptor descriptor) {}

    @Override
    public void afterTest(TestDescriptor descriptor, TestResult result) {}
  }
}
