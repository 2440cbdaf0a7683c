package aprd.compiler;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** How a class has changed for the code that is compiled against it. */
final class ApiChange {
  private static final String WHOLE = "";
  private static final int UNSEEN = Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC;

  String name;

  /** Any user of the class may be concerned, whichever members it names. */
  boolean whole;

  /** The names of the members that were added, removed or changed. */
  final Set<String> members = new TreeSet<>();

  private ApiChange() {}

  /** Null if nothing has changed. {@code before} is null for a new class. */
  static ApiChange between(byte[] before, byte[] after) {
    ClassNode node = parse(after);
    if (node.outerClass != null) {
      // No other file can name a local or anonymous class.
      return null;
    }
    Map<String, Set<Object>> now = api(node);
    Map<String, Set<Object>> then = before == null ? Collections.emptyMap() : api(parse(before));
    ApiChange change = new ApiChange();
    change.name = node.name.replace('/', '.');
    change.members.addAll(now.keySet());
    change.members.addAll(then.keySet());
    change.members.removeIf(name -> now.containsKey(name) && now.get(name).equals(then.get(name)));
    change.whole = change.members.remove(WHOLE);
    return change.whole || !change.members.isEmpty() ? change : null;
  }

  private static ClassNode parse(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return node;
  }

  private static Map<String, Set<Object>> api(ClassNode node) {
    Map<String, Set<Object>> api = new HashMap<>();
    add(api, WHOLE, node.access, node.signature, node.superName, node.interfaces);
    add(api, WHOLE, "permits", node.permittedSubclasses);
    for (InnerClassNode inner : node.innerClasses) {
      if (inner.name.equals(node.name)) {
        add(api, WHOLE, inner.access);
      }
    }
    for (FieldNode field : node.fields) {
      if ((field.access & UNSEEN) == 0) {
        // A switch has to cover a new constant of an enum without having named it.
        String key = (field.access & Opcodes.ACC_ENUM) != 0 ? WHOLE : field.name;
        add(api, key, field.name, field.access, field.desc, field.signature, field.value);
      }
    }
    for (MethodNode method : node.methods) {
      if ((method.access & UNSEEN) == 0 && !method.name.equals("<clinit>")) {
        // A lambda, `Type::new` and a loop over an Iterable name no method.
        boolean unnamed =
            (method.access & Opcodes.ACC_ABSTRACT) != 0
                || Arrays.asList("<init>", "iterator", "close").contains(method.name);
        String key = unnamed ? WHOLE : method.name;
        add(api, key, method.name, method.access, method.desc, method.signature, method.exceptions);
      }
    }
    return api;
  }

  private static void add(Map<String, Set<Object>> api, String name, Object... facts) {
    api.computeIfAbsent(name, key -> new HashSet<>()).add(Arrays.asList(facts));
  }
}
