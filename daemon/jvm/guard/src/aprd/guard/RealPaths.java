package aprd.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * Where a path really leads, whether or not anything is there yet. A path is a string, a file or a
 * {@link Path}. It avoids {@code Files} and {@code Paths}, which tests mock.
 */
final class RealPaths {
  private static final FileSystem DISK = FileSystems.getDefault();
  private static final int MAX_LINKS = 40;

  private RealPaths() {}

  /** For an operation that follows a link at the end of the path. */
  static Path followed(Object path) {
    return followed(absolute(path), 0);
  }

  /** For an operation on the name itself, such as deleting it. */
  static Path unfollowed(Object path) {
    return unfollowed(absolute(path), 0);
  }

  static String text(Object path) {
    return path instanceof File ? ((File) path).getPath() : path.toString();
  }

  static Path absolute(Object path) {
    String text = text(path);
    try {
      return DISK.getPath(text).toAbsolutePath();
    } catch (InvalidPathException unmappable) {
      // As java.io passes it to the system.
      return DISK.getPath(text.replaceAll("[^\\x01-\\x7f]", "?")).toAbsolutePath();
    }
  }

  private static Path unfollowed(Path path, int links) {
    Path parent = path.getParent();
    return parent == null ? path : followed(parent, links).resolve(path.getFileName()).normalize();
  }

  private static Path followed(Path path, int links) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      Path name = unfollowed(path, links);
      try {
        // Writing through a dangling link creates its target.
        Path target = name.resolveSibling(DISK.provider().readSymbolicLink(name));
        return links < MAX_LINKS ? followed(target, links + 1) : name;
      } catch (IOException noLink) {
        return name;
      }
    }
  }
}
