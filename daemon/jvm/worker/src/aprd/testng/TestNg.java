package aprd.testng;

import aprd.worker.Filters;
import aprd.worker.Framework;
import aprd.worker.Recorder;
import aprd.worker.TestName;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.testng.IAlterSuiteListener;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Factory;
import org.testng.annotations.Test;
import org.testng.xml.XmlSuite;

/**
 * TestNG. An id is the class, the method, and which of its runs it is; they always run together.
 */
public final class TestNg implements Framework {
  private static final String PREFIX = "testng/";

  @Override
  public boolean owns(String id) {
    return id.startsWith(PREFIX);
  }

  @Override
  public boolean runClass(Class<?> testClass, Filters filters, Recorder recorder) {
    boolean hasTests =
        testClass.isAnnotationPresent(Test.class)
            || declares(testClass, Test.class)
            || declares(testClass, Factory.class);
    if (hasTests) {
      run(testClass, method -> filters.allows(testClass.getName(), method), filters, recorder);
    }
    return hasTests;
  }

  @Override
  public void runTests(List<String> ids, Filters filters, Recorder recorder)
      throws ClassNotFoundException {
    Map<String, Set<String>> byClass = new LinkedHashMap<>();
    for (String id : ids) {
      String[] parts = id.split("/");
      byClass.computeIfAbsent(parts[1], name -> new HashSet<>()).add(parts[2]);
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (Map.Entry<String, Set<String>> entry : byClass.entrySet()) {
      Class<?> testClass = Class.forName(entry.getKey(), false, loader);
      run(testClass, entry.getValue()::contains, filters, recorder);
    }
  }

  /** TestNG takes methods of any visibility. */
  private static boolean declares(Class<?> type, Class<? extends Annotation> annotation) {
    return type != null
        && (Stream.of(type.getDeclaredMethods(), type.getMethods(), type.getDeclaredConstructors())
                .flatMap(Arrays::stream)
                .anyMatch(member -> member.isAnnotationPresent(annotation))
            || declares(type.getSuperclass(), annotation));
  }

  private static void run(
      Class<?> testClass, Predicate<String> wanted, Filters filters, Recorder recorder) {
    TestNG testNg = new TestNG(false);
    testNg.setVerbose(0);
    if (filters.suiteFiles.isEmpty()) {
      testNg.setTestClasses(new Class<?>[] {testClass});
    } else {
      // The whole suite starts, for its parameters and listeners, and only this class's tests run.
      testNg.setTestSuites(filters.suiteFiles);
    }
    boolean takesAnyClass = filters.suiteFiles.isEmpty() || declares(testClass, Factory.class);
    // Tests that ran side by side would mix up their coverage.
    IAlterSuiteListener serial =
        new IAlterSuiteListener() {
          @Override
          public void alter(List<XmlSuite> suites) {
            for (XmlSuite suite : suites) {
              suite.setParallel(XmlSuite.ParallelMode.NONE);
              suite.getTests().forEach(test -> test.setParallel(XmlSuite.ParallelMode.NONE));
            }
          }
        };
    if (!filters.includeTags.isEmpty()) {
      testNg.setGroups(String.join(",", filters.includeTags));
    }
    if (!filters.excludeTags.isEmpty()) {
      testNg.setExcludedGroups(String.join(",", filters.excludeTags));
    }
    IMethodInterceptor selection =
        (methods, context) -> {
          List<IMethodInstance> kept = new ArrayList<>(methods);
          kept.removeIf(method -> !wanted.test(method.getMethod().getMethodName()));
          kept.removeIf(method -> !takesAnyClass && method.getInstance().getClass() != testClass);
          return kept;
        };
    for (ITestNGListener listener :
        Arrays.asList(serial, selection, new Listener(testClass, recorder))) {
      testNg.addListener(listener);
    }
    testNg.run();
  }

  private static final class Listener extends TestListenerAdapter {
    private final Class<?> testClass;
    private final Recorder recorder;
    private final Map<String, Integer> finished = new HashMap<>();

    Listener(Class<?> testClass, Recorder recorder) {
      this.testClass = testClass;
      this.recorder = recorder;
    }

    @Override
    public void onTestStart(ITestResult test) {
      recorder.started(name(test, 0));
    }

    @Override
    public void onTestSuccess(ITestResult test) {
      recorder.passed(name(test, 1));
    }

    @Override
    public void onTestFailure(ITestResult test) {
      recorder.failed(name(test, 1), test.getThrowable());
    }

    @Override
    public void onTestSkipped(ITestResult test) {
      recorder.skipped(name(test, 1));
    }

    @Override
    public void onConfigurationFailure(ITestResult setUp) {
      String id = PREFIX + testClass.getName() + "/-";
      recorder.failed(new TestName(id, testClass.getName(), "", ""), setUp.getThrowable());
    }

    private TestName name(ITestResult test, int ending) {
      String method = test.getMethod().getMethodName();
      int run = finished.merge(method, ending, Integer::sum) - ending;
      String id = PREFIX + testClass.getName() + "/" + method + "/" + run;
      return new TestName(id, test.getTestClass().getName(), method, method);
    }
  }
}
