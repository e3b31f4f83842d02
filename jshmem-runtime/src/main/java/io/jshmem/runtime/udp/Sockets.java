package io.jshmem.runtime.udp;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.SetupFlyweight;
import io.jshmem.runtime.settings.Settings;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * The media driver's sockets: one that receives data, and one a peer that sends data and receives flow control. A cycle of
 * the driver would read them all, which costs more than the rest of a small message; here each cycle says which it wants.
 */
final class Sockets {
    private static final int MAX_PENDING_SETUPS = 1024;

    boolean readData;
    boolean readControl;

    /** Count datagrams, so that a caller can tell whether a cycle moved one. */
    long sent;

    long received;

    private final Settings settings;
    private final int streamId;
    private final Queue<Runnable> setups = new ArrayDeque<>();
    private long nextSocket;
    private @Nullable DataSocket data;

    Sockets(Settings settings, int myPe, int streamId) {
        this.settings = settings;
        this.streamId = streamId;
        this.nextSocket = (long) myPe << 20;
    }

    void install(MediaDriver.Context context) {
        context.sendChannelEndpointSupplier(PeerSocket::new)
                .receiveChannelEndpointSupplier((channel, dispatcher, status, driver) -> {
                    data = new DataSocket(channel, dispatcher, status, driver);
                    return data;
                });
    }

    DatagramChannel dataChannel() {
        return Objects.requireNonNull(data).receiveDatagramChannel();
    }

    boolean hasSetups() {
        return !setups.isEmpty();
    }

    /** Accepts one new stream. That maps a file, which an interrupt would break, so users' threads leave it to another. */
    void acceptSetup() {
        setups.remove().run();
    }

    private final class DataSocket extends ReceiveChannelEndpoint {
        private final @Nullable Faults faults = Faults.of(settings, nextSocket++);

        DataSocket(
                UdpChannel channel,
                DataPacketDispatcher dispatcher,
                AtomicCounter status,
                MediaDriver.Context context) {
            super(channel, dispatcher, status, context);
        }

        @Override
        public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
            if (!readData) {
                return null;
            }
            InetSocketAddress from = faults == null ? null : faults.redeliver(buffer);
            if (from == null) {
                from = faults == null ? super.receive(buffer) : faults.filter(buffer, super.receive(buffer));
            }
            received += from == null ? 0 : 1;
            return from;
        }

        @Override
        public void onSetupMessage(
                SetupFlyweight header, UnsafeBuffer buffer, int length, InetSocketAddress from, int index) {
            if (length >= SetupFlyweight.HEADER_LENGTH
                    && header.streamId() == streamId
                    && setups.size() < MAX_PENDING_SETUPS) {
                UnsafeBuffer copy = new UnsafeBuffer(new byte[SetupFlyweight.HEADER_LENGTH]);
                copy.putBytes(0, buffer, 0, copy.capacity());
                setups.add(() -> super.onSetupMessage(new SetupFlyweight(copy), copy, copy.capacity(), from, index));
            }
        }
    }

    private final class PeerSocket extends SendChannelEndpoint {
        private final @Nullable Faults faults = Faults.of(settings, nextSocket++);

        PeerSocket(UdpChannel channel, AtomicCounter status, MediaDriver.Context context) {
            super(channel, status, context);
        }

        @Override
        public int send(ByteBuffer buffer) {
            int bytes = super.send(buffer);
            sent += bytes > 0 ? 1 : 0;
            return bytes;
        }

        @Override
        public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
            if (!readControl) {
                return null;
            }
            InetSocketAddress from = faults == null ? null : faults.redeliver(buffer);
            if (from == null) {
                from = faults == null ? super.receive(buffer) : faults.filter(buffer, super.receive(buffer));
            }
            return from;
        }
    }
}
