package aprd.plugin;

import java.util.function.BiConsumer;

/** Keeps a fault in a plugin from failing the user's build. */
public final class Quietly {
  private Quietly() {}

  /** A step that may go wrong. */
  public interface Step {
    void run() throws Exception;
  }

  public static void run(BiConsumer<String, Throwable> log, Step step) {
    try {
      step.run();
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
    } catch (Exception | LinkageError fault) {
      log.accept("aprd: the plugin could not describe this build", fault);
    }
  }
}
