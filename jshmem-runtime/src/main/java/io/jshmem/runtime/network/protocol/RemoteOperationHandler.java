package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Validates one peer's operations from their headers alone, and applies them to this PE's heap. It never waits. */
final class RemoteOperationHandler {
    private static final AtomicOp[] ATOMICS = AtomicOp.values();

    private final BufferPool buffers;
    private final MemorySegment heap;
    private final long heapBytes;
    private final ReplyQueue replies;
    private final StridedCursor put = new StridedCursor();

    /** The signal that follows the data of the put under way, if it has one. */
    private @Nullable AtomicOp signalOp;

    private long signalOffset;
    private long signalValue;
    private boolean pinged;

    /** Set while the data of a scatter or a gather arrives. */
    private @Nullable IndexedOperation indexed;

    RemoteOperationHandler(BufferPool buffers, ReplyQueue replies) {
        this.buffers = buffers;
        this.heap = buffers.heap;
        this.heapBytes = heap.byteSize();
        this.replies = replies;
    }

    /** Applies a message and queues its answer, if it has one. For a put it returns where the data goes. */
    @Nullable
    StridedCursor apply(MessageHeader message) {
        MessageHeader.Code code = message.code();
        require(!code.isRequest || replies.hasRoom(), "number of open requests", PendingRequests.CAPACITY + 1);
        // Keeps a stream's writes in order on weakly ordered CPUs, which is all that an OpenSHMEM fence requires.
        VarHandle.releaseFence();
        switch (code) {
            case PUT, PUT_AND_PING, PUT_STRIDED, PUT_SIGNAL -> {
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
                checkBlocks(message.word(0), message.word(2), message.word(1), message.word(3));
                replies.addData(message.word(0), message.word(2), message.word(1), message.word(3));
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
        long offset = message.word(0);
        long bytes = message.word(1);
        pinged = message.code().isRequest;
        if (message.code() == MessageHeader.Code.PUT_STRIDED) {
            checkBlocks(offset, message.word(2), bytes, message.word(3));
            put.start(heap, offset, message.word(2), bytes, message.word(3));
            return put;
        }
        require(bytes >= 0, "size", bytes);
        checkRange(offset, bytes);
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
        put.start(heap, offset, bytes, bytes, 1);
        return put;
    }

    private StridedCursor beginIndexed(MessageHeader message) {
        boolean gathers = message.code() == MessageHeader.Code.GATHER;
        boolean plain = gathers || message.op() == IndexedOperation.STORE;
        require(plain || (message.op() >= 0 && message.op() < ATOMICS.length), "atomic operation", message.op());
        long offset = scalar(message, plain ? 1 : Integer.BYTES);
        long count = message.word(1);
        require(count > 0 && count <= IndexedOperation.MAX_ELEMENTS, "number of indices", count);
        indexed = buffers.indexed.take();
        indexed.begin(gathers, plain ? null : ATOMICS[message.op()], offset, message.width(), (int) count, put);
        return put;
    }

    private void endIndexed(IndexedOperation whole) {
        indexed = null;
        int answerBytes = whole.apply(heap);
        if (answerBytes > 0) {
            replies.addGathered(whole, answerBytes);
        } else {
            buffers.indexed.give(whole);
        }
    }

    private long atomic(MessageHeader message, long expected) {
        require(message.op() >= 0 && message.op() < ATOMICS.length, "atomic operation", message.op());
        return ATOMICS[message.op()].apply(
                heap, scalar(message, Integer.BYTES), message.width(), message.word(1), expected);
    }

    /** Returns the checked offset of a scalar. */
    private long scalar(MessageHeader message, int narrowest) {
        int width = message.width();
        require(width >= narrowest && width <= Long.BYTES && Integer.bitCount(width) == 1, "width", width);
        checkAligned(message.word(0), width);
        return message.word(0);
    }

    private void checkAligned(long offset, int width) {
        checkRange(offset, width);
        require((offset & (width - 1)) == 0, "alignment of offset", offset);
    }

    private void checkRange(long offset, long bytes) {
        require(offset >= 0 && offset <= heapBytes - bytes, "offset", offset);
    }

    private void checkBlocks(long offset, long stride, long block, long blocks) {
        require(block > 0 && block <= heapBytes, "block size", block);
        checkRange(offset, block);
        require(blocks == 1 || stride >= block, "stride", stride);
        require(
                blocks == 1 || (blocks > 1 && blocks - 1 <= (heapBytes - offset - block) / stride),
                "block count",
                blocks);
    }
}
