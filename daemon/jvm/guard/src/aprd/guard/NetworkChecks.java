package aprd.guard;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the JDK's sockets call first. A test may reach the servers that its own JVM runs. */
public final class NetworkChecks {
  private static final String THIS_MACHINE = "localhost";

  /** By protocol and port. */
  private static final Map<String, OwnSocket> bound = new ConcurrentHashMap<>();

  private NetworkChecks() {}

  public static void bound(Object socket) throws IOException {
    SocketAddress address;
    if (socket instanceof ServerSocket) {
      address = ((ServerSocket) socket).getLocalSocketAddress();
    } else if (socket instanceof DatagramSocket) {
      address = ((DatagramSocket) socket).getLocalSocketAddress();
    } else {
      address = ((NetworkChannel) socket).getLocalAddress();
    }
    if (address instanceof InetSocketAddress) {
      InetSocketAddress own = (InetSocketAddress) address;
      boolean isDatagram = socket instanceof DatagramSocket || socket instanceof DatagramChannel;
      bound.put(key(isDatagram, own.getPort()), new OwnSocket(socket, own.getAddress()));
    }
  }

  /** Datagram channels connect through the same method as streams. */
  public static void connect(Object address, Object port) throws IOException {
    boolean isDatagram = false;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      isDatagram |= name.contains("Datagram") && Attempts.isOfTheJdk(name);
    }
    reach((InetAddress) address, (Integer) port, isDatagram);
  }

  public static void send(Object target) throws IOException {
    if (target instanceof DatagramPacket) {
      reach(((DatagramPacket) target).getAddress(), ((DatagramPacket) target).getPort(), true);
    } else if (target != null) {
      reach(
          ((InetSocketAddress) target).getAddress(), ((InetSocketAddress) target).getPort(), true);
    }
  }

  public static void connectToFile(Object path) throws IOException {
    Path real = RealPaths.followed(path);
    boolean allowed = Policy.isBelow(real, Policy.scratch) || Policy.isBelow(real, Policy.sockets);
    if (!allowed && Attempts.deny("connect to", real, "")) {
      throw new ConnectException(Attempts.message("connect to", real));
    }
  }

  public static void lookUp(Object host) throws UnknownHostException {
    String name = String.valueOf(host);
    boolean allowed =
        name.matches("(?i)(.*\\.)?localhost\\.?")
            || Policy.services.stream().anyMatch(one -> one.getHostString().equalsIgnoreCase(name))
            || isOwnName(name);
    if (!allowed && Attempts.deny("look up", name, "")) {
      throw new UnknownHostException(Attempts.message("look up", name));
    }
  }

  private static boolean isOwnName(String name) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals("java.net.InetAddress")
          && frame.getMethodName().matches("getLocalHost|getHostFromNameService")) {
        return true;
      }
    }
    try {
      InetAddress own = InetAddress.getLocalHost();
      return name.equalsIgnoreCase(own.getHostName())
          || name.startsWith(own.getHostName() + ".") && name.equals(own.getCanonicalHostName());
    } catch (UnknownHostException nameless) {
      return false;
    }
  }

  private static void reach(InetAddress address, int port, boolean isDatagram) throws IOException {
    if (address == null) {
      return;
    }
    boolean isLocal =
        address.isLoopbackAddress()
            || address.isAnyLocalAddress()
            || NetworkInterface.getByInetAddress(address) != null;
    OwnSocket own = isLocal ? bound.get(key(isDatagram, port)) : null;
    if (own != null && own.listensOn(address) || isAllowed(address, port, isLocal)) {
      return;
    }
    if (own != null) {
      // Tests close a server to see a refusal. Its port may be someone else's by now.
      throw new ConnectException("Connection refused");
    }
    String literal = address.getHostAddress();
    String host = address instanceof Inet6Address ? "[" + literal + "]" : literal;
    String service = (isLocal ? THIS_MACHINE : host) + ":" + port;
    if (Attempts.deny("connect to", service, "")) {
      throw new ConnectException(Attempts.message("connect to", service));
    }
  }

  private static boolean isAllowed(InetAddress address, int port, boolean isLocal) {
    for (InetSocketAddress service : Policy.services) {
      String host = service.getHostString();
      if ((service.getPort() == 0 || service.getPort() == port)
          && (host.equals(THIS_MACHINE) ? isLocal : resolvesTo(host, address))) {
        return true;
      }
    }
    return false;
  }

  private static boolean resolvesTo(String host, InetAddress address) {
    try {
      return Arrays.asList(InetAddress.getAllByName(host)).contains(address);
    } catch (UnknownHostException unknown) {
      return false;
    }
  }

  private static String key(boolean isDatagram, int port) {
    return (isDatagram ? "udp " : "tcp ") + port;
  }

  private static final class OwnSocket {
    private final WeakReference<Object> socket;
    private final InetAddress address;

    OwnSocket(Object socket, InetAddress address) {
      this.socket = new WeakReference<>(socket);
      this.address = address;
    }

    boolean listensOn(InetAddress target) {
      Object held = socket.get();
      boolean isOpen =
          held instanceof ServerSocket && !((ServerSocket) held).isClosed()
              || held instanceof DatagramSocket && !((DatagramSocket) held).isClosed()
              || held instanceof Channel && ((Channel) held).isOpen();
      return isOpen
          && (address.isAnyLocalAddress() || target.isAnyLocalAddress() || address.equals(target));
    }
  }
}
