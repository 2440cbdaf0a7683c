package aprd.guard.hooks;

import java.util.ArrayList;
import java.util.List;

/** The methods through which Java 8 to 25 use files, reach the network and start processes. */
final class EntryPoints {
  private static final String PATH = "Ljava/nio/file/Path;";
  private static final String UNIX_FILE = "file:Lsun/nio/fs/UnixPath;";
  private static final String DESCRIPTOR = "Ljava/io/FileDescriptor;";

  private final List<Hook> hooks = new ArrayList<>();

  private EntryPoints() {}

  static List<Hook> all() {
    EntryPoints points = new EntryPoints();
    points.oldFiles();
    points.paths();
    points.attributes();
    points.directoryStreams();
    points.reads();
    points.network();
    points.processes();
    return points.hooks;
  }

  private Hook add(String owner, String method, String check, String... arguments) {
    Hook hook = new Hook(owner, method, check, arguments);
    hooks.add(hook);
    return hook;
  }

  private void oldFiles() {
    add("java/io/FileOutputStream", "<init>(Ljava/io/File;Z", "FileChecks.openStream", "0");
    String opens = "<init>(Ljava/io/File;Ljava/lang/String;";
    add("java/io/RandomAccessFile", opens, "FileChecks.openRandomAccess", "0", "1");
    String file = "java/io/File";
    String path = "path:Ljava/lang/String;";
    String temporary = "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;";
    add(file, temporary, "FileChecks.createTemporary", "0", "2");
    add(file, "createNewFile(", "FileChecks.create", path);
    add(file, "mkdir(", "FileChecks.mayCreateFolder", path);
    add(file, "delete(", "FileChecks.mayDelete", path);
    add(file, "deleteOnExit(", "FileChecks.mayDelete", path);
    add(file, "renameTo(", "FileChecks.mayMove", path, "0");
    for (String name : "LastModified ReadOnly Writable Readable Executable".split(" ")) {
      add(file, "set" + name + "(", "FileChecks.mayChange", path);
    }
  }

  private void paths() {
    String provider = "sun/nio/fs/UnixFileSystemProvider";
    for (String kind : "File AsynchronousFile Byte".split(" ")) {
      add(provider, "new" + kind + "Channel(" + PATH, "FileChecks.openChannel", "0", "1");
    }
    add(provider, "implDelete(" + PATH, "FileChecks.delete", "0");
    add(provider, "copy(" + PATH + PATH, "FileChecks.copy", "0", "1");
    add(provider, "move(" + PATH + PATH, "FileChecks.move", "0", "1");
    add(provider, "createDirectory(" + PATH, "FileChecks.createFolder", "0");
    add(provider, "createSymbolicLink(" + PATH, "FileChecks.create", "0");
    add(provider, "createLink(" + PATH + PATH, "FileChecks.link", "0", "1");
  }

  private void attributes() {
    String change = "FileChecks.change";
    add("sun/nio/fs/UnixFileAttributeViews$Basic", "setTimes(", change, UNIX_FILE);
    add("sun/nio/fs/UnixFileAttributeViews$Posix", "setMode(", change, UNIX_FILE);
    add("sun/nio/fs/UnixFileAttributeViews$Posix", "setOwners(", change, UNIX_FILE);
    add("sun/nio/fs/LinuxDosFileAttributeView", "updateDosAttribute(", change, UNIX_FILE)
        .optional();
    for (String view : "Basic Posix Unix".split(" ")) {
      add("sun/nio/fs/BsdFileAttributeViews$" + view, "setTimes(", change, UNIX_FILE).optional();
    }
    for (String system : "Unix Linux".split(" ")) {
      String view = "sun/nio/fs/" + system + "UserDefinedFileAttributeView";
      add(view, "write(Ljava/lang/String;Ljava/nio/ByteBuffer;", change, UNIX_FILE).optional();
      add(view, "delete(", change, UNIX_FILE).optional();
    }
  }

  private void directoryStreams() {
    String stream = "sun/nio/fs/UnixSecureDirectoryStream";
    add(stream, "newByteChannel(" + PATH, "FileChecks.openChannel", "in this 0", "1");
    add(stream, "deleteFile(" + PATH, "FileChecks.delete", "in this 0");
    add(stream, "deleteDirectory(" + PATH, "FileChecks.delete", "in this 0");
    add(stream, "move(" + PATH, "FileChecks.move", "in this 0", "in 1 2");
    String entry = "in this$0:L" + stream + "; " + UNIX_FILE;
    add(stream + "$BasicFileAttributeViewImpl", "setTimes(", "FileChecks.change", entry);
    for (String name : "setPermissions( setOwners(".split(" ")) {
      add(stream + "$PosixFileAttributeViewImpl", name, "FileChecks.change", entry);
    }
  }

  /** A method takes one hook, so those that can also write note their reads in their checks. */
  private void reads() {
    String note = "Reads.note";
    add("java/io/FileInputStream", "<init>(Ljava/io/File;", note, "0");
    for (String name : "exists isFile isDirectory canRead length list listFiles".split(" ")) {
      add("java/io/File", name + "(", note, "path:Ljava/lang/String;");
    }
    String provider = "sun/nio/fs/UnixFileSystemProvider";
    for (String name : "readAttributes checkAccess newDirectoryStream".split(" ")) {
      add(provider, name + "(" + PATH, note, "0");
    }
    String shortcuts = "readAttributesIfExists exists isRegularFile isDirectory isReadable";
    for (String name : shortcuts.split(" ")) {
      add(provider, name + "(" + PATH, note, "0").optional();
    }
  }

  private void network() {
    String address = "Ljava/net/InetAddress;I";
    String connect = "NetworkChecks.connect";
    String connects = "connect(Ljava/net/ProtocolFamily;" + DESCRIPTOR + address;
    add("sun/nio/ch/Net", connects, connect, "2", "3");
    add("java/net/AbstractPlainSocketImpl", "doConnect(" + address, connect, "0", "1").optional();
    String oldDatagrams = "java/net/AbstractPlainDatagramSocketImpl";
    add(oldDatagrams, "connect(" + address, connect, "0", "1").optional();
    add("java/net/DatagramSocket", "send(", "NetworkChecks.send", "0");
    String datagrams = "sun/nio/ch/DatagramChannelImpl";
    add(datagrams, "send(" + DESCRIPTOR + "Ljava/nio/ByteBuffer;", "NetworkChecks.send", "2");
    String files = "sun/nio/ch/UnixDomainSockets";
    add(files, "connect(" + DESCRIPTOR + PATH, "NetworkChecks.connectToFile", "1").optional();
    add(files, "bind(" + DESCRIPTOR + PATH, "FileChecks.create", "1").optional();
    add("java/net/InetAddress", "getAllByName0(Ljava/lang/String;", "NetworkChecks.lookUp", "0");

    String bound = "NetworkChecks.bound";
    String binds = "bind(Ljava/net/SocketAddress;";
    add("java/net/ServerSocket", binds + "I", bound, "this").last();
    add("sun/nio/ch/ServerSocketChannelImpl", binds + "I", bound, "this").last();
    add("sun/nio/ch/AsynchronousServerSocketChannelImpl", binds + "I", bound, "this").last();
    add("java/net/DatagramSocket", binds, bound, "this").last();
    add(datagrams, binds, bound, "this").last();
    add(datagrams, "bindInternal(", bound, "this").last().optional();
    // Java 8 leaves it to the kernel to bind a channel at its first datagram.
    add(datagrams, "send(Ljava/nio/ByteBuffer;Ljava/net/SocketAddress;", bound, "this").last();
    add(datagrams, "connect(Ljava/net/SocketAddress;)", bound, "this").last();
  }

  private void processes() {
    add("java/lang/ProcessImpl", "start([Ljava/lang/String;", "ProcessChecks.start", "0");
    add("java/lang/ProcessHandleImpl", "destroyProcess(Z", "ProcessChecks.maySignal", "this")
        .optional();
    for (String name : "load0 loadLibrary0".split(" ")) {
      add("java/lang/Runtime", name + "(Ljava/lang/Class;", "ProcessChecks.loadLibrary", "0");
    }
    add("jdk/internal/foreign/abi/AbstractLinker", "downcallHandle(", "ProcessChecks.linkFunction")
        .optional();
  }
}
