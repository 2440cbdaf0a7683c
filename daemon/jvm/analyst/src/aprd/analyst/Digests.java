package aprd.analyst;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Names each method by its code, so that coverage outlives an edit elsewhere in its file. */
final class Digests {
  private Digests() {}

  static final class Method {
    long digest;
    final List<Integer> slots = new ArrayList<>();
  }

  static List<Method> of(ClassNode node, IntUnaryOperator slots) {
    // A new override or static initialiser changes what a test runs without changing what it ran.
    StringBuilder shape = new StringBuilder(node.name + node.superName + node.interfaces);
    for (MethodNode method : node.methods) {
      if (method.name.equals("<clinit>")) {
        shape.append(digest("", method, slots).digest);
      } else if ((method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) == 0) {
        shape.append(method.name).append(method.desc);
      }
    }
    String owner = Integer.toHexString(shape.toString().hashCode()) + node.name;
    List<Method> methods = new ArrayList<>();
    node.methods.forEach(method -> methods.add(digest(owner, method, slots)));
    return methods;
  }

  /** Writes the method into a class of its own, where no other code numbers its constants. */
  private static Method digest(String owner, MethodNode code, IntUnaryOperator slots) {
    Method method = new Method();
    ClassWriter alone = new ClassWriter(0);
    alone.visit(Opcodes.V1_8, 0, owner, null, null, null);
    code.instructions.resetLabels();
    code.accept(
        new MethodVisitor(
            Opcodes.ASM9, alone.visitMethod(code.access, code.name, code.desc, null, null)) {
          @Override
          public void visitLineNumber(int line, Label start) {
            method.slots.add(slots.applyAsInt(line));
            super.visitLineNumber(1, start);
          }
        });
    code.instructions.resetLabels();
    method.digest = UUID.nameUUIDFromBytes(alone.toByteArray()).getLeastSignificantBits();
    return method;
  }
}
