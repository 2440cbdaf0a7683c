package aprd.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One run of javac: its errors, or else the classes that it wrote. */
final class Compilation {
  final List<CompileError> errors = new ArrayList<>();
  final List<ClassInfo> classes = new ArrayList<>();
  final List<ApiChange> apiChanges = new ArrayList<>();

  /** No line has this id or a higher one. */
  int lineCount;

  private final transient Job job;
  private final transient Map<String, Integer> newIds = new HashMap<>();

  static final class Job {
    List<Source> sources;
    String output;
    boolean tests;

    /** An earlier job has written classes to the output, and they go before the build's. */
    boolean continues;

    /** Classes of the build that javac must not see. */
    Set<String> hidden;

    /** Whether to describe the classes, and compare them with the build's. */
    boolean describes;

    /** Unless it is null, all lines get new ids, from this one on. */
    Integer firstLineId;
  }

  static final class Source {
    String file;
    String text;

    /** The id of each line. Lines past its end only count against the budget. */
    int[] lineIds;
  }

  static final class CompileError {
    /** An index into the sources, or -1. */
    int source;

    /** An offset into that source's text, or -1. */
    long position;

    long line;
    String message;
  }

  Compilation(Job job) {
    this.job = job;
    lineCount = job.firstLineId == null ? 0 : job.firstLineId;
  }

  /** {@code origin} is an index into the sources, or -1 for what a processor has generated. */
  void write(String name, byte[] bytes, int origin, List<String> classPath) throws IOException {
    String file = name.replace('.', '/') + ".class";
    int[] known = origin < 0 ? new int[0] : job.sources.get(origin).lineIds;
    Path target = Paths.get(job.output, file);
    Files.createDirectories(target.getParent());
    if (!job.describes) {
      Files.write(target, counting(bytes));
      return;
    }
    ClassInfo info =
        ClassInfo.instrument(bytes, job.tests, (source, line) -> lineId(source, line, known));
    Files.write(target, info == null ? bytes : info.bytes);
    if (info != null) {
      classes.add(info);
      ApiChange change = ApiChange.between(built(file, classPath), bytes);
      if (change != null) {
        apiChanges.add(change);
      }
    }
  }

  private int lineId(String source, int line, int[] known) {
    if (job.firstLineId != null) {
      return newIds.computeIfAbsent(source + ":" + line, key -> lineCount++);
    }
    return line < known.length ? known[line] : 0;
  }

  private static byte[] counting(byte[] bytes) {
    try {
      return Instrumenter.instrument(Instrumenter.parse(bytes), line -> 0);
    } catch (RuntimeException tooNewOrTooLarge) {
      return bytes;
    }
  }

  private static byte[] built(String file, List<String> classPath) throws IOException {
    for (String entry : classPath) {
      Path path = Paths.get(entry, file);
      if (Files.isRegularFile(path)) {
        return Files.readAllBytes(path);
      }
    }
    return null;
  }
}
