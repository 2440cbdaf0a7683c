package aprd.guard.hooks;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Puts the hooks into the JDK, and again whenever a mocking library transforms the same class. */
public final class Installer implements ClassFileTransformer {
  private static final int STACK_FOR_A_HOOK = 4;

  private final Map<String, List<Hook>> byOwner = new HashMap<>();

  private Installer() {}

  /** Throws if this JDK lacks an entry point, since the guard would then have a hole. */
  public static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    Installer installer = new Installer();
    List<Hook> hooks = EntryPoints.all();
    List<Class<?>> owners = new ArrayList<>();
    for (Hook hook : hooks) {
      try {
        if (!installer.byOwner.containsKey(hook.owner)) {
          owners.add(Class.forName(hook.owner.replace('/', '.'), false, null));
          installer.byOwner.put(hook.owner, new ArrayList<>());
        }
        installer.byOwner.get(hook.owner).add(hook);
      } catch (ClassNotFoundException absent) {
        // Unless it is optional, the check below names it.
      }
    }
    instrumentation.addTransformer(installer, true);
    instrumentation.retransformClasses(owners.toArray(new Class<?>[0]));
    for (Hook hook : hooks) {
      if (!hook.isInstalled && !hook.isOptional) {
        System.err.println(
            "aprd cannot guard Java "
                + System.getProperty("java.version")
                + ", which has no "
                + hook.owner
                + "."
                + hook.method
                + "). Run the tests on Java 8 to 25.");
        Runtime.getRuntime().halt(1);
      }
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    List<Hook> hooks = loader == null ? byOwner.get(name) : null;
    if (hooks == null) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new HookedClass(writer, hooks), 0);
    return writer.toByteArray();
  }

  private static final class HookedClass extends ClassVisitor {
    private final List<Hook> hooks;

    HookedClass(ClassWriter writer, List<Hook> hooks) {
      super(ASM9, writer);
      this.hooks = hooks;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
      for (Hook hook : hooks) {
        if (hook.fits(access, name, descriptor)) {
          return new HookedMethod(code, hook, access, descriptor);
        }
      }
      return code;
    }
  }

  private static final class HookedMethod extends MethodVisitor {
    private final Hook hook;
    private final int access;
    private final String descriptor;

    HookedMethod(MethodVisitor code, Hook hook, int access, String descriptor) {
      super(ASM9, code);
      this.hook = hook;
      this.access = access;
      this.descriptor = descriptor;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (!hook.runsLast) {
        hook.emit(mv, access, descriptor);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (hook.runsLast && opcode >= IRETURN && opcode <= RETURN) {
        hook.emit(mv, access, descriptor);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + STACK_FOR_A_HOOK, locals);
    }
  }
}
