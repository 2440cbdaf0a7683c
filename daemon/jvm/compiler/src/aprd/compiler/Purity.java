package aprd.compiler;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Reads from the bytecode whether a method is safe to call, before any predicate calls it. */
final class Purity {
  private static final int MAX_DEPTH = 12;
  private static final String STRING_BUILDER = "java/lang/StringBuilder";

  private final URLClassLoader classFiles;
  private final InstrumentedClasses projectClasses;
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Map<String, Effect> effects = new HashMap<>();
  private int depth;

  Purity(List<File> classPath, InstrumentedClasses projectClasses) throws IOException {
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath.get(i).toURI().toURL();
    }
    // Only read from: no class of the project is ever loaded here.
    classFiles = new URLClassLoader(urls, null);
    this.projectClasses = projectClasses;
  }

  Effect of(Unit unit, TypeElement receiver, ExecutableElement method) {
    StringBuilder descriptor = new StringBuilder("(");
    method.getParameters().forEach(p -> descriptor.append(descriptor(unit, p.asType())));
    descriptor.append(')').append(descriptor(unit, method.getReturnType()));
    String name = method.getSimpleName().toString();
    return call(internalName(unit, receiver), name, descriptor.toString(), true);
  }

  private Effect call(String owner, String name, String descriptor, boolean virtual) {
    if (owner.startsWith("aprd/runtime/")) {
      return Effect.NONE;
    }
    String key = owner + '.' + name + descriptor + virtual;
    Effect known = effects.get(key);
    if (known != null) {
      return known;
    }
    if (depth > MAX_DEPTH) {
      return Effect.ESCAPES;
    }
    // A recursive call adds nothing to what the rest of the method does.
    effects.put(key, Effect.NONE);
    depth++;
    Effect effect =
        JdkEffects.covers(owner)
            ? JdkEffects.of(owner, name, descriptor)
            : dispatch(owner, name, descriptor, virtual);
    depth--;
    effects.put(key, effect);
    return effect;
  }

  private Effect dispatch(String owner, String name, String descriptor, boolean virtual) {
    Effect effect = inherited(owner, name, descriptor);
    if (virtual) {
      for (String subtype : projectClasses.descendants(owner.replace('/', '.'))) {
        MethodNode override = declared(load(subtype.replace('.', '/')), name, descriptor);
        if (override != null && (override.access & Opcodes.ACC_ABSTRACT) == 0) {
          effect = body(override).worst(effect == null ? Effect.NONE : effect);
        }
      }
    }
    if (effect == null) {
      return JdkEffects.namesAQuery(name) ? Effect.MAYBE_IMPURE : Effect.ESCAPES;
    }
    return effect;
  }

  /** The effect of the code that {@code owner} has or inherits, or null if there is none. */
  private Effect inherited(String owner, String name, String descriptor) {
    ClassNode node = load(owner);
    MethodNode method = declared(node, name, descriptor);
    if (method != null) {
      boolean hasCode = (method.access & Opcodes.ACC_ABSTRACT) == 0;
      return JdkEffects.covers(owner)
          ? JdkEffects.of(owner, name, descriptor)
          : hasCode ? body(method) : null;
    }
    if (node == null) {
      return JdkEffects.covers(owner) ? JdkEffects.of(owner, name, descriptor) : Effect.ESCAPES;
    }
    List<String> parents = new ArrayList<>(node.interfaces);
    if (node.superName != null) {
      parents.add(0, node.superName);
    }
    for (String parent : parents) {
      Effect effect = inherited(parent, name, descriptor);
      if (effect != null) {
        return effect;
      }
    }
    return null;
  }

  private Effect body(MethodNode method) {
    if ((method.access & Opcodes.ACC_NATIVE) != 0) {
      return Effect.ESCAPES;
    }
    boolean allocates = method.name.equals("<init>");
    boolean buildsText = false;
    for (AbstractInsnNode instruction : method.instructions) {
      String made = allocation(instruction);
      buildsText |= STRING_BUILDER.equals(made);
      allocates |= made != null && !made.matches(".*(Exception|Error|StringBuilder)");
    }
    Effect effect = Effect.NONE;
    for (AbstractInsnNode instruction : method.instructions) {
      effect = effect.worst(instruction(method, instruction, buildsText));
      if (effect == Effect.ESCAPES) {
        return effect;
      }
    }
    return effect == Effect.MUTATES && allocates ? Effect.MAYBE_IMPURE : effect;
  }

  private Effect instruction(MethodNode method, AbstractInsnNode instruction, boolean buildsText) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) instruction;
      boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
      return buildsText && call.owner.equals(STRING_BUILDER)
          ? Effect.NONE
          : call(call.owner, call.name, call.desc, virtual);
    }
    if (instruction instanceof InvokeDynamicInsnNode) {
      Effect effect = Effect.NONE;
      for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
        if (argument instanceof Handle && ((Handle) argument).getTag() > Opcodes.H_PUTSTATIC) {
          Handle target = (Handle) argument;
          effect = effect.worst(call(target.getOwner(), target.getName(), target.getDesc(), true));
        }
      }
      return effect;
    }
    if (opcode == Opcodes.PUTFIELD) {
      if (method.name.equals("<init>")) {
        return Effect.NONE;
      }
      return isCache(method, (FieldInsnNode) instruction) ? Effect.MAYBE_IMPURE : Effect.MUTATES;
    }
    if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      return Effect.MUTATES;
    }
    return opcode == Opcodes.PUTSTATIC ? Effect.ESCAPES : Effect.NONE;
  }

  /** A getter that fills its field when it finds it null. */
  private static boolean isCache(MethodNode method, FieldInsnNode write) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction.getOpcode() == Opcodes.GETFIELD
          && ((FieldInsnNode) instruction).name.equals(write.name)
          && instruction.getNext().getOpcode() == Opcodes.IFNONNULL) {
        return method.desc.startsWith("()");
      }
    }
    return false;
  }

  /** The class of the new object that an instruction makes, or null. */
  private static String allocation(AbstractInsnNode instruction) {
    switch (instruction.getOpcode()) {
      case Opcodes.NEW:
        return ((TypeInsnNode) instruction).desc;
      case Opcodes.NEWARRAY:
      case Opcodes.ANEWARRAY:
      case Opcodes.MULTIANEWARRAY:
        return "[";
      case Opcodes.INVOKEVIRTUAL:
      case Opcodes.INVOKEINTERFACE:
      case Opcodes.INVOKESTATIC:
        String name = ((MethodInsnNode) instruction).name;
        return name.matches("iterator|stream|chars|matcher|clone|toCharArray|copyOf") ? name : null;
      default:
        return null;
    }
  }

  private static MethodNode declared(ClassNode node, String name, String descriptor) {
    return node == null
        ? null
        : node.methods.stream()
            .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
            .findFirst()
            .orElse(null);
  }

  private ClassNode load(String name) {
    return classes.computeIfAbsent(name, this::read).orElse(null);
  }

  private Optional<ClassNode> read(String name) {
    boolean jdk = JdkEffects.covers(name);
    ClassLoader source = jdk ? ClassLoader.getSystemClassLoader() : classFiles;
    try (InputStream bytes = source.getResourceAsStream(name + ".class")) {
      ClassNode node = new ClassNode();
      int skipped = jdk ? ClassReader.SKIP_CODE : ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES;
      new ClassReader(bytes).accept(node, skipped);
      return Optional.of(node);
    } catch (IOException | IllegalArgumentException missingOrTooNew) {
      return Optional.empty();
    }
  }

  private static String internalName(Unit unit, TypeElement type) {
    return unit.elements.getBinaryName(type).toString().replace('.', '/');
  }

  private static String descriptor(Unit unit, TypeMirror generic) {
    TypeMirror type = unit.types.erasure(generic);
    switch (type.getKind()) {
      case ARRAY:
        return "[" + descriptor(unit, ((ArrayType) type).getComponentType());
      case DECLARED:
        return "L" + internalName(unit, (TypeElement) ((DeclaredType) type).asElement()) + ";";
      case BOOLEAN:
        return "Z";
      case LONG:
        return "J";
      default:
        return type.getKind().name().substring(0, 1);
    }
  }
}
