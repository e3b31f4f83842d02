package io.jshmem.bench.routines;

import io.jshmem.SymmetricArray;
import io.jshmem.bench.harness.Run;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Generates and checks the data that transfers move. Each byte depends on its PE and its offset, and none is zero. Only
 * segments of the symmetric heap are accessed, so that checking does not pollute the JDK's type profiles.
 */
final class TestPattern {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private TestPattern() {}

    /**
     * Returns the value to pass as {@code pe} to the other methods after its payload has changed {@code changes} times.
     */
    static int seed(Run run, int pe, int changes) {
        return pe + changes * run.nPes();
    }

    /** Fills this PE's copy of {@code array} with the payload of {@code pe}. */
    static void fill(SymmetricArray<?, ?> array, int pe) {
        MemorySegment memory = array.localSegment();
        long words = memory.byteSize() / Long.BYTES;
        for (long word = 0; word < words; word++) {
            memory.set(WORD, word * Long.BYTES, word(pe, word));
        }
        for (long at = words * Long.BYTES; at < memory.byteSize(); at++) {
            memory.set(ValueLayout.JAVA_BYTE, at, byteAt(pe, at));
        }
    }

    /** Fails the run unless the bytes from {@code at} are the payload of {@code pe} from {@code from}. */
    static void check(Run run, MemorySegment memory, long at, int pe, long from, long bytes) {
        long done = 0;
        while (from % Long.BYTES == 0
                && done + Long.BYTES <= bytes
                && memory.get(WORD, at + done) == word(pe, (from + done) / Long.BYTES)) {
            done += Long.BYTES;
        }
        for (; done < bytes; done++) {
            checkByte(run, memory, at + done, byteAt(pe, from + done));
        }
    }

    /** Fails the run unless the bytes from {@code at} are still zero. */
    static void checkUntouched(Run run, MemorySegment memory, long at, long bytes) {
        for (long done = 0; done < bytes; done++) {
            checkByte(run, memory, at + done, (byte) 0);
        }
    }

    private static void checkByte(Run run, MemorySegment memory, long at, byte expected) {
        byte actual = memory.get(ValueLayout.JAVA_BYTE, at);
        if (actual != expected) {
            run.expect(expected, actual, "byte " + at + " of the destination");
        }
    }

    private static byte byteAt(int pe, long offset) {
        return (byte) (word(pe, offset / Long.BYTES) >>> (offset % Long.BYTES * Byte.SIZE));
    }

    private static long word(int pe, long index) {
        return ((index + 1) * 0x9E3779B97F4A7C15L + pe * 0xC2B2AE3D27D4EB4FL) | 0x0101010101010101L;
    }
}
