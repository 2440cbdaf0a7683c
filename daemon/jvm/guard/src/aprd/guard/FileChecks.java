package aprd.guard;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;

/** What the JDK's file operations call first. Each fails as it would for want of permission. */
public final class FileChecks {
  private static final Pattern HARMLESS =
      Pattern.compile("/dev/(null|zero|full|u?random|stdout|stderr)");

  private FileChecks() {}

  public static void openStream(Object file) throws FileNotFoundException {
    if (file != null && !mayWrite(file)) {
      throw new FileNotFoundException(Attempts.message("write", file));
    }
  }

  public static void openRandomAccess(Object file, Object mode) throws FileNotFoundException {
    Reads.note(file);
    if (!"r".equals(mode)) {
      openStream(file);
    }
  }

  public static void openChannel(Object path, Object options) throws IOException {
    Reads.note(path);
    if (((Set<?>) options).contains(DELETE_ON_CLOSE)) {
      delete(path);
    }
    if (((Set<?>) options).contains(WRITE) || ((Set<?>) options).contains(APPEND)) {
      require(mayWrite(path), "write", path);
    }
  }

  public static void createTemporary(Object prefix, Object folder) throws IOException {
    Object parent = folder == null ? System.getProperty("java.io.tmpdir") : folder;
    create(new File(parent.toString(), prefix + "*"));
  }

  public static void create(Object path) throws IOException {
    require(mayCreate(path), "write", path);
  }

  public static void copy(Object from, Object to) throws IOException {
    Reads.note(from);
    create(to);
  }

  public static void createFolder(Object path) throws IOException {
    require(mayCreateFolder(path), "create", path);
  }

  public static void delete(Object path) throws IOException {
    require(mayDelete(path), "delete", path);
  }

  public static void move(Object from, Object to) throws IOException {
    require(mayMove(from, to), "move", from + " to " + to);
  }

  /** Writing to a hard link changes the file that it was made from. */
  public static void link(Object link, Object existing) throws IOException {
    create(link);
    change(existing);
  }

  public static void change(Object path) throws IOException {
    require(mayChange(path), "change", path);
  }

  /** A name in a directory stream, which may be absent to mean the folder itself. */
  public static Object inFolder(Object folder, Object name) {
    return name == null ? folder : ((Path) folder).resolve((Path) name);
  }

  /** Making a folder that is there already changes nothing, and libraries do it all the time. */
  public static boolean mayCreateFolder(Object path) {
    Path real = RealPaths.unfollowed(path);
    boolean isOnTheWay = Policy.writable.stream().anyMatch(allowed -> allowed.startsWith(real));
    return isOnTheWay || real.toFile().exists() || may("create", real);
  }

  public static boolean mayDelete(Object path) {
    return may("delete", RealPaths.unfollowed(path));
  }

  public static boolean mayMove(Object from, Object to) {
    return to == null || may("move", RealPaths.unfollowed(from)) && mayCreate(to);
  }

  public static boolean mayChange(Object path) {
    return may("change", RealPaths.followed(path));
  }

  private static boolean mayCreate(Object path) {
    return may("write", RealPaths.unfollowed(path));
  }

  private static boolean mayWrite(Object path) {
    return HARMLESS.matcher(path.toString()).matches() || may("write", RealPaths.followed(path));
  }

  private static boolean may(String verb, Path real) {
    return Policy.isBelow(real, Policy.scratch)
        || Policy.isBelow(real, Policy.writable)
        || !Attempts.deny(verb, real, "");
  }

  private static void require(boolean allowed, String verb, Object path) throws IOException {
    if (!allowed) {
      throw new AccessDeniedException(null, null, Attempts.message(verb, path));
    }
  }
}
