package io.jshmem.runtime.udp;

import static io.jshmem.runtime.udp.Message.require;

import io.jshmem.SignalOp;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** Checks a peer's operations, whole, and then applies them to this PE's heap. It never waits. */
final class Applier {
    private static final AtomicOp[] ATOMICS = AtomicOp.values();
    private static final SignalOp[] SIGNALS = SignalOp.values();

    private final MemorySegment heap;
    private final long heapBytes;

    Applier(MemorySegment heap) {
        this.heap = heap;
        this.heapBytes = heap.byteSize();
    }

    /** Applies a message and queues its answer, if it has one. */
    void apply(Message message, Replies replies) {
        Message.Code code = message.code();
        require(!code.isRequest() || replies.hasRoom(), "number of open requests", Requests.CAPACITY + 1);
        // Keeps a stream's writes in order on CPUs that would not, which is all that a fence asks for.
        VarHandle.releaseFence();
        switch (code) {
            case PUT -> put(message);
            case PUT_STRIDED -> putStrided(message);
            case PUT_SIGNAL -> putSignal(message);
            case STORE -> Memory.store(heap, scalar(message, 1), message.width(), message.word(1));
            case POST -> atomic(message, 0);
            case ATOMIC -> replies.addValue(atomic(message, message.word(2)));
            case LOAD -> replies.addValue(Memory.load(heap, scalar(message, 1), message.width()));
            case GET -> {
                checkBlocks(message.word(0), message.word(1), message.word(2), message.word(3));
                replies.addData(message.word(0), message.word(1), message.word(2), message.word(3));
            }
            case PING -> replies.addValue(0);
            default -> require(false, "code", code.ordinal());
        }
    }

    private void put(Message message) {
        long offset = message.word(0);
        checkRange(offset, message.dataBytes());
        Memory.write(heap, offset, message.data(), message.dataOffset(), message.dataBytes());
    }

    private void putStrided(Message message) {
        long block = message.word(2);
        require(block > 0 && message.dataBytes() % block == 0, "block size", block);
        long blocks = message.dataBytes() / block;
        checkBlocks(message.word(0), message.word(1), block, blocks);
        StridedCopy.write(
                heap, message.word(0), message.word(1), message.data(), message.dataOffset(), block, block, blocks);
    }

    private void putSignal(Message message) {
        long signal = message.word(1);
        checkAligned(signal, Long.BYTES);
        require(message.op() >= 0 && message.op() < SIGNALS.length, "signal operation", message.op());
        put(message);
        Memory.signal(heap, signal, SIGNALS[message.op()], message.word(2));
    }

    private long atomic(Message message, long expected) {
        require(message.op() >= 0 && message.op() < ATOMICS.length, "atomic operation", message.op());
        return ATOMICS[message.op()].apply(
                heap, scalar(message, Integer.BYTES), message.width(), message.word(1), expected);
    }

    /** Returns the checked offset of a scalar. */
    private long scalar(Message message, int narrowest) {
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
