package io.jshmem.runtime.heap;

import static io.jshmem.runtime.heap.FirstFitAllocator.GRANULE;
import static io.jshmem.runtime.heap.FirstFitAllocator.NO_ROOM;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The allocator against a model that keeps one bit a granule. */
class FirstFitAllocatorTest {
    private static final int GRANULES = 256;

    private record Block(long offset, long bytes) {}

    @Property(seed = "1", tries = 100)
    void placesEveryBlockWhereTheFirstFitIs(@ForAll long seed) {
        Random random = new Random(seed);
        FirstFitAllocator allocator = new FirstFitAllocator(0, GRANULES * GRANULE);
        BitSet used = new BitSet();
        List<Block> blocks = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            long bytes = 1L + random.nextInt(random.nextBoolean() ? 200 : 4000);
            int action = random.nextInt(5);
            if (action < 2 && !blocks.isEmpty()) {
                Block block = blocks.remove(random.nextInt(blocks.size()));
                allocator.free(block.offset, block.bytes);
                used.clear(first(block), end(block));
            } else if (action == 2) {
                Block block = new Block(random.nextInt(GRANULES) * GRANULE, bytes);
                assertThat(allocator.claim(block.offset, bytes)).isEqualTo(take(used, block, blocks));
            } else {
                long alignment = 8L << random.nextInt(9);
                long expected = 0;
                while (expected < GRANULES * GRANULE && !take(used, new Block(expected, bytes), blocks)) {
                    expected += Math.max(GRANULE, alignment);
                }
                assertThat(allocator.allocate(bytes, alignment))
                        .isEqualTo(expected < GRANULES * GRANULE ? expected : NO_ROOM);
            }
            assertThat(allocator.available()).isEqualTo((GRANULES - used.cardinality()) * GRANULE);
        }
        blocks.forEach(block -> allocator.free(block.offset, block.bytes));
        assertThat(allocator.largestFreeRange()).isEqualTo(GRANULES * GRANULE);
    }

    /** A search through the holes would take 10^11 steps, and meet the time-out. */
    @Test
    void holesThatAreTooSmallOrBadlyAlignedCostNothing() {
        int holes = 300_000;
        FirstFitAllocator allocator = new FirstFitAllocator(0, 1L << 40);
        allocator.allocate(2 * GRANULE * holes, GRANULE);
        for (long hole = 0; hole < holes; hole++) {
            allocator.free((2 * hole + 1) * GRANULE, GRANULE);
        }
        allocator.claim((2L * holes - 1) * GRANULE, GRANULE);
        for (long block = holes; block < 2L * holes; block++) {
            long offset =
                    block % 2 == 0 ? allocator.allocate(2 * GRANULE, GRANULE) : allocator.allocate(1, 2 * GRANULE);
            assertThat(offset).isGreaterThanOrEqualTo(2 * GRANULE * holes);
        }
        assertThat(allocator.allocate(1, 8)).isEqualTo(GRANULE);
    }

    private static boolean take(BitSet used, Block block, List<Block> blocks) {
        if (end(block) > GRANULES || !used.get(first(block), end(block)).isEmpty()) {
            return false;
        }
        used.set(first(block), end(block));
        blocks.add(block);
        return true;
    }

    private static int first(Block block) {
        return (int) (block.offset / GRANULE);
    }

    private static int end(Block block) {
        return (int) Math.ceilDiv(block.offset + block.bytes, GRANULE);
    }
}
