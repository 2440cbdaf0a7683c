package aprd.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Hands a run to the daemon, and never keeps the build waiting for long. */
final class Daemon {
  private static final int ANSWER_SECONDS = 3;
  private static final int START_SECONDS = 8;
  private static final List<String> SLOW =
      Collections.singletonList("aprd: the daemon has not answered yet; see `aprd status`.");
  private static final File NOWHERE = new File("/dev/null");

  private final Installation installation;
  private final int waitSeconds;

  /** After a failure, the build waits up to {@code waitSeconds} for the repair. */
  Daemon(Installation installation, int waitSeconds) {
    this.installation = installation;
    this.waitSeconds = waitSeconds;
  }

  /** Returns what the user should be told. */
  List<String> report(byte[] run, boolean failed) throws IOException, InterruptedException {
    if (failed && waitSeconds > 0) {
      return start(run, true);
    }
    FutureTask<List<String>> answer = new FutureTask<>(() -> post(run));
    // A socket has no time limit for writing, so the limit is kept from outside.
    Thread sender = new Thread(answer, "aprd");
    sender.setDaemon(true);
    sender.start();
    try {
      return answer.get(ANSWER_SECONDS, SECONDS);
    } catch (ExecutionException notRunning) {
      return start(run, failed);
    } catch (TimeoutException stuck) {
      start(run, false);
      return failed ? SLOW : Collections.emptyList();
    }
  }

  private List<String> post(byte[] run) throws IOException {
    Properties address = new Properties();
    try (InputStream file =
        new FileInputStream(new File(installation.home(), "daemon.properties"))) {
      address.load(file);
    }
    // A dead daemon's port may be someone else's by now, and a run holds the environment.
    // Where there is no /proc to tell by, `aprd notify` asks the daemon's lock.
    if (!new File("/proc", address.getProperty("pid")).exists()) {
      throw new IOException("the daemon may have ended");
    }
    int port = Integer.parseInt(address.getProperty("port"));
    URI runs = URI.create("http://127.0.0.1:" + port + "/api/runs");
    HttpURLConnection request = (HttpURLConnection) runs.toURL().openConnection(Proxy.NO_PROXY);
    try {
      request.setConnectTimeout(ANSWER_SECONDS * 1000);
      request.setReadTimeout(2 * ANSWER_SECONDS * 1000);
      request.setInstanceFollowRedirects(false);
      request.setDoOutput(true);
      request.setFixedLengthStreamingMode(run.length);
      request.setRequestProperty("Content-Type", "application/json");
      request.setRequestProperty("Accept", "text/plain");
      request.setRequestProperty("Authorization", "Bearer " + address.getProperty("secret"));
      try (OutputStream body = request.getOutputStream()) {
        body.write(run);
      }
      try (BufferedReader answer =
          new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))) {
        return answer.lines().collect(Collectors.toList());
      }
    } finally {
      request.disconnect();
    }
  }

  private List<String> start(byte[] run, boolean wait) throws IOException, InterruptedException {
    Path home = installation.home().toPath().toAbsolutePath();
    if (!Files.isDirectory(home)) {
      Files.createDirectories(
          home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    // Temporary files are readable by their owner only.
    Path file = Files.write(Files.createTempFile(home, "run-", ".json"), run);
    Path output = Files.createTempFile(home, "notify-", ".txt");
    ProcessBuilder notify = new ProcessBuilder(installation.binary(), "notify", file.toString());
    if (wait && waitSeconds > 0) {
      notify.command().add("--wait=" + waitSeconds);
    }
    notify.environment().put("APRD_HOME", home.toString());
    if (installation.cache() != null) {
      notify.environment().put("APRD_CACHE", installation.cache());
    }
    notify.directory(home.toFile()).redirectInput(NOWHERE);
    notify.redirectErrorStream(true).redirectOutput(output.toFile());
    try {
      Process process = notify.start();
      if (!wait) {
        return Collections.emptyList();
      }
      if (!process.waitFor(START_SECONDS + waitSeconds, SECONDS)) {
        return SLOW;
      }
      return Arrays.asList(new String(Files.readAllBytes(output), UTF_8).split("\n"));
    } catch (IOException missing) {
      Files.deleteIfExists(file);
      return Collections.singletonList(
          wait ? "aprd: the aprd program was not found; install it and run `aprd init`." : "");
    } finally {
      Files.deleteIfExists(output);
    }
  }
}
