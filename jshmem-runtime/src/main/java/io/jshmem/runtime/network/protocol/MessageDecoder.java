package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.protocol.BufferPool.Buffer;
import io.jshmem.runtime.network.stream.PeerStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Splits one peer's stream into messages. Data is copied to its destination as it arrives, so no message is buffered whole. */
final class MessageDecoder {
    /** Receives the decoded messages. */
    interface Handler {
        /** Acts on a header, and returns where its data goes, or null if it has none. */
        @Nullable
        StridedCursor onMessage(MessageHeader message);

        /** The last message's data is all in place. */
        void onData();
    }

    /** From this size on, a separate read straight into the heap costs less than a copy. */
    private static final int DIRECT_BYTES = 8 << 10;

    /** Unless an array is being filled, a read is short, so that most of a large body is read straight into the heap. */
    private static final int READ_BYTES = 36 << 10;

    private final PeerStream stream;
    private final BufferPool buffers;
    private final Handler handler;
    private final MessageHeader message;

    /** The start of a header or of an element, whose rest has not arrived. */
    private final byte[] leftover =
            new byte[MessageHeader.MAX_HEADER + MessageHeader.MAX_DIMENSIONS * MessageHeader.DIMENSION_BYTES];

    private int leftoverBytes;
    private @Nullable StridedCursor sink;
    private boolean drained;

    MessageDecoder(PeerStream stream, BufferPool buffers, Handler handler) {
        this.stream = stream;
        this.buffers = buffers;
        this.handler = handler;
        this.message = new MessageHeader(buffers.receiveBuffer.bytes);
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
        } while (!drained && received < BufferPool.MAX_SPAN);
        return received > 0;
    }

    private int readIntoHeap(StridedCursor data) {
        ByteBuffer span = buffers.span(data.position(), data.left());
        int received = read(span);
        data.advance(leftoverBytes + received);
        leftoverBytes = 0;
        endIfFull(data);
        return received;
    }

    private int readMessages() {
        Buffer receiveBuffer = buffers.receiveBuffer;
        int received = read(receiveBuffer.bytes.clear().limit(sink == null ? READ_BYTES : BufferPool.BYTES));
        if (received == 0) {
            return 0;
        }
        int end = receiveBuffer.bytes.position();
        int at = 0;
        while (true) {
            StridedCursor data = sink;
            if (data != null) {
                at += data.unpack(receiveBuffer.segment, at, end - at);
                if (!endIfFull(data)) {
                    break;
                }
            } else if (message.read(at, end - at)) {
                at += message.length();
                sink = handler.onMessage(message);
            } else {
                break;
            }
        }
        leftoverBytes = end - at;
        if (leftoverBytes > 0) {
            receiveBuffer.bytes.get(at, leftover, 0, leftoverBytes);
        }
        return received;
    }

    /** Appends to the leftover bytes of the last read, and returns the number of new bytes. */
    private int read(ByteBuffer bytes) {
        if (leftoverBytes > 0) {
            bytes.put(leftover, 0, leftoverBytes);
        }
        int start = bytes.position();
        stream.read(bytes);
        drained = bytes.hasRemaining();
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
