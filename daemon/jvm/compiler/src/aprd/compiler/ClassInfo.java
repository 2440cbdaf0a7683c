package aprd.compiler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntBiFunction;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** What the daemon is told of one class. */
final class ClassInfo {
  private static final int CONSTANT_CLASS = 7;
  private static final Pattern SUITE = Pattern.compile(".*/(Suite|Cucumber|CucumberOptions);");
  private static final Pattern TEST =
      Pattern.compile(".*(Test|TestFactory|TestTemplate|/Theory|/Property|/Example|/RunWith);");

  String name;
  String source;
  boolean test;

  /** It runs tests that are not its own methods, such as Cucumber's scenarios. */
  boolean suite;

  boolean declaresTests;

  /** A test framework could make an instance of it, with no instance of another class. */
  boolean standsAlone;

  boolean instrumented;
  long checksum;

  /** Changes with whatever the digests of its methods do not cover. */
  long outline;

  List<Digests.Method> methods = Collections.emptyList();
  Set<String> references = new LinkedHashSet<>();
  List<String> parents = new ArrayList<>();

  /** The class as the workers load it. */
  transient byte[] bytes;

  private ClassInfo() {}

  /** Null for a class that is too new to read. {@code lineIds} takes a source and a line. */
  static ClassInfo instrument(
      byte[] bytes, boolean test, ToIntBiFunction<String, Integer> lineIds) {
    ClassInfo info = null;
    try {
      ClassNode node = Instrumenter.parse(bytes);
      info = describe(node, bytes, test);
      String source = info.source;
      IntUnaryOperator ids = test ? null : line -> lineIds.applyAsInt(source, line);
      if (!test) {
        info.methods = Digests.of(node, ids);
      }
      info.bytes = Instrumenter.instrument(node, ids);
      info.instrumented = true;
      if (!test && info.methods.stream().anyMatch(method -> !method.lineIds.isEmpty())) {
        info.outline = Digests.outline(bytes);
      }
    } catch (RuntimeException tooNewOrTooLarge) {
      // The class still runs as it is, without coverage.
    }
    return info;
  }

  static long checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (long) bytes.length << 32 | crc.getValue();
  }

  private static ClassInfo describe(ClassNode node, byte[] bytes, boolean test) {
    ClassInfo info = new ClassInfo();
    info.name = node.name.replace('/', '.');
    info.source = node.name.substring(0, node.name.lastIndexOf('/') + 1) + node.sourceFile;
    info.test = test;
    info.bytes = bytes;
    info.checksum = checksum(bytes);
    info.outline = info.checksum;
    info.suite = has(node.visibleAnnotations, SUITE);
    info.declaresTests =
        info.suite
            || has(node.visibleAnnotations, TEST)
            || "junit/framework/TestCase".equals(node.superName)
            || node.methods.stream().anyMatch(method -> has(method.visibleAnnotations, TEST))
            || node.fields.stream().anyMatch(field -> has(field.visibleAnnotations, TEST));
    info.standsAlone = (node.access & Opcodes.ACC_ABSTRACT) == 0 && node.outerClass == null;
    for (InnerClassNode inner : node.innerClasses) {
      info.standsAlone &= !inner.name.equals(node.name) || (inner.access & Opcodes.ACC_STATIC) != 0;
    }
    node.interfaces.forEach(parent -> info.parents.add(parent.replace('/', '.')));
    if (node.superName != null) {
      info.parents.add(node.superName.replace('/', '.'));
    }
    ClassReader reader = new ClassReader(bytes);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
        String name = reader.readUTF8(offset, buffer);
        if (!name.startsWith("java/") && !name.startsWith("[")) {
          info.references.add(name.replace('/', '.'));
        }
      }
    }
    return info;
  }

  private static boolean has(List<AnnotationNode> annotations, Pattern wanted) {
    return annotations != null
        && annotations.stream().anyMatch(annotation -> wanted.matcher(annotation.desc).matches());
  }
}
