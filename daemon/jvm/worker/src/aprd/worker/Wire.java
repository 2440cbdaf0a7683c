package aprd.worker;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;

/** Lines of JSON. A marker sets ours apart from whatever else the JVM prints. */
public final class Wire {
  private static final String MARKER = "\u0001aprd\t";
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final Object GSON;
  private static final Method TO_JSON;
  private static final Method FROM_JSON;

  static {
    // Gson has a class loader of its own, since the project may use another version or none.
    try {
      URL[] jar = {new File(System.getProperty("aprd.gson")).toURI().toURL()};
      Class<?> gson = new URLClassLoader(jar, null).loadClass("com.google.gson.Gson");
      GSON = gson.getConstructor().newInstance();
      TO_JSON = gson.getMethod("toJson", Object.class);
      FROM_JSON = gson.getMethod("fromJson", String.class, Class.class);
    } catch (IOException | ReflectiveOperationException missing) {
      throw new IllegalStateException("cannot load Gson", missing);
    }
  }

  private Wire() {}

  public static void send(String kind, Object content) {
    send(Collections.singletonMap(kind, content));
  }

  public static synchronized void send(Object reply) {
    try {
      OUT.write((MARKER + call(TO_JSON, reply) + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException nobodyListens) {
      Runtime.getRuntime().halt(0);
    }
  }

  static <T> T parse(String line, Class<T> type) {
    return type.cast(call(FROM_JSON, line, type));
  }

  private static Object call(Method method, Object... arguments) {
    try {
      return method.invoke(GSON, arguments);
    } catch (IllegalAccessException | InvocationTargetException failure) {
      throw new IllegalStateException("Gson failed", failure);
    }
  }
}
