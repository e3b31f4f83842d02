package io.jshmem.runtime.host;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the user at the other end of a loopback TCP connection, from the kernel's socket tables. */
public final class SocketOwner {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int USER = 7;
    private static final int INODE = 9;

    private SocketOwner() {}

    public static boolean isSupported() {
        return Files.isReadable(TABLES.getFirst());
    }

    /** Returns whether a process of the same user holds the other end of an accepted IPv4 connection. */
    public static boolean isThisUser(Socket accepted) {
        String near = entry(accepted.getLocalAddress(), accepted.getLocalPort());
        String far = entry(accepted.getInetAddress(), accepted.getPort());
        List<String[]> sockets = TABLES.stream()
                .flatMap(table -> ProcFiles.lines(table).stream().skip(1))
                .map(line -> line.strip().split(" +"))
                .toList();
        Optional<String> caller = userOf(sockets, far, near);
        return caller.isPresent() && caller.equals(userOf(sockets, near, far));
    }

    /**
     * A socket that its process has closed has no inode, and shows user 0. For an IPv6 socket the IPv4 address is the
     * last 32 bits.
     */
    private static Optional<String> userOf(List<String[]> sockets, String local, String remote) {
        return sockets.stream()
                .filter(fields ->
                        fields[LOCAL].endsWith(local) && fields[REMOTE].endsWith(remote) && !fields[INODE].equals("0"))
                .map(fields -> fields[USER])
                .findFirst();
    }

    private static String entry(InetAddress address, int port) {
        return "%08X:%04X"
                .formatted(
                        ByteBuffer.wrap(address.getAddress())
                                .order(ByteOrder.nativeOrder())
                                .getInt(),
                        port);
    }
}
