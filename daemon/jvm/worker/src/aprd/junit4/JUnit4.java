package aprd.junit4;

import aprd.worker.Filters;
import aprd.worker.Framework;
import aprd.worker.Recorder;
import aprd.worker.TestName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** JUnit 4, and JUnit 3 through it. An id is the class to run, then the test's description. */
public final class JUnit4 implements Framework {
  private static final String PREFIX = "junit4/";

  @Override
  public boolean owns(String id) {
    return id.startsWith(PREFIX);
  }

  @Override
  public boolean runClass(Class<?> testClass, Filters filters, Recorder recorder) {
    return run(testClass, test -> allowed(test, filters), recorder);
  }

  @Override
  public void runTests(List<String> ids, Filters filters, Recorder recorder)
      throws ClassNotFoundException {
    Map<String, Set<String>> byClass = new LinkedHashMap<>();
    for (String id : ids) {
      String[] parts = id.split("/", 3);
      byClass.computeIfAbsent(parts[1], name -> new HashSet<>()).add(parts[2]);
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (Map.Entry<String, Set<String>> entry : byClass.entrySet()) {
      Class<?> testClass = Class.forName(entry.getKey(), false, loader);
      run(testClass, test -> entry.getValue().contains(test.getDisplayName()), recorder);
    }
  }

  private static boolean run(Class<?> testClass, Predicate<Description> wanted, Recorder recorder) {
    Runner runner = Request.aClass(testClass).getRunner();
    try {
      new Leaves(wanted).apply(runner);
    } catch (NoTestsRemainException none) {
      return false;
    }
    RunNotifier notifier = new RunNotifier();
    notifier.addListener(new Listener(testClass, recorder));
    runner.run(notifier);
    return true;
  }

  private static boolean allowed(Description test, Filters filters) {
    return filters.allows(test.getClassName(), method(test))
        && (filters.includeTags.isEmpty() || inCategory(test, filters.includeTags))
        && !inCategory(test, filters.excludeTags);
  }

  private static boolean inCategory(Description test, List<String> expressions) {
    if (expressions.isEmpty()) {
      return false;
    }
    Set<String> names = new HashSet<>();
    addNames(test.getAnnotation(Category.class), names);
    if (test.getTestClass() != null) {
      addNames(test.getTestClass().getAnnotation(Category.class), names);
    }
    return expressions.stream().anyMatch(expression -> CategoryExpression.holds(expression, names));
  }

  private static void addNames(Category annotation, Set<String> names) {
    for (Class<?> category : annotation == null ? new Class<?>[0] : annotation.value()) {
      addWithParents(category, names);
    }
  }

  private static void addWithParents(Class<?> category, Set<String> names) {
    if (category != null && names.add(category.getName())) {
      addWithParents(category.getSuperclass(), names);
      for (Class<?> parent : category.getInterfaces()) {
        addWithParents(parent, names);
      }
    }
  }

  /** The method's name without a parameterised case's {@code [0]}. */
  private static String method(Description test) {
    String name = test.getMethodName() == null ? "" : test.getMethodName();
    return name.contains("[") ? name.substring(0, name.indexOf('[')) : name;
  }

  private static final class Leaves extends Filter {
    private final Predicate<Description> wanted;

    Leaves(Predicate<Description> wanted) {
      this.wanted = wanted;
    }

    @Override
    public boolean shouldRun(Description test) {
      return test.isTest()
          ? wanted.test(test)
          : test.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return "the tests that aprd asked for";
    }
  }

  private static final class Listener extends RunListener {
    private final Class<?> testClass;
    private final Recorder recorder;
    private boolean running;
    private boolean aborted;
    private Throwable thrown;

    Listener(Class<?> testClass, Recorder recorder) {
      this.testClass = testClass;
      this.recorder = recorder;
    }

    @Override
    public void testStarted(Description test) {
      running = true;
      aborted = false;
      thrown = null;
      recorder.started(name(test));
    }

    @Override
    public void testFailure(Failure failure) {
      if (!running) {
        recorder.failed(name(failure.getDescription()), failure.getException());
      } else if (thrown == null) {
        thrown = failure.getException();
      }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      aborted = true;
    }

    @Override
    public void testIgnored(Description test) {
      recorder.skipped(name(test));
    }

    @Override
    public void testFinished(Description test) {
      running = false;
      if (thrown != null) {
        recorder.failed(name(test), thrown);
      } else if (aborted) {
        recorder.skipped(name(test));
      } else {
        recorder.passed(name(test));
      }
    }

    private TestName name(Description test) {
      String id = PREFIX + testClass.getName() + "/" + test.getDisplayName();
      String display = test.getMethodName() == null ? "" : test.getMethodName();
      return new TestName(id, test.getClassName(), method(test), display);
    }
  }
}
