package aprd.platform;

import aprd.worker.Filters;
import aprd.worker.Framework;
import aprd.worker.Recorder;
import aprd.worker.TestName;
import java.util.List;
import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The JUnit Platform: JUnit 5 and 6, and any other engine on the class path. */
public final class Platform implements Framework {
  private ClassLoader launcherOwner;
  private Launcher launcher;

  @Override
  public boolean owns(String id) {
    return id.startsWith("[engine:");
  }

  @Override
  public boolean runClass(Class<?> testClass, Filters filters, Recorder recorder) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    return execute(request.selectors(DiscoverySelectors.selectClass(testClass)), filters, recorder);
  }

  @Override
  public void runTests(List<String> ids, Filters filters, Recorder recorder) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    ids.forEach(id -> request.selectors(DiscoverySelectors.selectUniqueId(id)));
    execute(request, filters, recorder);
  }

  private boolean execute(
      LauncherDiscoveryRequestBuilder request, Filters filters, Recorder recorder) {
    // Tests that ran side by side would mix up their coverage.
    request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    request.configurationParameter("junit.vintage.execution.parallel.enabled", "false");
    if (!filters.includeTags.isEmpty()) {
      request.filters(TagFilter.includeTags(filters.includeTags));
    }
    if (!filters.excludeTags.isEmpty()) {
      request.filters(TagFilter.excludeTags(filters.excludeTags));
    }
    if (!filters.includeEngines.isEmpty()) {
      request.filters(EngineFilter.includeEngines(filters.includeEngines));
    }
    if (!filters.excludeEngines.isEmpty()) {
      request.filters(EngineFilter.excludeEngines(filters.excludeEngines));
    }
    PostDiscoveryFilter byName = test -> FilterResult.includedIf(allowed(test, filters));
    Listener listener = new Listener(recorder);
    launcher().execute(request.filters(byName).build(), listener);
    return listener.sawTests;
  }

  /** A launcher holds the project's listeners, so it lasts only as long as their loader. */
  private Launcher launcher() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    if (launcherOwner != loader) {
      launcher = LauncherFactory.create();
      launcherOwner = loader;
    }
    return launcher;
  }

  private static boolean allowed(TestDescriptor test, Filters filters) {
    TestSource source = test.getSource().orElse(null);
    if (!(source instanceof MethodSource)) {
      return true;
    }
    MethodSource method = (MethodSource) source;
    return filters.allows(method.getClassName(), method.getMethodName());
  }

  private static final class Listener implements TestExecutionListener {
    private final Recorder recorder;
    private TestPlan plan;
    private boolean sawTests;

    Listener(Recorder recorder) {
      this.recorder = recorder;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
      plan = started;
      sawTests = plan.getRoots().stream().anyMatch(root -> !plan.getChildren(root).isEmpty());
    }

    @Override
    public void executionStarted(TestIdentifier test) {
      if (test.isTest()) {
        recorder.started(name(test));
      }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
      recorder.skipped(name(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (result.getStatus() == TestExecutionResult.Status.FAILED) {
        recorder.failed(name(test), result.getThrowable().orElse(null));
      } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
        recorder.skipped(name(test));
      } else if (test.isTest()) {
        recorder.passed(name(test));
      }
    }

    /** Dynamic tests have no source of their own, so they take their nearest ancestor's. */
    private TestName name(TestIdentifier test) {
      String className = "";
      String method = "";
      Optional<TestIdentifier> node = Optional.of(test);
      while (node.isPresent()) {
        TestSource source = node.get().getSource().orElse(null);
        if (source instanceof MethodSource && method.isEmpty()) {
          className = ((MethodSource) source).getClassName();
          method = ((MethodSource) source).getMethodName();
        } else if (source instanceof ClassSource) {
          className = ((ClassSource) source).getClassName();
          break;
        }
        node = plan.getParent(node.get());
      }
      return new TestName(test.getUniqueId(), className, method, test.getDisplayName());
    }
  }
}
