package io.jshmem.runtime.protocol;

import static io.jshmem.runtime.protocol.Message.require;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A scatter or a gather at its target. Its data is collected here and then applied at once, and a gather's answer waits
 * here until it is sent. A PE's links share these, and hold one only meanwhile.
 */
final class Indexed {
    /** The op of a scatter that only stores. */
    static final int STORE = -1;

    /** The elements of one message: their values are the most data that goes inline. */
    static final int MOST = Outbox.INLINE_BYTES / Long.BYTES;

    private static final int INDEX_BITS = 31;

    /** A scatter's values and then its indices; a gather's indices lie at {@link Outbox#INLINE_BYTES}. */
    final MemorySegment data = Arena.ofAuto().allocate(MOST * (long) (Long.BYTES + Integer.BYTES), Long.BYTES);

    private @Nullable AtomicOp op;
    private boolean gathers;
    private long offset;
    private int width;
    private int count;

    /** Returns the high part of an index, which goes into the message's offset. */
    static long base(long index) {
        return index >> INDEX_BITS << INDEX_BITS;
    }

    /** Returns how many indices from a place on go in one message: they must share their high part. */
    static int run(long[] indices, int from) {
        int most = Math.min(MOST, indices.length - from);
        long first = indices[from];
        long differing = 0;
        for (int i = from; i < from + most; i++) {
            differing |= indices[i] ^ first;
        }
        int count = base(differing) == 0 ? most : 1;
        while (count < most && base(indices[from + count]) == base(first)) {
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

    /** Notes a checked header, and points {@code sink} at the place for its data. */
    void begin(boolean gathers, @Nullable AtomicOp op, long offset, int width, int count, Blocks sink) {
        this.gathers = gathers;
        this.op = op;
        this.offset = offset;
        this.width = width;
        this.count = count;
        long bytes = (long) count * (Integer.BYTES + (gathers ? 0 : width));
        sink.start(data, gathers ? Outbox.INLINE_BYTES : 0, bytes, bytes, 1);
    }

    /** Applies the message once its data is here. Returns the bytes of the answer at the start of {@link #data}, or 0. */
    int apply(MemorySegment heap) {
        long indices = gathers ? Outbox.INLINE_BYTES : (long) count * width;
        long elements = (heap.byteSize() - offset) / width;
        int lowest = 0;
        int highest = 0;
        for (int i = 0; i < count; i++) {
            int index = data.get(JAVA_INT_UNALIGNED, indices + (long) i * Integer.BYTES);
            lowest = Math.min(lowest, index);
            highest = Math.max(highest, index);
        }
        require(lowest >= 0 && highest < elements, "index", lowest < 0 ? lowest : highest);
        AtomicOp atomic = op;
        for (int i = 0; i < count; i++) {
            int index = data.get(JAVA_INT_UNALIGNED, indices + (long) i * Integer.BYTES);
            long place = offset + (long) index * width;
            if (gathers) {
                Memory.store(data, (long) i * width, width, Memory.load(heap, place, width));
            } else if (atomic == null) {
                Memory.store(heap, place, width, Memory.load(data, (long) i * width, width));
            } else {
                atomic.apply(heap, place, width, Memory.load(data, (long) i * width, width), 0);
            }
        }
        return gathers ? count * width : 0;
    }
}
