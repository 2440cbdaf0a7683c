package aprd.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassReader;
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
    final List<Integer> lineIds = new ArrayList<>();
  }

  static List<Method> of(ClassNode node, IntUnaryOperator lineIds) {
    // A new override or static initialiser changes what a test runs without changing what it ran.
    StringBuilder shape = new StringBuilder(node.name + node.superName + node.interfaces);
    for (MethodNode method : node.methods) {
      if (method.name.equals("<clinit>")) {
        shape.append(digest("", method, lineIds).digest);
      } else if ((method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) == 0) {
        shape.append(method.name).append(method.desc);
      }
    }
    String owner = Integer.toHexString(shape.toString().hashCode()) + node.name;
    List<Method> methods = new ArrayList<>();
    node.methods.forEach(method -> methods.add(digest(owner, method, lineIds)));
    return methods;
  }

  /** Of all but the code: members, constants and annotations, which reflection can see. */
  static long outline(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    node.methods.removeIf(method -> (method.access & Opcodes.ACC_SYNTHETIC) != 0);
    node.innerClasses.removeIf(inner -> !inner.name.equals(node.name));
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return UUID.nameUUIDFromBytes(writer.toByteArray()).getLeastSignificantBits();
  }

  /** Writes the method into a class of its own, where no other code numbers its constants. */
  private static Method digest(String owner, MethodNode code, IntUnaryOperator lineIds) {
    Method method = new Method();
    ClassWriter alone = new ClassWriter(0);
    alone.visit(Opcodes.V1_8, 0, owner, null, null, null);
    code.instructions.resetLabels();
    code.accept(
        new MethodVisitor(
            Opcodes.ASM9, alone.visitMethod(code.access, code.name, code.desc, null, null)) {
          @Override
          public void visitLineNumber(int line, Label start) {
            method.lineIds.add(lineIds.applyAsInt(line));
            super.visitLineNumber(1, start);
          }
        });
    code.instructions.resetLabels();
    method.digest = UUID.nameUUIDFromBytes(alone.toByteArray()).getLeastSignificantBits();
    return method;
  }
}
