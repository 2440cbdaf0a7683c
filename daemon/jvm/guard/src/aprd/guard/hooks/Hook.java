package aprd.guard.hooks;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.RETURN;

import java.lang.reflect.Method;
import java.util.Collections;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** A call to a check, to put into a method of the JDK. */
final class Hook {
  private static final String OBJECT = "Ljava/lang/Object;";

  final String owner;
  final String method;
  private final String checks;
  private final String check;
  private final String[] arguments;

  /** Only some JDKs or systems have the method. */
  boolean isOptional;

  boolean runsLast;
  boolean isInstalled;

  /**
   * {@code method} is a name and the start of a descriptor. A check whose name starts with "may"
   * makes the method return false or nothing; any other throws. Each argument is {@code this}, a
   * parameter's number, a field of the receiver as {@code name:descriptor}, or {@code in} and one
   * of those for a name in a directory stream.
   */
  Hook(String owner, String method, String check, String... arguments) {
    this.owner = owner;
    this.method = method;
    this.checks = "aprd/guard/" + check.substring(0, check.indexOf('.'));
    this.check = check.substring(check.indexOf('.') + 1);
    this.arguments = arguments;
  }

  Hook optional() {
    isOptional = true;
    return this;
  }

  Hook last() {
    runsLast = true;
    return this;
  }

  boolean fits(int access, String name, String descriptor) {
    return (access & (ACC_ABSTRACT | ACC_NATIVE | ACC_SYNTHETIC)) == 0
        && (name + descriptor).startsWith(method);
  }

  void emit(MethodVisitor code, int access, String descriptor) {
    for (String argument : arguments) {
      load(code, argument, access, descriptor);
    }
    boolean answers = check.startsWith("may");
    String parameters = String.join("", Collections.nCopies(arguments.length, OBJECT));
    code.visitMethodInsn(
        INVOKESTATIC, checks, check, "(" + parameters + (answers ? ")Z" : ")V"), false);
    if (answers) {
      Label allowed = new Label();
      code.visitJumpInsn(IFNE, allowed);
      if (descriptor.endsWith(")V")) {
        code.visitInsn(RETURN);
      } else {
        code.visitInsn(ICONST_0);
        code.visitInsn(IRETURN);
      }
      code.visitLabel(allowed);
      code.visitFrame(F_SAME, 0, null, 0, null);
      // The method's first instruction may have a frame of its own.
      code.visitInsn(NOP);
    }
    isInstalled = true;
  }

  private void load(MethodVisitor code, String argument, int access, String descriptor) {
    if (argument.startsWith("in ")) {
      String[] parts = argument.split(" ");
      load(code, parts[1], access, descriptor);
      loadFolderOfStream(code);
      load(code, parts[2], access, descriptor);
      String joins = "(" + OBJECT + OBJECT + ")" + OBJECT;
      code.visitMethodInsn(INVOKESTATIC, "aprd/guard/FileChecks", "inFolder", joins, false);
    } else if (Character.isDigit(argument.charAt(0))) {
      loadParameter(code, Integer.parseInt(argument), access, descriptor);
    } else {
      code.visitVarInsn(ALOAD, 0);
      String[] field = argument.split(":");
      if (field.length == 2) {
        code.visitFieldInsn(GETFIELD, owner, field[0], field[1]);
      }
    }
  }

  private static void loadFolderOfStream(MethodVisitor code) {
    String secure = "sun/nio/fs/UnixSecureDirectoryStream";
    String plain = "sun/nio/fs/UnixDirectoryStream";
    code.visitTypeInsn(CHECKCAST, secure);
    Method accessor = accessor(secure, plain);
    if (accessor == null) {
      code.visitFieldInsn(GETFIELD, secure, "ds", "L" + plain + ";");
    } else {
      String descriptor = Type.getMethodDescriptor(accessor);
      code.visitMethodInsn(INVOKESTATIC, secure, accessor.getName(), descriptor, false);
    }
    code.visitMethodInsn(INVOKEVIRTUAL, plain, "directory", "()Lsun/nio/fs/UnixPath;", false);
  }

  /** Before Java 11, an inner class reads a private field through a method that javac adds. */
  private static Method accessor(String owner, String fieldType) {
    try {
      for (Method method : Class.forName(owner.replace('/', '.')).getDeclaredMethods()) {
        if (method.isSynthetic()
            && Type.getInternalName(method.getReturnType()).equals(fieldType)) {
          return method;
        }
      }
      return null;
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException(absent);
    }
  }

  private static void loadParameter(MethodVisitor code, int number, int access, String descriptor) {
    Type[] parameters = Type.getArgumentTypes(descriptor);
    int slot = (access & ACC_STATIC) == 0 ? 1 : 0;
    for (int earlier = 0; earlier < number; earlier++) {
      slot += parameters[earlier].getSize();
    }
    code.visitVarInsn(parameters[number].getOpcode(ILOAD), slot);
    if (parameters[number].equals(Type.INT_TYPE)) {
      code.visitMethodInsn(
          INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
    }
  }
}
