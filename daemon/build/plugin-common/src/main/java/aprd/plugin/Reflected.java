package aprd.plugin;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads an object whose class differs between versions. What it lacks reads as absent. */
public final class Reflected {
  private final Object target;

  public Reflected(Object target) {
    this.target = target;
  }

  public Object value() {
    return target;
  }

  public Reflected field(String name) {
    try {
      return new Reflected(find(name).get(target));
    } catch (ReflectiveOperationException absent) {
      return new Reflected(null);
    }
  }

  public void set(String name, Object value) {
    try {
      find(name).set(target, value);
    } catch (ReflectiveOperationException absent) {
      // A version without the setting does not have the behaviour that it controls either.
    }
  }

  /** Calls a method that has no parameters, or takes any number of arguments. */
  public Reflected call(String name) {
    for (Class<?> type : types()) {
      try {
        Method method = callableWithNothing(type, name);
        method.setAccessible(true);
        if (!method.isVarArgs()) {
          return new Reflected(method.invoke(target));
        }
        Object none = Array.newInstance(method.getParameterTypes()[0].getComponentType(), 0);
        return new Reflected(method.invoke(target, none));
      } catch (NoSuchMethodException inherited) {
        continue;
      } catch (ReflectiveOperationException failed) {
        break;
      }
    }
    return new Reflected(null);
  }

  private static Method callableWithNothing(Class<?> type, String name)
      throws NoSuchMethodException {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.isVarArgs() && method.getParameterCount() == 1) {
        return method;
      }
    }
    return type.getDeclaredMethod(name);
  }

  public boolean isTrue() {
    return Boolean.TRUE.equals(target);
  }

  /** Null when absent or blank. */
  public String text() {
    return target == null || target.toString().trim().isEmpty() ? null : target.toString().trim();
  }

  /** The items of a collection or an array. */
  public List<String> texts() {
    Object items = target instanceof Object[] ? Arrays.asList((Object[]) target) : target;
    List<String> texts = new ArrayList<>();
    if (items instanceof Collection) {
      for (Object item : (Collection<?>) items) {
        if (item != null) {
          texts.add(item.toString());
        }
      }
    }
    return texts;
  }

  public Map<?, ?> map() {
    return target instanceof Map ? (Map<?, ?>) target : Collections.emptyMap();
  }

  private Field find(String name) throws NoSuchFieldException {
    for (Class<?> type : types()) {
      try {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
      } catch (NoSuchFieldException inherited) {
        continue;
      }
    }
    throw new NoSuchFieldException(name);
  }

  private List<Class<?>> types() {
    List<Class<?>> types = new ArrayList<>();
    Class<?> type = target == null ? null : target.getClass();
    for (; type != null; type = type.getSuperclass()) {
      types.add(type);
    }
    return types;
  }
}
