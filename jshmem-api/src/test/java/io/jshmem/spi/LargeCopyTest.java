package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies around the sizes that {@link Memory} splits into pieces. */
class LargeCopyTest {
    private static final int INTS_PER_MIB = (1 << 20) / Integer.BYTES;

    @ParameterizedTest
    @ValueSource(
            ints = {2 * INTS_PER_MIB, 2 * INTS_PER_MIB + 1, 5 * INTS_PER_MIB + 3, 8 * INTS_PER_MIB, 8 * INTS_PER_MIB + 1
            })
    void overlappingRangesAndArraysArriveWhole(int count) {
        int[] expected = new SplittableRandom(count).ints(count + 7L).toArray();
        long bytes = (long) count * Integer.BYTES;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment heap = arena.allocateFrom(JAVA_INT, expected);

            Memory.copy(heap, 4, heap, 24, bytes);
            System.arraycopy(expected, 1, expected, 6, count);
            Memory.copy(heap, 20, heap, 8, bytes);
            System.arraycopy(expected, 5, expected, 2, count);
            assertThat(Arrays.mismatch(heap.toArray(JAVA_INT), expected)).isEqualTo(-1);

            int[] array = new int[count + 1];
            Memory.read(heap, 0, array, 4, bytes);
            Memory.write(heap, 12, array, 4, bytes);
            System.arraycopy(expected, 0, expected, 3, count);
            assertThat(Arrays.mismatch(heap.toArray(JAVA_INT), expected)).isEqualTo(-1);
        }
    }
}
