package aprd.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Has classes report each value that they return or store in a local variable. */
final class ValueTracer {
  /** In the order of the instructions that return or store them. */
  private static final String[] KINDS = {"I", "J", "F", "D", "Ljava/lang/Object;"};

  private ValueTracer() {}

  static void rewriteAll(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : (Iterable<Path>) files::iterator) {
        if (file.toString().endsWith(".class")) {
          ClassNode node = Instrumenter.parse(Files.readAllBytes(file));
          node.methods.forEach(method -> rewrite(node, method));
          ClassWriter writer = new ClassWriter(0);
          node.accept(writer);
          Files.write(file, writer.toByteArray());
        }
      }
    }
  }

  private static void rewrite(ClassNode owner, MethodNode method) {
    String source = owner.name.substring(0, owner.name.lastIndexOf('/') + 1) + owner.sourceFile;
    String result = Type.getReturnType(method.desc).getDescriptor();
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int opcode = instruction.getOpcode();
      boolean returns = opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN;
      if (instruction instanceof LineNumberNode) {
        line = ((LineNumberNode) instruction).line;
      } else if (returns || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE)) {
        String kind = KINDS[opcode - (returns ? Opcodes.IRETURN : Opcodes.ISTORE)];
        // A lambda's name is its number, which an edit changes.
        boolean isNamed = returns && !method.name.startsWith("lambda$");
        InsnList report = new InsnList();
        report.add(new InsnNode("JD".contains(kind) ? Opcodes.DUP2 : Opcodes.DUP));
        report.add(new LdcInsnNode(source));
        report.add(new LdcInsnNode(line));
        report.add(new LdcInsnNode(isNamed ? owner.name + "." + method.name : ""));
        String taken = returns && result.equals("Z") ? result : kind;
        String signature = "(" + taken + "Ljava/lang/String;ILjava/lang/String;)V";
        report.add(
            new MethodInsnNode(
                Opcodes.INVOKESTATIC, "aprd/calls/Computed", "add", signature, false));
        method.instructions.insertBefore(instruction, report);
      }
    }
    method.maxStack += 5;
  }
}
