package aprd.plugin;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes JSON. A library would land on the user's build class path. */
public final class Json {
  private Json() {}

  /** An object from alternating names and values. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  /** Files become absolute paths, and members that are null are left out. */
  public static String write(Object value) {
    if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    List<String> parts = new ArrayList<>();
    if (value instanceof Map) {
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        if (member.getValue() != null) {
          parts.add(quote(member.getKey().toString()) + ":" + write(member.getValue()));
        }
      }
      return "{" + String.join(",", parts) + "}";
    }
    if (value instanceof Iterable) {
      for (Object item : (Iterable<?>) value) {
        if (item != null) {
          parts.add(write(item));
        }
      }
      return "[" + String.join(",", parts) + "]";
    }
    return quote(value instanceof File ? normal((File) value).getPath() : value.toString());
  }

  /** The file as it is written: absolute, and without dots. */
  public static File normal(File file) {
    return file.toPath().toAbsolutePath().normalize().toFile();
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c < ' ') {
        quoted.append(String.format("\\u%04x", (int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
