package io.jshmem.runtime.network.udp;

import io.aeron.Image;
import io.aeron.logbuffer.ControlledFragmentHandler;
import io.aeron.logbuffer.Header;
import io.jshmem.runtime.network.stream.StreamCredentials;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.agrona.DirectBuffer;

/** One incoming Aeron stream, read as bytes. It delivers nothing unless its first fragment proves the job's secret. */
final class InboundStream implements ControlledFragmentHandler {
    private enum Trust {
        UNKNOWN,
        PROVEN,
        REJECTED
    }

    private final Image image;
    private final Predicate<byte[]> isGenuine;
    private ByteBuffer destination = ByteBuffer.allocate(0);
    private Trust trust = Trust.UNKNOWN;

    /** How much of the next fragment has been read. */
    private int taken;

    private boolean stopped;

    /** Whether the last read took all that there was, and no datagram has come since. */
    private boolean drained = true;

    InboundStream(Image image, Predicate<byte[]> isGenuine) {
        this.image = image;
        this.isGenuine = isGenuine;
    }

    long position() {
        return image.position();
    }

    /** Records that a datagram has come. */
    void onDatagram() {
        drained = false;
    }

    /** Tells whether there may be bytes to read. */
    boolean mayHaveBytes() {
        if (!drained && trust == Trust.UNKNOWN) {
            read(ByteBuffer.allocate(0));
        }
        return !drained && trust == Trust.PROVEN;
    }

    void read(ByteBuffer bytes) {
        destination = bytes;
        stopped = false;
        while (!drained && !stopped && trust != Trust.REJECTED) {
            long before = image.position();
            image.controlledPoll(this, Integer.MAX_VALUE);
            // A poll ends with its term, so only one that finds nothing shows that there is no more.
            drained = !stopped && image.position() == before;
        }
    }

    @Override
    public Action onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        if (trust == Trust.UNKNOWN) {
            byte[] hello = new byte[Math.min(length, StreamCredentials.HELLO_BYTES + 1)];
            buffer.getBytes(offset, hello);
            trust = isGenuine.test(hello) ? Trust.PROVEN : Trust.REJECTED;
            return Action.BREAK;
        }
        int bytes = Math.min(length - taken, destination.remaining());
        buffer.getBytes(offset + taken, destination, bytes);
        taken += bytes;
        if (taken < length) {
            stopped = true;
            return Action.ABORT;
        }
        taken = 0;
        return Action.CONTINUE;
    }
}
