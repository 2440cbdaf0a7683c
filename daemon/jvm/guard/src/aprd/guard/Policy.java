package aprd.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What this JVM may do, from lines of tab-separated fields. */
final class Policy {
  static final List<Path> scratch = new ArrayList<>();
  static final List<Path> writable = new ArrayList<>();
  static final List<Path> sockets = new ArrayList<>();

  /** Unresolved. Port 0 stands for any. */
  static final List<InetSocketAddress> services = new ArrayList<>();

  static final List<String> programs = new ArrayList<>();

  /** The packages and classes that may load native code. */
  static final List<String> nativeLoaders = new ArrayList<>();

  static String hooksJar;

  private Policy() {}

  static void read(File file) throws IOException {
    for (String line : Files.readAllLines(file.toPath(), UTF_8)) {
      String[] fields = line.split("\t");
      switch (fields[0]) {
        case "hooks":
          hooksJar = fields[1];
          break;
        case "scratch":
          scratch.add(RealPaths.followed(fields[1]));
          break;
        case "write":
          writable.add(RealPaths.followed(fields[1]));
          break;
        case "socket":
          sockets.add(RealPaths.followed(fields[1]));
          break;
        case "connect":
          services.add(InetSocketAddress.createUnresolved(fields[1], Integer.parseInt(fields[2])));
          break;
        case "run":
          programs.add(fields[1]);
          break;
        case "load":
          nativeLoaders.add(fields[1]);
          break;
        default:
          throw new IOException("unknown rule " + fields[0]);
      }
    }
  }

  static boolean isBelow(Path path, List<Path> folders) {
    for (Path folder : folders) {
      if (path.startsWith(folder)) {
        return true;
      }
    }
    return false;
  }
}
