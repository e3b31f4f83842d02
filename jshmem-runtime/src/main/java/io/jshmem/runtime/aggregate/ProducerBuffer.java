package io.jshmem.runtime.aggregate;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The latest items of one thread, in a section for each destination. That thread adds to it with no lock. Any thread that holds
 * the message engine's lock may transfer what has been added, but only the writer starts a section anew.
 */
final class ProducerBuffer {
    private static final int ALL_WORDS = 16 << 10;
    private static final int MAX_SECTION_WORDS = 1024;
    private static final int MIN_SECTION_WORDS = 16;
    private static final VarHandle ENDS = MethodHandles.arrayElementVarHandle(int[].class);

    private final BatchQueues batches;
    private final int itemWords;
    private final int sectionWords;
    private final long[] words;

    /** For each section, the words added and the words transferred. */
    private final int[] ends;

    private final int[] starts;

    /** A hint that some section holds items. */
    boolean written;

    /** Makes the producer buffer for items of so many words; with 0 it takes none. */
    ProducerBuffer(BatchQueues batches, int nPes, int itemWords) {
        this.batches = batches;
        this.itemWords = itemWords;
        int share = Math.clamp(ALL_WORDS / nPes, MIN_SECTION_WORDS, MAX_SECTION_WORDS);
        this.sectionWords = itemWords == 0 ? 0 : Math.min(share, batches.batchWords) & -2;
        this.words = new long[nPes * sectionWords];
        this.ends = new int[nPes];
        this.starts = new int[nPes];
    }

    /** Adds an item, unless there is no such PE or its section is full. */
    boolean tryAdd(long first, long second, int pe) {
        if (pe < 0 || pe >= ends.length || ends[pe] == sectionWords) {
            return false;
        }
        int end = ends[pe];
        words[pe * sectionWords + end] = first;
        if (itemWords == 2) {
            words[pe * sectionWords + end + 1] = second;
        }
        written = true;
        ENDS.setRelease(ends, pe, end + itemWords);
        return true;
    }

    /** Moves one section's items to their batches, and returns their number. */
    int transfer(int pe, boolean byWriter) {
        int end = (int) ENDS.getAcquire(ends, pe);
        int start = starts[pe];
        if (end > start) {
            batches.addAll(pe, words, pe * sectionWords + start, end - start, itemWords);
        }
        starts[pe] = byWriter ? 0 : end;
        if (byWriter) {
            ends[pe] = 0;
        }
        return end == start ? 0 : (end - start) / itemWords;
    }

    int transferAll(boolean byWriter) {
        int items = 0;
        for (int pe = 0; pe < ends.length && sectionWords > 0; pe++) {
            items += transfer(pe, byWriter);
        }
        if (byWriter) {
            written = false;
        }
        return items;
    }

    /** Returns the number of items that have not been transferred. */
    int size() {
        int items = 0;
        for (int pe = 0; pe < ends.length && sectionWords > 0; pe++) {
            items += ((int) ENDS.getAcquire(ends, pe) - starts[pe]) / itemWords;
        }
        return items;
    }
}
