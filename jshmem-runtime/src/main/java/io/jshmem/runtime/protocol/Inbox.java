package io.jshmem.runtime.protocol;

import io.jshmem.runtime.protocol.Buffers.Buffer;
import io.jshmem.runtime.stream.PeerStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts one peer's stream into messages. Data goes to its place as it arrives, so a message is never held whole. */
final class Inbox {
    /** Takes the messages. */
    interface Handler {
        /** Acts on a header, and returns where its data goes, or null if it has none. */
        @Nullable
        Blocks onMessage(WireMessage message);

        /** The last message's data is all in place. */
        void onData();
    }

    /** From here on a read of its own, straight into the heap, costs less than a copy. */
    private static final int DIRECT_BYTES = 8 << 10;

    /** Unless an array is being filled, a read is short enough to leave most of a body to the direct way. */
    private static final int READ_BYTES = 36 << 10;

    private final PeerStream stream;
    private final Buffers buffers;
    private final Handler handler;
    private final WireMessage message;

    /** The start of a header or of an element, whose rest has not arrived. */
    private final byte[] kept = new byte[WireMessage.LONGEST_HEADER];

    private int keptBytes;
    private @Nullable Blocks sink;
    private boolean dry;

    Inbox(PeerStream stream, Buffers buffers, Handler handler) {
        this.stream = stream;
        this.buffers = buffers;
        this.handler = handler;
        this.message = new WireMessage(buffers.arrivals.bytes);
    }

    /** Tells whether a message's data is arriving. */
    boolean isInsideData() {
        return sink != null;
    }

    /** Handles what has arrived, and tells whether that was anything. */
    boolean receive() {
        int received = 0;
        do {
            received += sink != null && sink.left() >= DIRECT_BYTES && sink.isRangeOf(buffers.heap)
                    ? readIntoHeap(sink)
                    : readMessages();
        } while (!dry && received < Buffers.LONGEST_SPAN);
        return received > 0;
    }

    private int readIntoHeap(Blocks data) {
        ByteBuffer span = buffers.span(data.position(), data.left());
        int received = read(span);
        data.advance(keptBytes + received);
        keptBytes = 0;
        endIfFull(data);
        return received;
    }

    private int readMessages() {
        Buffer arrivals = buffers.arrivals;
        int received = read(arrivals.bytes.clear().limit(sink == null ? READ_BYTES : Buffers.BYTES));
        if (received == 0) {
            return 0;
        }
        int end = arrivals.bytes.position();
        int at = 0;
        while (true) {
            Blocks data = sink;
            if (data != null) {
                at += data.unpack(arrivals.segment, at, end - at);
                if (!endIfFull(data)) {
                    break;
                }
            } else if (message.read(at, end - at)) {
                at += message.code().header;
                sink = handler.onMessage(message);
            } else {
                break;
            }
        }
        keptBytes = end - at;
        if (keptBytes > 0) {
            arrivals.bytes.get(at, kept, 0, keptBytes);
        }
        return received;
    }

    /** Reads behind the kept bytes, and returns the number of new ones. */
    private int read(ByteBuffer bytes) {
        if (keptBytes > 0) {
            bytes.put(kept, 0, keptBytes);
        }
        int start = bytes.position();
        stream.read(bytes);
        dry = bytes.hasRemaining();
        return bytes.position() - start;
    }

    private boolean endIfFull(Blocks data) {
        if (data.left() > 0) {
            return false;
        }
        sink = null;
        handler.onData();
        return true;
    }
}
