package aprd.worker;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The JVM-wide settings that a failed test may leave changed, and that no new loader resets. */
final class Globals {
  private final Locale locale = Locale.getDefault();
  private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
  private final TimeZone timeZone = TimeZone.getDefault();
  private final Properties properties = (Properties) System.getProperties().clone();

  void restore() {
    Locale.setDefault(locale);
    Locale.setDefault(Locale.Category.FORMAT, formatLocale);
    TimeZone.setDefault(timeZone);
    if (!properties.equals(System.getProperties())) {
      System.setProperties((Properties) properties.clone());
    }
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(new PrintStream(new Discarded()));
    System.setErr(new PrintStream(new Discarded()));
  }

  private static final class Discarded extends OutputStream {
    @Override
    public void write(int b) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {}
  }
}
