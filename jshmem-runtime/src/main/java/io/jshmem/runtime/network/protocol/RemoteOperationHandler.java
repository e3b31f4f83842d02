package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;

import io.jshmem.runtime.core.Accumulator;
import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Validates one peer's operations from their headers alone, and applies them to this PE's heap. It never waits for the network. */
final class RemoteOperationHandler {
    private static final AtomicOp[] ATOMICS = AtomicOp.values();

    private final BufferPool buffers;
    private final MemorySegment heap;

    /** What a peer may address. A write to the lock behind that would make the next accumulate wait for ever. */
    private final long heapBytes;

    private final ReplyQueue replies;
    private final Accumulator accumulator;
    private final StridedCursor put = new StridedCursor();
    private final AccumulatingCursor accumulate;

    /** The signal that follows the data of the put under way, if it has one. */
    private @Nullable AtomicOp signalOp;

    private long signalOffset;
    private long signalValue;
    private boolean pinged;

    /** Set while the data of a scatter or a gather arrives. */
    private @Nullable IndexedOperation indexed;

    RemoteOperationHandler(BufferPool buffers, ReplyQueue replies, Accumulator accumulator) {
        this.buffers = buffers;
        this.heap = buffers.heap;
        this.heapBytes = heap.byteSize() - AccumulateLock.BYTES;
        this.replies = replies;
        this.accumulator = accumulator;
        this.accumulate = new AccumulatingCursor(accumulator);
    }

    /** Applies a message and queues its answer, if it has one. For a put it returns where the data goes. */
    @Nullable
    StridedCursor apply(MessageHeader message) {
        MessageHeader.Code code = message.code();
        require(!code.isRequest || replies.hasRoom(), "number of open requests", PendingRequests.CAPACITY + 1);
        // Keeps a stream's writes in order on weakly ordered CPUs, which is all that an OpenSHMEM fence requires.
        VarHandle.releaseFence();
        switch (code) {
            case PUT, PUT_AND_PING, PUT_SIGNAL -> {
                return beginPut(message);
            }
            case SCATTER, GATHER -> {
                return beginIndexed(message);
            }
            case STORE -> Memory.store(heap, scalar(message, 1), message.width(), message.word(1));
            case POST -> atomic(message, 0);
            case ATOMIC -> replies.addValue(atomic(message, message.word(2)));
            case LOAD -> replies.addValue(Memory.load(heap, scalar(message, 1), message.width()));
            case GET -> {
                require(message.word(1) > 0, "size", message.word(1));
                checkBlocks(message, 1);
                start(replies.addData(null), message);
            }
            case PING -> replies.addValue(0);
            default -> require(false, "code", code.ordinal());
        }
        return null;
    }

    /** Ends a put whose data is in place. */
    void endPut() {
        if (indexed != null) {
            endIndexed(indexed);
            return;
        }
        if (signalOp != null) {
            Memory.signal(heap, signalOffset, signalOp, signalValue);
            signalOp = null;
        }
        if (pinged) {
            replies.addValue(0);
        }
    }

    private StridedCursor beginPut(MessageHeader message) {
        boolean accumulates = message.width() != 0;
        int width = accumulates ? width(message, 1) : 1;
        require(!accumulates || operation(message).combines(width), "accumulate operation", message.op());
        checkBlocks(message, width);
        pinged = message.code().isRequest;
        if (message.code() == MessageHeader.Code.PUT_SIGNAL) {
            checkAligned(message.word(2), Long.BYTES);
            require(
                    message.op() == AtomicOp.SWAP.ordinal() || message.op() == AtomicOp.ADD.ordinal(),
                    "signal operation",
                    message.op());
            signalOp = ATOMICS[message.op()];
            signalOffset = message.word(2);
            signalValue = message.word(3);
        }
        return start(accumulates ? accumulate.using(operation(message), width) : put, message);
    }

    private StridedCursor start(StridedCursor cursor, MessageHeader message) {
        cursor.start(heap, message.word(0), message.word(1));
        for (int dimension = 0; dimension < message.dimensions(); dimension++) {
            cursor.repeat(message.count(dimension), message.stride(dimension));
        }
        return cursor;
    }

    private StridedCursor beginIndexed(MessageHeader message) {
        boolean gathers = message.code() == MessageHeader.Code.GATHER;
        boolean plain = gathers || message.op() == IndexedOperation.STORE;
        AtomicOp op = plain ? null : operation(message);
        long offset = scalar(message, plain ? 1 : Integer.BYTES);
        long count = message.word(1);
        require(count > 0 && count <= IndexedOperation.MAX_ELEMENTS, "number of indices", count);
        indexed = buffers.indexed.take();
        indexed.begin(gathers, op, offset, message.width(), (int) count, put);
        return put;
    }

    private void endIndexed(IndexedOperation whole) {
        indexed = null;
        int answerBytes = whole.apply(heap, heapBytes, accumulator);
        if (answerBytes > 0) {
            replies.addData(whole).start(whole.data, 0, answerBytes);
        } else {
            buffers.indexed.give(whole);
        }
    }

    private long atomic(MessageHeader message, long expected) {
        return operation(message)
                .apply(heap, scalar(message, Integer.BYTES), message.width(), message.word(1), expected);
    }

    private static AtomicOp operation(MessageHeader message) {
        require(message.op() >= 0 && message.op() < ATOMICS.length, "atomic operation", message.op());
        return ATOMICS[message.op()];
    }

    private static int width(MessageHeader message, int narrowest) {
        int width = message.width();
        require(width >= narrowest && width <= Long.BYTES && Integer.bitCount(width) == 1, "width", width);
        return width;
    }

    /** Returns the checked offset of a scalar. */
    private long scalar(MessageHeader message, int narrowest) {
        checkAligned(message.word(0), width(message, narrowest));
        return message.word(0);
    }

    private void checkAligned(long offset, int width) {
        checkRange(offset, width);
        require((offset & (width - 1)) == 0, "alignment of offset", offset);
    }

    private void checkRange(long offset, long bytes) {
        require(offset >= 0 && offset <= heapBytes - bytes, "offset", offset);
    }

    /** Checks that the blocks of a put or a get are whole elements inside the heap, and together no larger than it. */
    private void checkBlocks(MessageHeader message, int width) {
        long offset = message.word(0);
        long bytes = message.word(1);
        require(bytes >= 0 && (bytes & (width - 1)) == 0, "size", bytes);
        checkRange(offset, bytes);
        require((offset & (width - 1)) == 0, "alignment of offset", offset);
        long end = offset + bytes;
        for (int dimension = 0; dimension < message.dimensions(); dimension++) {
            long count = message.count(dimension);
            long stride = message.stride(dimension);
            require(stride > 0 && (stride & (width - 1)) == 0, "stride", stride);
            require(
                    count > 1 && count - 1 <= (heapBytes - end) / stride && bytes <= heapBytes / count,
                    "block count",
                    count);
            end += (count - 1) * stride;
            bytes *= count;
        }
    }
}
