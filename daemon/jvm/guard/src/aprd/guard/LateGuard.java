package aprd.guard;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Guards a tool's JVM once it loads a class of the project, which most never do. It has a thread of
 * its own, since the JVM calls no transformer from within one.
 */
final class LateGuard implements Runnable {
  private static final long LOOK_INTERVAL_MS = 200;

  private final Instrumentation instrumentation;
  private final File folder;

  /** Tools wait for the threads in the group that they run the project in. */
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();

  private final AtomicBoolean hasStarted = new AtomicBoolean();
  private final Semaphore installed = new Semaphore(0);

  LateGuard(Instrumentation instrumentation, File folder) {
    this.instrumentation = instrumentation;
    this.folder = folder;
  }

  /** Returns when the hooks are in place. */
  void await() {
    if (hasStarted.compareAndSet(false, true)) {
      Thread thread = new Thread(group, this, "aprd-guard");
      thread.setDaemon(true);
      thread.start();
    }
    installed.acquireUninterruptibly();
    installed.release();
  }

  /** The JVM ends if it cannot be guarded, and with its build: Gradle would keep a compiler. */
  @Override
  public void run() {
    try {
      Agent.installHooks(instrumentation);
      installed.release();
      while (folder.isDirectory()) {
        Thread.sleep(LOOK_INTERVAL_MS);
      }
    } catch (Exception failed) {
      failed.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
