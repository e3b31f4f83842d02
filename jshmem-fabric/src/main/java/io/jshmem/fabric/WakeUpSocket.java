package io.jshmem.fabric;

import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.PortRange;
import io.jshmem.runtime.network.stream.WaitSet;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets the progress thread sleep on a provider that cannot wake it, such as {@code shm} or {@code opx}. A sender wakes it with a
 * datagram instead, unless the two have been in contact within the last millisecond. So for twice that time after any contact the
 * thread only naps. A datagram causes nothing but a poll, and a lost one is repeated with the protocol's next probe.
 */
final class WakeUpSocket implements WaitSet, AutoCloseable {
    private static final long CONTACT_NS = 1_000_000;
    private static final long NAP_NS = 10_000;

    /** Bounded, so that a flood of datagrams cannot keep the thread from polling. */
    private static final int MAX_DRAINED = 64;

    private final DatagramChannel channel;
    private final Selector selector;
    private final WaitSet sleep;
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(1);
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(1);
    private List<EndpointAddress> addresses = List.of();
    private @Nullable InetSocketAddress[] sockets = new InetSocketAddress[0];

    /** When each PE was last heard or woken. */
    private long[] contactNs = new long[0];

    /** When this PE last sent a message or was woken. The progress thread reads it without the lock, as a hint. */
    private long activeNs = System.nanoTime();

    WakeUpSocket(Settings settings, InetAddress ip, int myPe) throws IOException {
        this.channel = DatagramChannel.open();
        try {
            PortRange.bind(settings, "UDP", ip, myPe, port -> channel.bind(new InetSocketAddress(ip, port)));
            channel.configureBlocking(false);
            this.selector = Selector.open();
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
        channel.register(selector, SelectionKey.OP_READ);
        this.sleep = WaitSet.of(selector);
    }

    int port() {
        return channel.socket().getLocalPort();
    }

    void start(List<EndpointAddress> addresses) {
        this.addresses = addresses;
        sockets = new InetSocketAddress[addresses.size()];
        contactNs = new long[addresses.size()];
        Arrays.fill(contactNs, System.nanoTime() - CONTACT_NS);
    }

    void onHeard(int pe, long nowNs) {
        contactNs[pe] = nowNs;
    }

    /** Wakes a PE that a message was offered for, unless it is polling anyway. */
    void onSend(int pe, long nowNs) {
        activeNs = nowNs;
        if (nowNs - contactNs[pe] >= CONTACT_NS) {
            contactNs[pe] = nowNs;
            send(pe);
        }
    }

    /** Wakes a PE. */
    void send(int pe) {
        InetSocketAddress socket = sockets[pe];
        if (socket == null) {
            socket = new InetSocketAddress(
                    addresses.get(pe).ip(), addresses.get(pe).udpPort());
            sockets[pe] = socket;
        }
        try {
            channel.send(outgoing.clear(), socket);
        } catch (IOException refused) {
            // The peer still polls whenever its sleep reaches its limit.
        }
    }

    @Override
    public boolean await(long limitMs) throws IOException {
        if (System.nanoTime() - activeNs < 2 * CONTACT_NS) {
            LockSupport.parkNanos(NAP_NS);
            return false;
        }
        if (!sleep.await(limitMs)) {
            return false;
        }
        for (int drained = 0; drained < MAX_DRAINED && channel.receive(incoming.clear()) != null; drained++) {
            activeNs = System.nanoTime();
        }
        return true;
    }

    @Override
    public void wake() {
        sleep.wake();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            selector.close();
        }
    }
}
