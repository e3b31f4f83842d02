package io.jshmem.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.SymmetricArray;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Test data as plain bytes, which any PE can compute for any other. */
final class Bytes {
    private Bytes() {}

    /** Returns bytes that depend on the keys alone. A shorter pattern is the start of a longer one. */
    static byte[] pattern(long length, long... keys) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        random(keys).nextBytes(bytes);
        return bytes;
    }

    static SplittableRandom random(long... keys) {
        long seed = 0;
        for (long key : keys) {
            seed = seed * 1_000_003 + key + 1;
        }
        return new SplittableRandom(seed);
    }

    static byte[] of(SymmetricArray<?, ?> array) {
        return of(array.localSegment());
    }

    static byte[] of(MemorySegment segment) {
        return segment.toArray(JAVA_BYTE);
    }

    /** Fills this PE's copy with a pattern, and returns the pattern. */
    static byte[] fill(SymmetricArray<?, ?> array, long... keys) {
        return fill(array.localSegment(), keys);
    }

    static byte[] fill(MemorySegment segment, long... keys) {
        byte[] bytes = pattern(segment.byteSize(), keys);
        segment.copyFrom(MemorySegment.ofArray(bytes));
        return bytes;
    }
}
