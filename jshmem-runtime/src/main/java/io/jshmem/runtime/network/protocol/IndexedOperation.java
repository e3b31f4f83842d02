package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.jshmem.runtime.core.Accumulator;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A scatter or a gather at its target PE. Its data is collected here and then applied in one step, and a gather's answer
 * stays here until it is sent. Instances are pooled among the links of a PE.
 */
final class IndexedOperation {
    /** The op of a scatter that only stores. */
    static final int STORE = -1;

    /** The maximum number of elements per message, such that their values can be sent inline. */
    static final int MAX_ELEMENTS = SendQueue.INLINE_BYTES / Long.BYTES;

    private static final int INDEX_BITS = 31;

    /** A scatter's values and then its indices; a gather's indices lie at {@link SendQueue#INLINE_BYTES}. */
    final MemorySegment data = Arena.ofAuto().allocate(MAX_ELEMENTS * (long) (Long.BYTES + Integer.BYTES), Long.BYTES);

    private final int[] indices = new int[MAX_ELEMENTS];

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping loads.
    private int touched;

    private @Nullable AtomicOp op;
    private boolean gathers;
    private long offset;
    private int width;
    private int count;

    /** Returns the high part of an index, which goes into the message's offset. */
    static long base(long index) {
        return index >> INDEX_BITS << INDEX_BITS;
    }

    /** Returns how many indices starting at {@code from} fit in one message: they must share their high part. */
    static int run(long[] indices, int from) {
        int max = Math.min(MAX_ELEMENTS, indices.length - from);
        long first = indices[from];
        long differing = 0;
        for (int i = from; i < from + max; i++) {
            differing |= indices[i] ^ first;
        }
        int count = base(differing) == 0 ? max : 1;
        while (count < max && base(indices[from + count]) == base(first)) {
            count++;
        }
        return count;
    }

    /** Writes the low parts of indices, and returns where they end. */
    static int writeIndices(MemorySegment buffer, int at, long[] indices, int from, int count) {
        for (int i = 0; i < count; i++) {
            buffer.set(JAVA_INT_UNALIGNED, at + (long) i * Integer.BYTES, (int) indices[from + i] & Integer.MAX_VALUE);
        }
        return at + count * Integer.BYTES;
    }

    /** Stores the fields of a validated header, and points {@code sink} at the buffer for its data. */
    void begin(boolean gathers, @Nullable AtomicOp op, long offset, int width, int count, StridedCursor sink) {
        this.gathers = gathers;
        this.op = op;
        this.offset = offset;
        this.width = width;
        this.count = count;
        long bytes = (long) count * (Integer.BYTES + (gathers ? 0 : width));
        sink.start(data, gathers ? SendQueue.INLINE_BYTES : 0, bytes);
    }

    /** Applies the message once its data is here. Returns the bytes of the answer at the start of {@link #data}, or 0. */
    int apply(MemorySegment heap, long heapBytes, Accumulator accumulator) {
        MemorySegment.copy(
                data, JAVA_INT_UNALIGNED, gathers ? SendQueue.INLINE_BYTES : (long) count * width, indices, 0, count);
        int lowest = 0;
        int highest = 0;
        for (int i = 0; i < count; i++) {
            lowest = Math.min(lowest, indices[i]);
            highest = Math.max(highest, indices[i]);
        }
        require(lowest >= 0 && highest < (heapBytes - offset) / width, "index", lowest < 0 ? lowest : highest);
        if (gathers) {
            for (int i = 0; i < count; i++) {
                Memory.store(
                        data, (long) i * width, width, Memory.load(heap, offset + (long) indices[i] * width, width));
            }
            return count * width;
        }
        if (op == null) {
            for (int i = 0; i < count; i++) {
                Memory.store(
                        heap, offset + (long) indices[i] * width, width, Memory.load(data, (long) i * width, width));
            }
        } else {
            accumulator.beginIndexed(heap);
            try {
                combine(op, heap, offset, width);
            } finally {
                accumulator.endIndexed(heap);
            }
        }
        return 0;
    }

    /** Atomics wait for their cache misses one at a time, so plain loads, which overlap, fetch the lines first. */
    private void combine(AtomicOp atomic, MemorySegment heap, long start, int step) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += heap.get(JAVA_BYTE, start + (long) indices[i] * step);
        }
        touched = sum;
        for (int i = 0; i < count; i++) {
            atomic.apply(heap, start + (long) indices[i] * step, step, Memory.load(data, (long) i * step, step), 0);
        }
    }
}
