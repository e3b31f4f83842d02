package io.jshmem.layout;

import static io.jshmem.layout.Layout.DOUBLE;
import static io.jshmem.layout.Layout.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.jshmem.spi.shape.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class LayoutTest {
    private static final long[] ONES = {1, 1};

    private static List<Long> bounds(Layout layout) {
        return List.of(layout.lowerBound(), layout.upperBound(), layout.extent(), layout.size());
    }

    @Example
    void boundsAreThoseOfMpi() {
        Layout resized = Layout.resized(INT, -3, 9);
        long[] places = {-4, 7};
        assertThat(Layout.vector(2, 1, 4, INT).extent()).isEqualTo(20);
        assertThat(bounds(Layout.contiguous(2, resized))).containsExactly(-3L, 15L, 18L, 8L);
        assertThat(bounds(Layout.hindexed(ONES, places, resized))).containsExactly(-7L, 13L, 20L, 8L);
        assertThat(bounds(Layout.struct(ONES, places, resized, resized))).containsExactly(-7L, 13L, 20L, 8L);
        assertThat(bounds(Layout.indexed(ONES, places, resized))).containsExactly(-39L, 69L, 108L, 8L);
        assertThat(bounds(Layout.hvector(2, 1, 14, resized))).containsExactly(-3L, 20L, 23L, 8L);
        assertThat(bounds(Layout.vector(2, 1, 14, resized))).containsExactly(-3L, 132L, 135L, 8L);
        assertThat(bounds(Layout.struct(ONES, new long[] {0, 8}, DOUBLE, Layout.BYTE)))
                .containsExactly(0L, 16L, 16L, 9L);
    }

    @Property(tries = 2000, seed = "1", shrinking = ShrinkingMode.OFF)
    void randomNestedLayoutsAgreeWithTheTypeMap(@ForAll long seed) {
        Random random = new Random(seed);
        TypeMap model = TypeMap.random(random, 1 + random.nextInt(4));
        Layout layout = model.layout();
        int size = model.bytes().size();
        assertThat(bounds(layout))
                .containsExactly(model.lower(), model.lower() + model.extent(), model.extent(), (long) size);
        assertThat(List.of(layout.trueLowerBound(), layout.trueUpperBound()))
                .containsExactly(model.trueLower(), model.trueUpper());

        int origin = (int) Math.max(0, -model.trueLower());
        byte[] source = new byte[origin + (int) Math.max(0, model.trueUpper())];
        random.nextBytes(source);
        byte[] expectedPacked = new byte[size];
        byte[] expectedSpread = new byte[source.length];
        for (int i = 0; i < size; i++) {
            int at = origin + model.bytes().get(i).intValue();
            expectedPacked[i] = source[at];
            expectedSpread[at] = source[at];
        }
        byte[] packed = new byte[size];
        byte[] spread = new byte[source.length];
        int largestChunk = random.nextBoolean() ? 7 : 2 * size + 1;
        for (int position = 0; position < size; ) {
            MemorySegment chunk = MemorySegment.ofArray(new byte[1 + random.nextInt(largestChunk)]);
            long bytes = layout.pack(MemorySegment.ofArray(source), origin, position, chunk);
            assertThat(bytes).isEqualTo(Math.min(chunk.byteSize(), size - position));
            MemorySegment.copy(chunk, 0, MemorySegment.ofArray(packed), position, bytes);
            position += (int) layout.unpack(MemorySegment.ofArray(spread), origin, position, chunk);
        }
        assertThat(packed).isEqualTo(expectedPacked);
        assertThat(spread).isEqualTo(expectedSpread);
    }

    @Example
    void aSubarrayHasItsBoxAndTheBoundsOfTheWholeArray() {
        Layout box = Layout.subarray(new long[] {3, 4, 5}, new long[] {2, 2, 3}, new long[] {1, 2, 1}, INT);
        assertThat(bounds(box)).containsExactly(0L, 240L, 240L, 48L);
        int[] packed = new int[12];
        box.pack(MemorySegment.ofArray(IntStream.range(0, 60).toArray()), 0, 0, MemorySegment.ofArray(packed));
        assertThat(packed).containsExactly(31, 32, 33, 36, 37, 38, 51, 52, 53, 56, 57, 58);
        assertThat(bounds(Layout.subarray(ONES, new long[] {0, 1}, new long[] {1, 0}, INT)))
                .containsExactly(0L, 4L, 4L, 0L);
        for (long[] starts : new long[][] {{0, 1}, {-1, 0}, {0}, {Long.MAX_VALUE, 0}}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Layout.subarray(ONES, ONES, starts, INT))
                    .withMessageContaining("array of [1, 1]");
        }
    }

    @Example
    void adjacentBlocksMerge() {
        Layout touching = Layout.struct(new long[] {2, 1}, new long[] {0, 8}, INT, DOUBLE);
        assertThat(Layout.vector(1000, 3, 3, touching).shape).isEqualTo(Shape.block(0, 48_000));
        assertThat(Layout.indexed(new long[] {2, 1, 3}, new long[] {0, 2, 9}, INT).shape)
                .isEqualTo(new Shape.Blocks(0, 12, 36, 2));
    }

    @Example
    void nestingIsNotExpandedAndPackingResumesAnywhereAtOnce() {
        Layout layout = Layout.vector(2, 1, 2, Layout.BYTE);
        for (int level = 0; level < 3; level++) {
            layout = Layout.hvector(100_000, 1, 1, layout);
        }
        assertThat(layout.size()).isEqualTo(2_000_000_000_000_000L);
        byte[] source = new byte[300_000];
        source[299_997] = 5;
        source[299_999] = 6;
        byte[] tail = new byte[2];
        layout.pack(MemorySegment.ofArray(source), 0, layout.size() - 2, MemorySegment.ofArray(tail));
        assertThat(tail).containsExactly(5, 6);
    }

    @Example
    void aLayoutThatLeavesItsArrayIsRefusedBeforeAnyByteMoves() {
        int[] dest = new int[4];
        MemorySegment packed = MemorySegment.ofArray(new int[] {1, 2});
        for (Layout layout : List.of(Layout.vector(2, 1, 4, INT), Layout.vector(2, 1, -1, INT))) {
            assertThatIndexOutOfBoundsException()
                    .isThrownBy(() -> layout.unpack(MemorySegment.ofArray(dest), 0, 0, packed))
                    .withMessageContaining("has 16 bytes");
        }
        assertThat(dest).containsOnly(0);
    }

    @Example
    void impossibleDescriptionsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.contiguous(-1, INT));
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.vector(2, -1, 1, INT));
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.contiguous(1L << 62, INT));
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.hvector(3, 1, Long.MAX_VALUE, INT));
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.indexed(ONES, new long[1], INT));
        assertThatIllegalArgumentException().isThrownBy(() -> Layout.struct(ONES, ONES, INT));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> {
                    Layout deep = INT;
                    for (int level = 0; level < 200; level++) {
                        deep = Layout.struct(ONES, new long[] {0, -9}, deep, DOUBLE);
                    }
                })
                .withMessageContaining("100 deep");
    }
}
