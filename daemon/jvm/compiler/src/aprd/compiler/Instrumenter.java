package aprd.compiler;

import java.util.HashSet;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts a call at the entry of every line, so a line that throws is covered. It adds no members. */
final class Instrumenter {
  private static final String LINES = "aprd/runtime/Lines";

  private Instrumenter() {}

  static ClassNode parse(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, 0);
    return node;
  }

  /** {@code lineIds} gives each production line its id; it is null for test code. */
  static byte[] instrument(ClassNode node, IntUnaryOperator lineIds) {
    for (MethodNode method : node.methods) {
      if (method.instructions.size() > 0 && !method.name.startsWith("aprd$")) {
        instrument(method, lineIds);
      }
    }
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return writer.toByteArray();
  }

  private static void instrument(MethodNode method, IntUnaryOperator lineIds) {
    InsnList code = method.instructions;
    Set<LabelNode> passed = new HashSet<>();
    int line = -1;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof LabelNode) {
        passed.add((LabelNode) instruction);
      } else if (instruction instanceof LineNumberNode) {
        line = ((LineNumberNode) instruction).line;
      } else if (instruction.getOpcode() >= 0 && line >= 0) {
        InsnList call = lineIds == null ? step() : hit(lineIds.applyAsInt(line));
        // Frames name an uninitialised object by the offset of its NEW, which must not move.
        if (instruction.getOpcode() == Opcodes.NEW) {
          code.insert(instruction, call);
        } else {
          code.insertBefore(instruction, call);
        }
        line = -1;
      } else if (instruction instanceof JumpInsnNode
          && passed.contains(((JumpInsnNode) instruction).label)) {
        // A loop within one line must count against the budget too.
        code.insertBefore(instruction, lineIds == null ? step() : hit(0));
      }
    }
    method.maxStack++;
  }

  private static InsnList hit(int lineId) {
    InsnList call = new InsnList();
    call.add(new LdcInsnNode(lineId));
    call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, LINES, "hit", "(I)V", false));
    return call;
  }

  private static InsnList step() {
    InsnList call = new InsnList();
    call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, LINES, "step", "()V", false));
    return call;
  }
}
