package aprd.worker;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Lines of tab-separated fields. A marker sets ours apart from whatever else the JVM prints. */
public final class Wire {
  private static final String MARKER = "\u0001aprd";
  private static final String PLAIN = "\\\t\n\r";
  private static final String ESCAPED = "\\tnr";
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private Wire() {}

  public static synchronized void send(Object... fields) {
    StringBuilder line = new StringBuilder(MARKER);
    for (Object field : fields) {
      line.append('\t');
      String text = String.valueOf(field);
      for (int i = 0; i < text.length(); i++) {
        int special = PLAIN.indexOf(text.charAt(i));
        if (special < 0) {
          line.append(text.charAt(i));
        } else {
          line.append('\\').append(ESCAPED.charAt(special));
        }
      }
    }
    try {
      OUT.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException nobodyListens) {
      Runtime.getRuntime().halt(0);
    }
  }

  static List<String> parse(String line) {
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\t') {
        fields.add(field.toString());
        field.setLength(0);
      } else {
        field.append(c == '\\' ? PLAIN.charAt(ESCAPED.indexOf(line.charAt(++i))) : c);
      }
    }
    fields.add(field.toString());
    return fields;
  }
}
