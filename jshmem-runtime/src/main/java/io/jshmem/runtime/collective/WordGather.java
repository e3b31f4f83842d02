package io.jshmem.runtime.collective;

import io.jshmem.spi.Memory;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;

/** Gives every member of a team two words from each member: the sizes, offsets and arguments that must be agreed. */
final class WordGather {
    private static final long RECORD = 2 * Long.BYTES;

    /** This PE's own words: a record, or two words, their complements and a flag. */
    private static final long OWN = 5 * Long.BYTES;

    private final Levels levels;
    private final MemorySegment heap;
    private final long own;
    private final long table;
    private final long[] edges;

    WordGather(Levels levels, MemorySegment heap, long buffer, int size) {
        this.levels = levels;
        this.heap = heap;
        this.own = buffer;
        this.table = buffer + OWN;
        this.edges = new long[size + 1];
        for (int i = 0; i <= size; i++) {
            edges[i] = i * RECORD;
        }
    }

    static long bufferBytes(int size) {
        return OWN + RECORD * size;
    }

    /** No member returns before all have entered, so this is also a sync. */
    void gather(long first, long second) {
        Memory.store(heap, own, Long.BYTES, first);
        Memory.store(heap, own + Long.BYTES, Long.BYTES, second);
        levels.allgather(table, own, edges);
    }

    long first(int member) {
        return Memory.load(heap, table + member * RECORD, Long.BYTES);
    }

    long second(int member) {
        return Memory.load(heap, table + member * RECORD + Long.BYTES, Long.BYTES);
    }

    /** Does {@link TeamCore#agree} with a combiner of maxima. All words are equal if the largest is also the smallest. */
    int agree(Combiner maximum, long first, long second, int flag) {
        Memory.store(heap, own, Long.BYTES, first);
        Memory.store(heap, own + 8, Long.BYTES, ~first);
        Memory.store(heap, own + 16, Long.BYTES, second);
        Memory.store(heap, own + 24, Long.BYTES, ~second);
        Memory.store(heap, own + 32, Long.BYTES, flag);
        levels.reduce(maximum, own, own, OWN);
        boolean equal = ownWord(0) == ~ownWord(1) && ownWord(2) == ~ownWord(3);
        return equal ? (int) ownWord(4) : TeamCore.DIFFERENT;
    }

    private long ownWord(int index) {
        return Memory.load(heap, own + (long) index * Long.BYTES, Long.BYTES);
    }

    /** Reduces one word through the same buffer. */
    long reduce(Combiner combiner, long bits) {
        Memory.store(heap, own, Long.BYTES, bits);
        levels.reduce(combiner, own, own, Long.BYTES);
        return Memory.load(heap, own, Long.BYTES);
    }
}
