package aprd.worker;

import aprd.calls.Computed;
import aprd.runtime.Lines;
import aprd.runtime.Probe;
import aprd.runtime.Switch;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;

/** Runs the project's tests on request. It is disposable, and ends when its input does. */
public final class Worker {
  private static final long WATCH_MILLIS = 20;
  private static final long GRACE_MILLIS = 1500;
  private static final long SHORT_MILLIS = 2000;
  private static final long SHORTEST_MILLIS = 50;

  private final List<Framework> frameworks = new ArrayList<>();
  private final Filters filters = new Filters();
  private final Globals globals = new Globals();
  private ProjectLoader.Load load;
  private ProjectLoader loader;
  private PlainTests plainTests;

  /** Exactly one of its fields is set. */
  private static final class Request {
    Filter filter;
    ProjectLoader.Load load;
    Run run;
  }

  private static final class Filter {
    String kind;
    String value;
  }

  private Worker() {}

  /** The arguments name the classes of the frameworks to use, in order of preference. */
  public static void main(String[] arguments) throws Exception {
    Worker worker = new Worker();
    for (String framework : arguments) {
      worker.frameworks.add(
          Class.forName(framework).asSubclass(Framework.class).getConstructor().newInstance());
    }
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    new Thread(() -> readUntilClosed(requests), "aprd-input").start();
    try {
      Wire.send("done");
      while (true) {
        worker.serve(Wire.parse(requests.take(), Request.class));
        Wire.send("done");
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** On a thread of its own, so that even a hung worker goes when the daemon does. */
  private static void readUntilClosed(BlockingQueue<String> requests) {
    try (BufferedReader input =
        new BufferedReader(
            new InputStreamReader(
                new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8))) {
      for (String line; (line = input.readLine()) != null; ) {
        requests.add(line);
      }
    } catch (IOException closed) {
      // The same as the end of the input.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void serve(Request request) throws Exception {
    if (request.filter != null) {
      filters.add(request.filter.kind, request.filter.value);
    } else if (request.load != null) {
      load = request.load;
      Lines.counts = new int[Math.max(Lines.counts.length, load.lineCount)];
      reload();
    } else {
      run(request.run);
    }
  }

  private void reload() throws IOException {
    if (loader != null) {
      loader.close();
    }
    loader = new ProjectLoader(load);
    plainTests = new PlainTests(loader);
    Lines.initialiserStopped = false;
  }

  private void run(Run run) throws Exception {
    globals.restore();
    Switch.set(run.variants);
    Probe.follow(run.probe);
    if (run.footprint) {
      Footprint.start();
    }
    Recorder recorder = new Recorder(run, loader);
    // A new thread starts with no thread-locals; its name is the one that builds give tests.
    Thread thread = new Thread(() -> execute(run, recorder), "main");
    thread.setContextClassLoader(loader);
    thread.start();
    long started = System.nanoTime();
    for (thread.join(WATCH_MILLIS); thread.isAlive(); thread.join(WATCH_MILLIS)) {
      long limit = run.timeoutMillis;
      if (run.impatient && recorder.exhausted() > 0) {
        limit = Math.min(limit, Math.max(SHORT_MILLIS / recorder.exhausted(), SHORTEST_MILLIS));
      }
      long overdue = (System.nanoTime() - recorder.since()) / 1_000_000 - limit;
      if (overdue > GRACE_MILLIS) {
        Wire.send("stuck");
        Runtime.getRuntime().halt(1);
      } else if (overdue > 0) {
        Lines.expired = true;
        thread.interrupt();
      } else if ((System.nanoTime() - started) / 1_000_000 > run.allowanceMillis) {
        recorder.stopTheRest();
      }
    }
    if (run.namesBypassed) {
      Wire.send("bypassed", loader.bypassed());
    }
    if (run.computed) {
      Wire.send("computed", Computed.take());
    }
    if (run.footprint) {
      Wire.send("footprint", new Footprint(loader));
    }
    if (recorder.spoiledTheClasses() || Lines.initialiserStopped) {
      reload();
    }
  }

  private void execute(Run run, Recorder recorder) {
    filters.narrow(run.only, run.except);
    if (run.replay != null) {
      run.replay.run(
          id -> runTests(Collections.singletonList(id), run, recorder), loader, recorder);
      return;
    }
    for (String name : run.classes) {
      try {
        Class<?> testClass = Class.forName(name, false, loader);
        for (Framework framework : frameworks) {
          if (framework.runClass(testClass, filters, recorder)) {
            break;
          }
        }
      } catch (Throwable thrown) {
        recorder.failed(new TestName("", name, "", ""), thrown);
      }
    }
    runTests(run.tests, run, recorder);
  }

  private void runTests(List<String> tests, Run run, Recorder recorder) {
    List<String> left = new ArrayList<>(tests);
    left.removeIf(id -> !run.throughFramework && plainTests.run(id, recorder));
    for (Framework framework : frameworks) {
      List<String> ids = left.stream().filter(framework::owns).collect(Collectors.toList());
      try {
        if (!ids.isEmpty()) {
          framework.runTests(ids, filters, recorder);
        }
      } catch (Throwable thrown) {
        recorder.failed(new TestName("", "", "", ""), thrown);
      }
    }
  }
}
