package io.jshmem.runtime.collective;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;

/** Gives every member of a team two words from each member: the sizes, offsets and arguments that must be agreed. */
public final class MetadataAllgather {
    /** What {@link #agree} returns in place of a member. */
    public static final int NOBODY = -1;

    public static final int DIFFERENT = -2;

    private static final long RECORD = 2 * Long.BYTES;

    /** This PE's own words: a record, or two words, their complements and a flag. */
    private static final long OWN = 5 * Long.BYTES;

    private final HierarchicalCollectives algorithms;
    private final MemorySegment heap;
    private final int rank;
    private final long own;
    private final long table;
    private final long[] bounds;

    MetadataAllgather(HierarchicalCollectives algorithms, long buffer, TeamTopology topology) {
        int size = topology.members.length;
        this.algorithms = algorithms;
        this.rank = topology.rank;
        this.heap = algorithms.work.heap;
        this.own = buffer;
        this.table = buffer + OWN;
        this.bounds = new long[size + 1];
        for (int i = 0; i <= size; i++) {
            bounds[i] = i * RECORD;
        }
    }

    static long bufferBytes(int size) {
        return OWN + RECORD * size;
    }

    /** No member returns before all have entered, so this is also a sync. */
    public void gather(long first, long second) {
        Memory.store(heap, own, Long.BYTES, first);
        Memory.store(heap, own + Long.BYTES, Long.BYTES, second);
        algorithms.allgather(table, own, bounds);
    }

    /** Returns the two words of every member, in member order. */
    public long[] gatherAll(long first, long second) {
        gather(first, second);
        long[] words = new long[2 * (bounds.length - 1)];
        Memory.read(heap, table, words, 0, bounds[bounds.length - 1]);
        return words;
    }

    /** Returns the first member whose words are not member 0's, once all know that there is one. */
    public int firstToDiffer(long first, long second) {
        gather(first, second);
        int member = 1;
        while (member < bounds.length - 2 && first(member) == first(0) && second(member) == second(0)) {
            member++;
        }
        return member;
    }

    public long first(int member) {
        return Memory.load(heap, table + member * RECORD, Long.BYTES);
    }

    public long second(int member) {
        return Memory.load(heap, table + member * RECORD + Long.BYTES, Long.BYTES);
    }

    /**
     * Compares two words among the members, in messages of fixed size: all are equal if the largest is also the smallest.
     * Returns {@link #DIFFERENT}, or else the last member that raised its flag, or {@link #NOBODY}. It is also a sync.
     */
    public int agree(long first, long second, boolean flag) {
        Memory.store(heap, own, Long.BYTES, first);
        Memory.store(heap, own + 8, Long.BYTES, ~first);
        Memory.store(heap, own + 16, Long.BYTES, second);
        Memory.store(heap, own + 24, Long.BYTES, ~second);
        Memory.store(heap, own + 32, Long.BYTES, flag ? rank : NOBODY);
        algorithms.reduce(algorithms.work.accumulator(ReduceOp.MAX, ElementType.LONG), own, own, OWN);
        boolean equal = ownWord(0) == ~ownWord(1) && ownWord(2) == ~ownWord(3);
        return equal ? (int) ownWord(4) : DIFFERENT;
    }

    private long ownWord(int index) {
        return Memory.load(heap, own + (long) index * Long.BYTES, Long.BYTES);
    }

    public long scan(ReductionAccumulator accumulator, long bits, boolean inclusive) {
        algorithms.prepareScan();
        Memory.store(heap, own, Long.BYTES, bits);
        algorithms.scan(accumulator, own, own, Long.BYTES, inclusive);
        return ownWord(0);
    }

    /** Reduces one word through the same buffer. */
    public long reduce(ReductionAccumulator accumulator, long bits) {
        Memory.store(heap, own, Long.BYTES, bits);
        algorithms.reduce(accumulator, own, own, Long.BYTES);
        return Memory.load(heap, own, Long.BYTES);
    }
}
