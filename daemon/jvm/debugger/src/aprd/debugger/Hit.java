package aprd.debugger;

import aprd.worker.Wire;
import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.BooleanValue;
import com.sun.jdi.ClassNotLoadedException;
import com.sun.jdi.ClassType;
import com.sun.jdi.Field;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.InterfaceType;
import com.sun.jdi.InvalidTypeException;
import com.sun.jdi.InvocationException;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectCollectedException;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One stop at a site: reads its frame and calls the compiled predicates on those values. */
final class Hit {
  /** Above the site are {@code Probe.pause} and {@code Probe.breakpoint}. */
  private static final int SITE_FRAME = 2;

  /** Side effects are looked for at this many hits of a test. */
  private static final int CHECKED_HITS = 3;

  private final ThreadReference thread;
  private final ClassType probe;
  private final ReferenceType owner;
  private final ObjectReference self;
  private final Method predicates;
  private final Map<String, Value> locals = new LinkedHashMap<>();

  private Hit(ThreadReference thread, ClassType probe)
      throws IncompatibleThreadStateException, AbsentInformationException {
    this.thread = thread;
    this.probe = probe;
    StackFrame frame = thread.frame(SITE_FRAME);
    owner = frame.location().declaringType();
    self = frame.thisObject();
    predicates = owner.methodsByName("aprd$probe").get(0);
    for (LocalVariable parameter : predicates.arguments()) {
      LocalVariable local = frame.visibleVariableByName(parameter.name());
      if (local == null) {
        throw new AbsentInformationException(parameter.name());
      }
      locals.put(local.name(), frame.getValue(local));
    }
  }

  static void evaluate(ThreadReference thread, ClassType probe) {
    try {
      new Hit(thread, probe).evaluate();
    } catch (AbsentInformationException
        | ClassNotLoadedException
        | IncompatibleThreadStateException
        | InvalidTypeException
        | InvocationException
        | ObjectCollectedException
        | IllegalArgumentException unreadable) {
      // The inserted call takes this hit, as when javac has folded a local into a constant.
      Wire.send("declined", unreadable.toString());
    }
  }

  private void evaluate()
      throws ClassNotLoadedException,
          IncompatibleThreadStateException,
          InvalidTypeException,
          InvocationException {
    if (!flag("inspect")) {
      call();
      return;
    }
    int hit = number("hits");
    sendValues(hit);
    int maybeImpure = number("firstMaybeImpure");
    int end = number("to");
    if (hit >= CHECKED_HITS || maybeImpure == end) {
      call();
      return;
    }
    try {
      callRange(0, maybeImpure);
      Memory memory = new Memory(owner, self, locals.values());
      int step = flag("singly") ? 1 : end - maybeImpure;
      for (int predicate = maybeImpure; predicate < end; predicate += step) {
        callRange(predicate, predicate + step);
        if (memory.changed()) {
          Wire.send("impure", predicate);
        }
      }

    } finally {
      setRange(0, end);
    }
  }

  private void sendValues(int hit) {
    Map<String, Value> shown = new LinkedHashMap<>(locals);
    for (Field field : owner.fields()) {
      if (self != null && !field.isStatic() && !field.isSynthetic()) {
        shown.putIfAbsent(field.name(), self.getValue(field));
      }
    }
    List<List<String>> values = new ArrayList<>();
    shown.forEach((name, value) -> values.add(Arrays.asList(name, Descriptions.of(value))));
    Wire.send("values", Arrays.asList(hit, values));
  }

  private void callRange(int from, int to)
      throws ClassNotLoadedException,
          IncompatibleThreadStateException,
          InvalidTypeException,
          InvocationException {
    setRange(from, to);
    call();
  }

  private void call()
      throws ClassNotLoadedException,
          IncompatibleThreadStateException,
          InvalidTypeException,
          InvocationException {
    List<Value> arguments = new ArrayList<>(locals.values());
    int alone = ObjectReference.INVOKE_SINGLE_THREADED;
    if (!predicates.isStatic()) {
      self.invokeMethod(thread, predicates, arguments, alone);
    } else if (owner instanceof InterfaceType) {
      ((InterfaceType) owner).invokeMethod(thread, predicates, arguments, alone);
    } else {
      ((ClassType) owner).invokeMethod(thread, predicates, arguments, alone);
    }
  }

  private void setRange(int from, int to) throws ClassNotLoadedException, InvalidTypeException {
    probe.setValue(probe.fieldByName("from"), probe.virtualMachine().mirrorOf(from));
    probe.setValue(probe.fieldByName("to"), probe.virtualMachine().mirrorOf(to));
  }

  private boolean flag(String field) {
    return ((BooleanValue) probe.getValue(probe.fieldByName(field))).value();
  }

  private int number(String field) {
    return ((IntegerValue) probe.getValue(probe.fieldByName(field))).value();
  }
}
