package aprd.plugin.maven;

import aprd.plugin.Quietly;
import aprd.plugin.Request;
import aprd.plugin.Run;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.project.MavenProject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the compiler and Surefire, and reports when the session ends. It is an extension and not
 * a goal, because no goal runs after a failing test.
 */
@Named("aprd")
@Singleton
public final class AprdExtension extends AbstractMavenLifecycleParticipant
    implements MojoExecutionListener {
  private static final Logger LOG = LoggerFactory.getLogger(AprdExtension.class);

  private final Map<String, MavenModule> modules = new ConcurrentHashMap<>();
  private final List<SurefireTask> tasks = new CopyOnWriteArrayList<>();
  private volatile Run run = new Run();
  private volatile File root;
  private volatile Request request;

  @Override
  public void afterProjectsRead(MavenSession session) {
    Quietly.run(
        LOG::debug,
        () -> {
          modules.clear();
          tasks.clear();
          run = new Run();
          root = MavenInvocation.root(session);
          request = Request.forBuildAt(root);
        });
  }

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) {
    Quietly.run(
        LOG::debug,
        () -> {
          module(event.getProject()).beforeGoal();
          if (is(event, "maven-surefire-plugin", "test") || isWantedFailsafe(event)) {
            SurefireTask task = new SurefireTask(event);
            if (request != null) {
              task.obey(request);
            }
            if (task.runs()) {
              task.describe(request);
              tasks.add(task);
            }
          }
        });
    // Not quietly: patched code must never run without its guard.
    Request own = Request.fromEnvironment();
    if (own != null
        && (is(event, "maven-surefire-plugin", "test")
            || is(event, "maven-failsafe-plugin", SurefireTask.INTEGRATION))) {
      new SurefireTask(event).addAgents(own);
    }
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
    Quietly.run(
        LOG::debug,
        () -> {
          MavenModule module = module(event.getProject());
          module.afterGoal(event.getExecution().getGoal());
          if (is(event, "maven-compiler-plugin", "compile")) {
            module.compiledBy(event.getMojo(), event.getExecution().getExecutionId());
          } else if (is(event, "maven-compiler-plugin", "testCompile")) {
            module.testsCompiledBy(event.getMojo());
          }
        });
  }

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}

  @Override
  public void afterSessionEnd(MavenSession session) {
    Quietly.run(LOG::debug, () -> report(session));
  }

  private void report(MavenSession session) throws Exception {
    boolean failed = false;
    for (SurefireTask task : tasks) {
      List<File> reports = task.freshReports();
      // A JVM that was ended over a hung test has written none.
      if (!reports.isEmpty() || hasHung()) {
        run.addTask(task.description());
        failed = failed || SurefireTask.anyFailed(reports);
      }
    }
    if (run.hasTasks() || request != null) {
      for (MavenProject project : session.getProjects()) {
        module(project).describe().forEach(run::addModule);
        for (String name : SurefireTask.namesIn(project)) {
          if (tasks.stream().noneMatch(task -> name.equals(task.description().get("name")))) {
            run.expectTask(name);
          }
        }
      }
      // Quiet builds show these too: they are what the user installed aprd for.
      run.finish(MavenInvocation.describe(session, root), failed, System.out::println);
    }
  }

  private boolean hasHung() {
    return request != null
        && request.list("hung-log").stream().anyMatch(log -> new File(log).length() > 0);
  }

  /** Integration tests may touch real services, so the user has to opt them in. */
  private boolean isWantedFailsafe(MojoExecutionEvent event) {
    String own = event.getProject().getProperties().getProperty("aprd.tasks", "");
    String optedIn = event.getSession().getUserProperties().getProperty("aprd.tasks", own);
    return is(event, "maven-failsafe-plugin", SurefireTask.INTEGRATION)
        && (request != null || optedIn.contains(SurefireTask.INTEGRATION));
  }

  private MavenModule module(MavenProject project) {
    return modules.computeIfAbsent(MavenModule.name(project), name -> new MavenModule(project));
  }

  private static boolean is(MojoExecutionEvent event, String plugin, String goal) {
    return plugin.equals(event.getExecution().getArtifactId())
        && goal.equals(event.getExecution().getGoal());
  }
}
