package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElementCopyTest {
    private static final int COUNT = 9;

    @ParameterizedTest
    @ValueSource(ints = {Integer.BYTES, Long.BYTES})
    void eachPairOfSegmentKindsHasItsOwnLoopsWhichCopyRightly(int width) {
        byte[] source = new byte[256];
        new SplittableRandom(width).nextBytes(source);
        byte[] expected = new byte[256];
        for (int i = 0; i < COUNT; i++) {
            System.arraycopy(source, 1 + 24 * i, expected, 3 + 16 * i, width);
        }
        Set<Class<?>> loops = new HashSet<>();
        for (MemorySegment from : kinds()) {
            from.copyFrom(MemorySegment.ofArray(source));
            for (MemorySegment to : kinds()) {
                StridedCopy.write(to, 3, 16, from, 1, 24, width, COUNT);

                assertThat(to.toArray(JAVA_BYTE)).isEqualTo(expected);
                assertThat(ElementCopy.between(from, to)).isSameAs(ElementCopy.between(from.asSlice(8), to));
                loops.add(ElementCopy.between(from, to).getClass());
            }
        }
        assertThat(loops).hasSize(9);
    }

    private static List<MemorySegment> kinds() {
        return List.of(
                Arena.ofAuto().allocate(256),
                MemorySegment.ofArray(new byte[256]),
                MemorySegment.ofArray(new double[32]));
    }
}
