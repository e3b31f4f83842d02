package io.jshmem.runtime.aggregate;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The latest items of the thread that created an aggregator, in a section for each destination. That thread adds to it as
 * {@link io.jshmem.spi.AggregatorCore#producerBuffer} describes. The methods here need the message engine's lock. Any thread may
 * transfer what has been added, but only the producer starts a section anew.
 */
final class ProducerBuffer {
    /** Is told of the items that leave a section. */
    interface Counter {
        void add(int pe, int items);
    }

    private static final int ALL_WORDS = 32 << 10;
    private static final int MIN_SECTION_WORDS = 16;

    final long[] words;

    /** A hint, read without the lock, that some section is open and so may hold items. */
    boolean isOpen;

    private final Thread producer = Thread.currentThread();
    private final BatchQueues batches;
    private final Counter counter;
    private final int itemWords;
    private final int sectionWords;
    private final MemorySegment memory;
    /** For each section, the index up to which its items have been transferred. */
    private final int[] starts;

    /** Makes the buffer for items of so many words; with 0 it takes none. */
    ProducerBuffer(BatchQueues batches, int nPes, int itemWords, Counter counter) {
        this.counter = counter;
        this.batches = batches;
        this.itemWords = itemWords;
        this.sectionWords = Math.min(Math.max(ALL_WORDS / nPes, MIN_SECTION_WORDS), batches.batchWords) & -2;
        this.starts = new int[itemWords == 0 ? 0 : nPes];
        this.words = new long[starts.length * (2 + sectionWords)];
        this.memory = MemorySegment.ofArray(words);
    }

    /** Adds an item to a section that the caller has just transferred, and opens it for more, if the caller is the producer. */
    boolean tryOpen(long first, long second, int pe) {
        if (Thread.currentThread() != producer) {
            return false;
        }
        int start = 2 * starts.length + pe * sectionWords;
        words[start] = first;
        words[start + 1] = second;
        starts[pe] = start;
        words[2 * pe] = (long) start + itemWords;
        words[2 * pe + 1] = (long) start + sectionWords;
        isOpen = true;
        return true;
    }

    /** Sends one section's items or moves them to their batches, and returns their number. */
    int transfer(int pe) {
        int from = starts[pe];
        int count = (int) words[2 * pe] - from;
        VarHandle.acquireFence();
        if (count > 0 && !batches.trySend(pe, memory, from, count)) {
            batches.addAll(pe, words, from, count, itemWords);
        }
        starts[pe] += count;
        if (count > 0) {
            counter.add(pe, count / itemWords);
        }
        return count / itemWords;
    }

    /** The producer also closes the sections, so that later polls need not look at them. */
    int transferAll() {
        int items = 0;
        for (int pe = 0; pe < starts.length && isOpen; pe++) {
            items += transfer(pe);
        }
        if (isOpen && Thread.currentThread() == producer) {
            close();
        }
        return items;
    }

    /** Makes the next push to each member take the lock, and returns the number of items that have not been transferred. */
    int close() {
        int items = 0;
        for (int pe = 0; pe < starts.length; pe++) {
            words[2 * pe + 1] = 0;
            items += ((int) words[2 * pe] - starts[pe]) / itemWords;
        }
        isOpen = false;
        return items;
    }
}
