package aprd.plugin.maven;

import aprd.plugin.Request;
import java.io.File;
import java.util.Map;
import java.util.Properties;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.eventspy.AbstractEventSpy;

/**
 * Gives aprd's own builds their {@code -D} properties from the request, which keeps the values out
 * of the process list. A spy starts before Maven has read its settings.
 */
@Named("aprd")
@Singleton
public final class RequestedProperties extends AbstractEventSpy {
  @Override
  public void init(Context context) {
    Map<String, Object> data = context.getData();
    Request request = Request.forBuildAt(new File(data.get("workingDirectory").toString()));
    if (request != null) {
      Map<String, String> properties = request.map("property");
      ((Properties) data.get("userProperties")).putAll(properties);
      ((Properties) data.get("systemProperties")).putAll(properties);
      System.getProperties().putAll(properties);
    }
  }
}
