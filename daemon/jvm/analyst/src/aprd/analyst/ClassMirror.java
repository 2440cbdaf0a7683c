package aprd.analyst;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Instrumented copies of the build's output folders, which the build may rewrite at any time. */
final class ClassMirror {
  private static final int CONSTANT_CLASS = 7;
  private static final Pattern SUITE = Pattern.compile(".*/(Suite|Cucumber|CucumberOptions);");

  private final Map<Path, Copy> copies = new HashMap<>();
  private final Map<String, Map<Integer, Integer>> slotsBySource = new HashMap<>();
  private final Map<String, List<String>> subtypes = new HashMap<>();

  /** Slot 0 is for code that has no line of its own. */
  private int slots = 1;

  static final class Folder {
    String from;
    String to;
    boolean tests;
  }

  static final class ClassInfo {
    String name;
    String source;
    boolean test;

    /** It runs tests that are not its own methods, such as Cucumber's scenarios. */
    boolean suite;

    boolean instrumented;
    long checksum;
    List<Digests.Method> methods = Collections.emptyList();
    Set<String> references = new LinkedHashSet<>();
    transient List<String> parents = new ArrayList<>();
  }

  static final class Index {
    final List<ClassInfo> classes = new ArrayList<>();

    /** For each source, such as {@code org/example/Cart.java}, the counter of each line. */
    Map<String, Map<Integer, Integer>> slotsBySource;

    int slots;
  }

  private static final class Copy {
    long checksum;
    ClassInfo info;
  }

  /** Brings the copies up to date, rewriting only what has changed. */
  Index update(List<Folder> folders) throws IOException {
    Index index = new Index();
    for (Folder folder : folders) {
      Path from = Paths.get(folder.from);
      Path to = Files.createDirectories(Paths.get(folder.to));
      Set<Path> stale = new HashSet<>(files(to));
      for (Path file : files(from)) {
        Path target = to.resolve(from.relativize(file));
        Copy copy = update(file, target, folder.tests, stale.remove(target));
        if (copy.info != null) {
          index.classes.add(copy.info);
        }
      }
      for (Path file : stale) {
        Files.delete(file);
      }
    }
    subtypes.clear();
    for (ClassInfo info : index.classes) {
      for (String parent : info.test ? Collections.<String>emptyList() : info.parents) {
        subtypes.computeIfAbsent(parent, name -> new ArrayList<>()).add(info.name);
      }
    }
    index.slotsBySource = slotsBySource;
    index.slots = slots;
    return index;
  }

  /** The production classes that extend or implement a class, at any distance; binary names. */
  Set<String> descendants(String name) {
    Set<String> found = new LinkedHashSet<>();
    for (String child : subtypes.getOrDefault(name, Collections.emptyList())) {
      found.add(child);
      found.addAll(descendants(child));
    }
    return found;
  }

  private Copy update(Path file, Path target, boolean test, boolean present) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    CRC32 crc = new CRC32();
    crc.update(bytes);
    long checksum = (long) bytes.length << 32 | crc.getValue();
    Copy copy = copies.get(target);
    if (present && copy != null && copy.checksum == checksum) {
      return copy;
    }
    copy = new Copy();
    copy.checksum = checksum;
    if (file.toString().endsWith(".class") && !file.endsWith("module-info.class")) {
      try {
        ClassNode node = Instrumenter.parse(bytes);
        copy.info = describe(node, new ClassReader(bytes), test);
        copy.info.checksum = checksum;
        String source = copy.info.source;
        if (!test) {
          copy.info.methods = Digests.of(node, line -> slot(source, line));
        }
        bytes = Instrumenter.instrument(node, test ? null : line -> slot(source, line));
        copy.info.instrumented = true;
      } catch (RuntimeException tooNewOrTooLarge) {
        // The class still runs as it is, without coverage.
      }
    }
    Files.createDirectories(target.getParent());
    Files.write(target, bytes);
    copies.put(target, copy);
    return copy;
  }

  private int slot(String source, int line) {
    return slotsBySource
        .computeIfAbsent(source, key -> new HashMap<>())
        .computeIfAbsent(line, key -> slots++);
  }

  private static ClassInfo describe(ClassNode node, ClassReader reader, boolean test) {
    ClassInfo info = new ClassInfo();
    info.name = node.name.replace('/', '.');
    info.source = node.name.substring(0, node.name.lastIndexOf('/') + 1) + node.sourceFile;
    info.test = test;
    if (node.visibleAnnotations != null) {
      info.suite =
          node.visibleAnnotations.stream().anyMatch(on -> SUITE.matcher(on.desc).matches());
    }
    node.interfaces.forEach(parent -> info.parents.add(parent.replace('/', '.')));
    if (node.superName != null) {
      info.parents.add(node.superName.replace('/', '.'));
    }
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

  private static List<Path> files(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return Collections.emptyList();
    }
    try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return walk.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
    }
  }
}
