package aprd.debugger;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Starts a worker under the Java Debug Interface and drives its probe. It shares the worker's
 * confinement. Its port is on loopback, and closes once the worker has connected.
 */
public final class Debugger {
  private static final String PROBE = "aprd.runtime.Probe";

  /** Stands before the names of variables that must not reach this JVM. */
  private static final String FOR_THE_WORKER = "APRD_WORKER_";

  private Debugger() {}

  /** The arguments are the worker's command. The worker inherits the input and output. */
  public static void main(String[] command) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow(() -> new IOException("this JDK has no socket transport"));
    Map<String, Connector.Argument> settings = connector.defaultArguments();
    settings.get("localAddress").setValue("127.0.0.1");
    settings.get("port").setValue("0");
    settings.get("timeout").setValue("60000");
    String address = connector.startListening(settings);
    String port = address.substring(address.lastIndexOf(':') + 1);

    List<String> launch = new ArrayList<>(Arrays.asList(command));
    launch.add(1, "-agentlib:jdwp=transport=dt_socket,suspend=y,address=127.0.0.1:" + port);
    ProcessBuilder builder = new ProcessBuilder(launch).inheritIO();
    for (String name : System.getenv().keySet()) {
      if (name.startsWith(FOR_THE_WORKER)) {
        builder.environment().put(name.substring(FOR_THE_WORKER.length()), System.getenv(name));
        builder.environment().remove(name);
      }
    }
    Process worker = builder.start();
    new Thread(() -> endWith(worker)).start();
    try {
      VirtualMachine machine = connector.accept(settings);
      connector.stopListening(settings);
      serve(machine);
    } catch (VMDisconnectedException workerEnded) {
      worker.waitFor();
    } finally {
      worker.destroyForcibly();
    }
  }

  private static void endWith(Process worker) {
    try {
      Runtime.getRuntime().halt(worker.waitFor());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static void serve(VirtualMachine machine) throws InterruptedException {
    ClassPrepareRequest prepared = machine.eventRequestManager().createClassPrepareRequest();
    prepared.addClassFilter(PROBE);
    prepared.enable();
    while (true) {
      EventSet events = machine.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent) {
          prepared.disable();
          setBreakpoint(machine, ((ClassPrepareEvent) event).referenceType());
        } else if (event instanceof BreakpointEvent) {
          BreakpointEvent stop = (BreakpointEvent) event;
          Hit.evaluate(stop.thread(), (ClassType) stop.location().declaringType());
        }
      }
      events.resume();
    }
  }

  private static void setBreakpoint(VirtualMachine machine, ReferenceType probe) {
    BreakpointRequest breakpoint =
        machine
            .eventRequestManager()
            .createBreakpointRequest(probe.methodsByName("breakpoint").get(0).location());
    // The worker's watchdog must keep running.
    breakpoint.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
    breakpoint.enable();
  }
}
