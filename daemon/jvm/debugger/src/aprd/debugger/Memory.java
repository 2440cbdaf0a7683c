package aprd.debugger;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.ClassLoaderReference;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.Field;
import com.sun.jdi.ObjectCollectedException;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The objects nearest to a site, read before and after a predicate to catch its side effects. */
final class Memory {
  private static final int MAX_OBJECTS = 80;
  private static final int MAX_ELEMENTS = 256;

  /** The JDK fills these on first use, which no caller can tell. */
  private static final List<String> JDK_CACHES =
      Arrays.asList("keySet", "values", "entrySet", "hash", "stringCache", "precision");

  private final Map<ObjectReference, List<String>> contents = new LinkedHashMap<>();

  Memory(ReferenceType owner, ObjectReference self, Collection<Value> locals) {
    Deque<ObjectReference> pending = new ArrayDeque<>();
    enqueue(Collections.singletonList(self), pending);
    enqueue(locals, pending);
    List<Field> statics =
        owner.fields().stream().filter(Field::isStatic).collect(Collectors.toList());
    enqueue(owner.getValues(statics).values(), pending);
    while (!pending.isEmpty() && contents.size() < MAX_OBJECTS) {
      ObjectReference object = pending.remove();
      if (!contents.containsKey(object)) {
        List<Value> values = read(object);
        contents.put(object, identities(values));
        enqueue(values, pending);
      }
    }
  }

  /** Whether anything differs from the last reading. */
  boolean changed() {
    boolean changed = false;
    for (Map.Entry<ObjectReference, List<String>> entry : contents.entrySet()) {
      List<String> now = identities(read(entry.getKey()));
      changed |= !now.equals(entry.setValue(now));
    }
    return changed;
  }

  private static void enqueue(Collection<? extends Value> values, Deque<ObjectReference> pending) {
    for (Value value : values) {
      boolean opaque =
          value instanceof StringReference
              || value instanceof ClassObjectReference
              || value instanceof ClassLoaderReference
              || value instanceof ThreadReference;
      if (value instanceof ObjectReference && !opaque) {
        pending.add((ObjectReference) value);
      }
    }
  }

  private static List<Value> read(ObjectReference object) {
    try {
      if (object instanceof ArrayReference) {
        ArrayReference array = (ArrayReference) object;
        int length = Math.min(array.length(), MAX_ELEMENTS);
        return length == 0 ? Collections.emptyList() : array.getValues(0, length);
      }
      List<Field> fields = new ArrayList<>(object.referenceType().allFields());
      fields.removeIf(field -> field.isStatic() || isJdkCache(field));
      Map<Field, Value> values = object.getValues(fields);
      return fields.stream().map(values::get).collect(Collectors.toList());
    } catch (ObjectCollectedException gone) {
      return Collections.emptyList();
    }
  }

  private static boolean isJdkCache(Field field) {
    return JDK_CACHES.contains(field.name()) && field.declaringType().name().startsWith("java.");
  }

  /** As text, because a mirror of NaN does not equal itself. */
  private static List<String> identities(List<Value> values) {
    List<String> identities = new ArrayList<>();
    for (Value value : values) {
      identities.add(
          value instanceof ObjectReference
              ? "@" + ((ObjectReference) value).uniqueID()
              : String.valueOf(value));
    }
    return identities;
  }
}
