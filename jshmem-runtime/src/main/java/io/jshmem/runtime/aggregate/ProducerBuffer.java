package io.jshmem.runtime.aggregate;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The latest items of one thread, in a lane for each destination. That thread adds to it with no lock. Any thread that holds
 * the post's lock may deal out what has been added, but only the writer starts a lane anew.
 */
final class ProducerBuffer {
    private static final int ALL_WORDS = 16 << 10;
    private static final int MAX_LANE = 1024;
    private static final int MIN_LANE = 16;
    private static final VarHandle ENDS = MethodHandles.arrayElementVarHandle(int[].class);

    private final BatchQueues belts;
    private final int itemWords;
    private final int laneWords;
    private final long[] words;

    /** For each lane, the words added and the words dealt out. */
    private final int[] ends;

    private final int[] starts;

    /** A hint that some lane holds items. */
    boolean written;

    /** Makes the log for items of so many words; with 0 it takes none. */
    ProducerBuffer(BatchQueues belts, int nPes, int itemWords) {
        this.belts = belts;
        this.itemWords = itemWords;
        int share = Math.clamp(ALL_WORDS / nPes, MIN_LANE, MAX_LANE);
        this.laneWords = itemWords == 0 ? 0 : Math.min(share, belts.batchWords) & -2;
        this.words = new long[nPes * laneWords];
        this.ends = new int[nPes];
        this.starts = new int[nPes];
    }

    /** Adds an item, unless there is no such PE or its lane is full. */
    boolean tryAdd(long first, long second, int pe) {
        if (pe < 0 || pe >= ends.length || ends[pe] == laneWords) {
            return false;
        }
        int end = ends[pe];
        words[pe * laneWords + end] = first;
        if (itemWords == 2) {
            words[pe * laneWords + end + 1] = second;
        }
        written = true;
        ENDS.setRelease(ends, pe, end + itemWords);
        return true;
    }

    /** Moves one lane's items to their batches, and returns their number. */
    int deal(int pe, boolean byWriter) {
        int end = (int) ENDS.getAcquire(ends, pe);
        int start = starts[pe];
        if (end > start) {
            belts.addAll(pe, words, pe * laneWords + start, end - start, itemWords);
        }
        starts[pe] = byWriter ? 0 : end;
        if (byWriter) {
            ends[pe] = 0;
        }
        return end == start ? 0 : (end - start) / itemWords;
    }

    int dealAll(boolean byWriter) {
        int items = 0;
        for (int pe = 0; pe < ends.length && laneWords > 0; pe++) {
            items += deal(pe, byWriter);
        }
        if (byWriter) {
            written = false;
        }
        return items;
    }

    /** Returns the number of items that have not been dealt out. */
    int size() {
        int items = 0;
        for (int pe = 0; pe < ends.length && laneWords > 0; pe++) {
            items += ((int) ENDS.getAcquire(ends, pe) - starts[pe]) / itemWords;
        }
        return items;
    }
}
