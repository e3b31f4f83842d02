package io.jshmem.spi;

/** One aggregator on this PE. Its items are all of one kind: one word, two words, or bytes. */
public interface AggregatorCore {
    /** Takes items of words. */
    interface WordHandler {
        /** Handles the items from the cursor's position to its end. It leaves the position behind an item whose handler throws. */
        void handle(long[] words, ItemCursor cursor);
    }

    /** Takes items of bytes, which are valid until it returns. The tag is 0 but for the replies to remote calls. */
    interface ByteHandler {
        void handle(int tag, byte[] bytes, int length);
    }

    /** The most bytes of an item. */
    int MAX_ITEM_BYTES = 1 << 30;

    /** Lets the handler run, once all that it needs exists. */
    void start();

    /**
     * Returns the array to which the creating thread adds items of words without a lock. It is empty for items of bytes. For each
     * member it begins with two indices: where the next item goes, and the limit. While the first is below the second, the thread
     * writes the item there and then, behind a fence, advances the first. Otherwise it calls {@link #push(long, long, int)}.
     */
    long[] producerBuffer();

    void push(long first, long second, int pe);

    void push(byte[] bytes, int pe);

    /** Returns the cursor of every run that the handler is given. */
    ItemCursor cursor();

    int nPes();

    void progress();

    void drain();

    void close();

    void discard();
}
