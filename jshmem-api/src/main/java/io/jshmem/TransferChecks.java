package io.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The checks on a transfer's arguments, other than its range. */
final class TransferChecks {
    private TransferChecks() {}

    static long countOf(MemorySegment local, ElementType type) {
        long count = local.byteSize() >> type.shift();
        if (count << type.shift() != local.byteSize()) {
            throw new IllegalArgumentException(
                    "a segment of " + local.byteSize() + " bytes is not a whole number of " + type + "s");
        }
        return count;
    }

    static MemorySegment writable(MemorySegment local) {
        if (local.isReadOnly()) {
            throw new IllegalArgumentException("a get cannot fill a read-only segment");
        }
        return local;
    }

    /** Returns a signal's heap offset, if it lies outside the destination of the put. */
    static long checkSignalOutside(Signal signal, Shmem shmem, long target, long bytes) {
        long at = signal.word.offsetIn(shmem);
        if (bytes > 0 && at < target + bytes && target < at + Long.BYTES) {
            throw new IllegalArgumentException(
                    "the signal at heap offset " + at + " lies inside the " + bytes + " bytes put at " + target);
        }
        return at;
    }

    static void checkIndices(long[] indices, int values, long length) {
        if (indices.length != values) {
            throw new IllegalArgumentException(
                    indices.length + " indices were given for " + values + " values; pass one index for each value");
        }
        long outside = 0;
        for (long index : indices) {
            outside |= index | (length - 1 - index);
        }
        for (int i = 0; outside < 0 && i < indices.length; i++) {
            Objects.checkIndex(indices[i], length);
        }
    }

    /** Returns the elements from the start of the first block to the end of the last. */
    static long span(long stride, long blockLength, long blocks) {
        if (blockLength < 0 || blocks < 0 || stride < Math.max(1, blockLength)) {
            throw new IllegalArgumentException(
                    "stride " + stride + ", block length " + blockLength + " and count " + blocks
                            + ": none may be negative, and the stride must be at least 1 and at least the block length");
        }
        if (blocks == 0 || blockLength == 0) {
            return 0;
        }
        long span = (blocks - 1) * stride + blockLength;
        if (Math.multiplyHigh(blocks - 1, stride) != 0 || span < blockLength) {
            throw new IndexOutOfBoundsException(
                    blocks + " blocks at stride " + stride + " exceed the largest possible array");
        }
        return span;
    }
}
