package io.jshmem.runtime.network.udp;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ImageConnection;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.jshmem.runtime.settings.Settings;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * The media driver's sockets: one that receives data, and one per peer that sends data and receives flow control. A cycle of
 * the driver would read them all and run its timers, which costs more than the rest of a small message. So a waiting thread
 * reads the data socket directly, and each cycle is told whether to read flow control.
 */
final class UdpSocketPoller {
    private static final int MAX_PENDING_SETUPS = 1024;

    /** What {@link #receive} returns in place of a session. */
    static final int NOTHING = -1;

    static final int CONTROL = -2;

    /** A peer's request for a stream. */
    private record Setup(int session, Runnable accept) {}

    boolean readControl;

    /** The size of the last datagram received. */
    int receivedBytes;

    /** Counts datagrams, so that a caller can tell whether a cycle sent one. */
    long sent;

    private final Settings settings;
    private final int streamId;
    private final Queue<Setup> setups = new ArrayDeque<>();
    private long nextSocket;
    private final Consumer<UnsafeBuffer> onProbe;
    private final IntPredicate isReadable;
    private @Nullable DataSocket data;
    private @Nullable PeerSocket newest;

    /** {@code isReadable} tells whether the client has mapped a session's stream. */
    UdpSocketPoller(
            Settings settings, int myPe, int streamId, Consumer<UnsafeBuffer> onProbe, IntPredicate isReadable) {
        this.isReadable = isReadable;
        this.onProbe = onProbe;
        this.settings = settings;
        this.streamId = streamId;
        this.nextSocket = (long) myPe << 20;
    }

    void install(MediaDriver.Context context) {
        context.sendChannelEndpointSupplier((channel, status, driver) -> {
                    newest = new PeerSocket(channel, status, driver);
                    return newest;
                })
                .receiveChannelEndpointSupplier((channel, dispatcher, status, driver) -> {
                    data = new DataSocket(channel, dispatcher, status, driver);
                    return data;
                });
    }

    DatagramChannel dataChannel() {
        return Objects.requireNonNull(data).receiveDatagramChannel();
    }

    /** Returns where the flow control of the stream that was opened last arrives. */
    DatagramChannel newestControlChannel() {
        return Objects.requireNonNull(newest).receiveDatagramChannel();
    }

    /** Takes one datagram from the data socket. Returns its session if it has data, else {@link #CONTROL} or {@link #NOTHING}. */
    int receive() {
        return Objects.requireNonNull(data).poll();
    }

    boolean hasSetups() {
        return !setups.isEmpty();
    }

    int nextSetupSession() {
        return setups.element().session();
    }

    /** Accepts one new stream. That maps a file, which an interrupt would break, so only the progress thread calls it. */
    void acceptSetup() {
        setups.remove().accept().run();
    }

    /** A heartbeat is a data frame of no length. Zero reads the same in either byte order. */
    private static boolean isHeartbeat(ByteBuffer frame) {
        return frame.remaining() == DataHeaderFlyweight.HEADER_LENGTH && frame.getInt(frame.position()) == 0;
    }

    private static long position(ByteBuffer frame) {
        return (long) frame.getInt(frame.position() + DataHeaderFlyweight.TERM_ID_FIELD_OFFSET) << Integer.SIZE
                ^ frame.getInt(frame.position() + DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET);
    }

    private final class DataSocket extends ReceiveChannelEndpoint {
        private final @Nullable FaultInjector faults = FaultInjector.of(settings, nextSocket++, super::receive);
        private final ByteBuffer bytes = BufferUtil.allocateDirectAligned(1 << 16, BitUtil.CACHE_LINE_LENGTH);
        private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
        private final DataHeaderFlyweight header = new DataHeaderFlyweight(buffer);

        /** By session, which is the sender's PE number. */
        private final List<HeartbeatThrottle> statuses = new ArrayList<>();

        DataSocket(
                UdpChannel channel,
                DataPacketDispatcher dispatcher,
                AtomicCounter status,
                MediaDriver.Context context) {
            super(channel, dispatcher, status, context);
        }

        @Override
        public @Nullable InetSocketAddress receive(ByteBuffer driversBuffer) {
            return null;
        }

        @Override
        public void sendStatusMessage(
                ImageConnection[] senders, int session, int stream, int term, int termOffset, int window, short flags) {
            if (!isReadable.test(session)) {
                // The first status message lets the peer send, and nobody could read its data.
                return;
            }
            while (statuses.size() <= session) {
                statuses.add(new HeartbeatThrottle());
            }
            if (statuses.get(session).isWorthSending(((long) term << Integer.SIZE | termOffset) * 31 + window)) {
                super.sendStatusMessage(senders, session, stream, term, termOffset, window, flags);
            }
        }

        int poll() {
            InetSocketAddress from = faults == null ? super.receive(bytes) : faults.receive(bytes);
            if (from == null) {
                return NOTHING;
            }
            int length = bytes.position();
            receivedBytes = length;
            if (length < DataHeaderFlyweight.HEADER_LENGTH || !isValidFrame(buffer, length)) {
                return CONTROL;
            }
            int type = header.headerType();
            if (type == HeaderFlyweight.HDR_TYPE_DATA || type == HeaderFlyweight.HDR_TYPE_PAD) {
                onDataPacket(header, buffer, length, from, 0);
                return header.frameLength() > 0 && header.sessionId() >= 0 ? header.sessionId() : CONTROL;
            }
            if (type == HeaderFlyweight.HDR_TYPE_SETUP && length >= SetupFlyweight.HEADER_LENGTH) {
                queueSetup(from);
            } else if (type == HeaderFlyweight.HDR_TYPE_EXT && header.streamId() == streamId) {
                onProbe.accept(buffer);
            }
            return CONTROL;
        }

        private void queueSetup(InetSocketAddress from) {
            SetupFlyweight setup = new SetupFlyweight(new UnsafeBuffer(new byte[SetupFlyweight.HEADER_LENGTH]));
            setup.putBytes(0, buffer, 0, setup.capacity());
            if (setup.streamId() == streamId && setups.size() < MAX_PENDING_SETUPS) {
                setups.add(new Setup(setup.sessionId(), () -> onSetupMessage(setup, setup, setup.capacity(), from, 0)));
            }
        }
    }

    private final class PeerSocket extends SendChannelEndpoint {
        private final @Nullable FaultInjector faults = FaultInjector.of(settings, nextSocket++, super::receive);

        private final HeartbeatThrottle heartbeats = new HeartbeatThrottle();

        PeerSocket(UdpChannel channel, AtomicCounter status, MediaDriver.Context context) {
            super(channel, status, context);
        }

        @Override
        public int send(ByteBuffer buffer) {
            if (isHeartbeat(buffer) && !heartbeats.isWorthSending(position(buffer))) {
                return buffer.remaining();
            }
            int bytes = super.send(buffer);
            sent += bytes > 0 ? 1 : 0;
            return bytes;
        }

        @Override
        public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
            if (!readControl) {
                return null;
            }
            return faults == null ? super.receive(buffer) : faults.receive(buffer);
        }
    }
}
