package aprd.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Collects the descriptions of one build's modules and test tasks, and sends them off. */
public final class Run {
  private final long startedAt = System.currentTimeMillis();
  private final Map<Object, Map<String, Object>> modules = new LinkedHashMap<>();
  private final Map<Object, Map<String, Object>> tasks = new LinkedHashMap<>();
  private final Set<String> notRun = new TreeSet<>();

  /** Descriptions of the same module add up. */
  public synchronized void addModule(Map<String, Object> module) {
    modules.computeIfAbsent(module.get("name"), name -> new LinkedHashMap<>()).putAll(module);
  }

  public synchronized void addTask(Map<String, Object> task) {
    tasks.put(task.get("name"), task);
  }

  /** Names a test task that has tests. Unless it is added too, it counts as not run. */
  public synchronized void expectTask(String name) {
    notRun.add(name);
  }

  public synchronized boolean hasTask(Object name) {
    return tasks.containsKey(name);
  }

  public synchronized boolean hasTasks() {
    return !tasks.isEmpty();
  }

  /** Answers aprd's request, or else tells the daemon and prints what it says. */
  public synchronized void finish(
      Map<String, Object> invocation, boolean failed, Consumer<String> console)
      throws IOException, InterruptedException {
    Map<String, Object> run = Json.object("version", 1, "invocation", invocation);
    run.put("started_at_ms", startedAt);
    run.put("finished_at_ms", System.currentTimeMillis());
    run.put("modules", reachableModules());
    run.put("tasks", tasks.values());
    notRun.removeAll(tasks.keySet());
    run.put("tasks_not_run", notRun);

    File directory = (File) invocation.get("directory");
    Request request = Request.forBuildAt(directory);
    Installation installation = new Installation();
    if (request != null) {
      request.answer(run);
    } else if (hasTasks() && installation.covers(directory)) {
      invocation.put("environment", System.getenv());
      byte[] json = Json.write(run).getBytes(StandardCharsets.UTF_8);
      for (String message :
          new Daemon(installation, waitSeconds(invocation)).report(json, failed)) {
        if (!message.isEmpty()) {
          // Messages quote test names, which must not steer the terminal.
          console.accept(message.replaceAll("[\\p{Cc}&&[^\\n\\t]]", " "));
        }
      }
    }
  }

  private static int waitSeconds(Map<String, Object> invocation) {
    Object setting = System.getenv("APRD_WAIT");
    for (String kind : new String[] {"system_properties", "project_properties"}) {
      Object property = new Reflected(invocation.get(kind)).map().get("aprd.wait");
      setting = property == null ? setting : property;
    }
    String seconds = String.valueOf(setting).trim();
    return seconds.matches("\\d{1,6}") ? Integer.parseInt(seconds) : 0;
  }

  private List<Map<String, Object>> reachableModules() {
    Set<Object> reached = new HashSet<>();
    for (Map<String, Object> task : tasks.values()) {
      reached.add(task.get("module"));
      reached.addAll(files(task.get("class_path")));
    }
    List<Map<String, Object>> reachable = new ArrayList<>();
    for (Map<String, Object> module : modules.values()) {
      List<Object> handles =
          new ArrayList<>(files(module.getOrDefault("output_dirs", Collections.emptyList())));
      handles.add(module.get("name"));
      if (module.get("archive") != null) {
        handles.add(Json.normal((File) module.get("archive")));
      }
      if (handles.stream().anyMatch(reached::contains)) {
        reachable.add(module);
      }
    }
    return reachable;
  }

  private static List<File> files(Object collection) {
    List<File> files = new ArrayList<>();
    for (Object file : (Collection<?>) collection) {
      files.add(Json.normal((File) file));
    }
    return files;
  }
}
