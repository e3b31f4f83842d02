package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.protocol.BufferPool.Buffer;
import io.jshmem.runtime.network.stream.PeerStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts one peer's stream into messages. Data goes to its place as it arrives, so a message is never held whole. */
final class MessageDecoder {
    /** Takes the messages. */
    interface Handler {
        /** Acts on a header, and returns where its data goes, or null if it has none. */
        @Nullable
        StridedCursor onMessage(MessageHeader message);

        /** The last message's data is all in place. */
        void onData();
    }

    /** From here on a read of its own, straight into the heap, costs less than a copy. */
    private static final int DIRECT_BYTES = 8 << 10;

    /** Unless an array is being filled, a read is short enough to leave most of a body to the direct way. */
    private static final int READ_BYTES = 36 << 10;

    private final PeerStream stream;
    private final BufferPool buffers;
    private final Handler handler;
    private final MessageHeader message;

    /** The start of a header or of an element, whose rest has not arrived. */
    private final byte[] kept = new byte[MessageHeader.MAX_HEADER];

    private int keptBytes;
    private @Nullable StridedCursor sink;
    private boolean dry;

    MessageDecoder(PeerStream stream, BufferPool buffers, Handler handler) {
        this.stream = stream;
        this.buffers = buffers;
        this.handler = handler;
        this.message = new MessageHeader(buffers.arrivals.bytes);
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
        } while (!dry && received < BufferPool.MAX_SPAN);
        return received > 0;
    }

    private int readIntoHeap(StridedCursor data) {
        ByteBuffer span = buffers.span(data.position(), data.left());
        int received = read(span);
        data.advance(keptBytes + received);
        keptBytes = 0;
        endIfFull(data);
        return received;
    }

    private int readMessages() {
        Buffer arrivals = buffers.arrivals;
        int received = read(arrivals.bytes.clear().limit(sink == null ? READ_BYTES : BufferPool.BYTES));
        if (received == 0) {
            return 0;
        }
        int end = arrivals.bytes.position();
        int at = 0;
        while (true) {
            StridedCursor data = sink;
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

    private boolean endIfFull(StridedCursor data) {
        if (data.left() > 0) {
            return false;
        }
        sink = null;
        handler.onData();
        return true;
    }
}
