package aprd.plugin;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The little JSON that the plugins need. A library would land on the user's build class path. */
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

  /** The number, string or list of strings that is called {@code name} in a flat object. */
  static List<String> member(String json, String name) {
    List<String> values = new ArrayList<>();
    Matcher start = Pattern.compile("[{,]\\s*\"" + name + "\"\\s*:\\s*(\\d*)").matcher(json);
    if (!start.find()) {
      return values;
    }
    if (!start.group(1).isEmpty()) {
      values.add(start.group(1));
      return values;
    }
    boolean list = json.startsWith("[", start.end());
    for (int i = start.end(); i < json.length() && json.charAt(i) != ']'; i++) {
      if (json.charAt(i) == '"') {
        StringBuilder value = new StringBuilder();
        i = unquote(json, i + 1, value);
        values.add(value.toString());
      }
      if (!list) {
        break;
      }
    }
    return values;
  }

  /** Returns the position of the closing quote. */
  private static int unquote(String json, int from, StringBuilder value) {
    int i = from;
    for (; json.charAt(i) != '"'; i++) {
      if (json.charAt(i) != '\\') {
        value.append(json.charAt(i));
      } else if (json.charAt(++i) == 'u') {
        value.append((char) Integer.parseInt(json.substring(i + 1, i + 5), 16));
        i += 4;
      } else {
        int control = "bfnrt".indexOf(json.charAt(i));
        value.append(control < 0 ? json.charAt(i) : "\b\f\n\r\t".charAt(control));
      }
    }
    return i;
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
