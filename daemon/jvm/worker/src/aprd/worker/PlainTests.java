package aprd.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Calls JUnit 5 tests that use no extension directly. The launcher spends milliseconds on looking a
 * large class over for each run, where the test itself takes microseconds.
 */
final class PlainTests {
  private static final Pattern ID =
      Pattern.compile("\\[engine:junit-jupiter]/\\[class:([\\w.$]+)]/\\[method:(\\w+)\\(\\)]");
  private static final String API = "org.junit.jupiter.api.";
  private static final List<String> HOOKS =
      Arrays.asList("BeforeAll", "BeforeEach", "AfterEach", "AfterAll");
  private static final List<String> INERT =
      Arrays.asList("Test", "DisplayName", "Tag", "Tags", "Order", "TestMethodOrder");

  private final ClassLoader loader;
  private final boolean configured;
  private final Map<String, Optional<PlainClass>> classes = new HashMap<>();

  PlainTests(ClassLoader loader) {
    this.loader = loader;
    // Settings can add extensions and time limits, or change the life cycle.
    configured =
        loader.getResource("junit-platform.properties") != null
            || System.getProperties().stringPropertyNames().stream()
                .anyMatch(name -> name.startsWith("junit.jupiter."));
  }

  /** Runs the test and returns true, or returns false if it needs its framework. */
  boolean run(String id, Recorder recorder) {
    Matcher parts = ID.matcher(id);
    if (configured || !parts.matches()) {
      return false;
    }
    PlainClass plain = classes.computeIfAbsent(parts.group(1), this::inspect).orElse(null);
    Method test = plain == null ? null : plain.tests.get(parts.group(2));
    if (test == null) {
      return false;
    }
    TestName name = new TestName(id, parts.group(1), parts.group(2), parts.group(2) + "()");
    recorder.started(name);
    Throwable thrown = plain.run(test);
    if (thrown == null) {
      recorder.passed(name);
    } else if (thrown.getClass().getName().equals("org.opentest4j.TestAbortedException")) {
      recorder.skipped(name);
    } else {
      recorder.failed(name, thrown);
    }
    return true;
  }

  private Optional<PlainClass> inspect(String name) {
    try {
      Class<?> testClass = Class.forName(name, false, loader);
      PlainClass plain = new PlainClass(testClass.getDeclaredConstructor());
      Set<String> overridden = new HashSet<>();
      for (Class<?> type = testClass; type != Object.class; type = type.getSuperclass()) {
        if (!plain.add(type, overridden)) {
          return Optional.empty();
        }
      }
      return Optional.of(plain);
    } catch (ReflectiveOperationException | LinkageError | RuntimeException unusual) {
      return Optional.empty();
    }
  }

  /** The names of JUnit's annotations without their package, and of any others in full. */
  private static List<String> annotations(AnnotatedElement element) {
    List<String> names = new ArrayList<>();
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      names.add(annotation.annotationType().getName().replace(API, ""));
    }
    names.remove("java.lang.Deprecated");
    return names;
  }

  private static final class PlainClass {
    final Map<String, Method> tests = new HashMap<>();
    private final Constructor<?> constructor;

    /** For each kind of hook, its methods from the class itself upward. */
    private final Map<String, List<Method>> hooks = new HashMap<>();

    PlainClass(Constructor<?> constructor) {
      this.constructor = constructor;
      constructor.setAccessible(true);
      HOOKS.forEach(hook -> hooks.put(hook, new ArrayList<>()));
    }

    /** Takes in one class of the hierarchy, unless it has anything that JUnit alone understands. */
    boolean add(Class<?> type, Set<String> overridden) {
      boolean plain = type.getInterfaces().length == 0 && INERT.containsAll(annotations(type));
      for (Field field : type.getDeclaredFields()) {
        plain &= annotations(field).isEmpty();
      }
      Set<String> ownHooks = new HashSet<>();
      for (Method method : type.getDeclaredMethods()) {
        List<String> annotations = annotations(method);
        boolean callable = method.getParameterCount() == 0 && overridden.add(method.getName());
        if (!Collections.disjoint(annotations, HOOKS)) {
          // Two hooks of a kind in one class run in an order of JUnit's own.
          plain &= callable && annotations.size() == 1 && ownHooks.add(annotations.get(0));
          hooks.getOrDefault(annotations.get(0), new ArrayList<>()).add(method);
        } else if (callable && annotations.contains("Test") && INERT.containsAll(annotations)) {
          tests.put(method.getName(), method);
        }
      }
      return plain;
    }

    /** The first thing thrown, or null. */
    Throwable run(Method test) {
      Throwable thrown = before("BeforeAll", null);
      if (thrown == null) {
        try {
          Object instance = constructor.newInstance();
          thrown = before("BeforeEach", instance);
          thrown = after("AfterEach", instance, thrown == null ? call(test, instance) : thrown);
        } catch (ReflectiveOperationException | LinkageError failure) {
          thrown = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        }
      }
      return after("AfterAll", null, thrown);
    }

    private Throwable before(String hook, Object instance) {
      List<Method> methods = hooks.get(hook);
      Throwable thrown = null;
      for (int i = methods.size() - 1; i >= 0 && thrown == null; i--) {
        thrown = call(methods.get(i), instance);
      }
      return thrown;
    }

    private Throwable after(String hook, Object instance, Throwable earlier) {
      Throwable first = earlier;
      for (Method method : hooks.get(hook)) {
        Throwable thrown = call(method, instance);
        first = first == null ? thrown : first;
      }
      return first;
    }

    private static Throwable call(Method method, Object instance) {
      try {
        method.setAccessible(true);
        method.invoke(instance);
        return null;
      } catch (InvocationTargetException failure) {
        return failure.getCause();
      } catch (IllegalAccessException | LinkageError failure) {
        return failure;
      }
    }
  }
}
