package io.jshmem.spi;

/** One aggregator on this PE. Its items are all of one kind: one word, two words, or bytes. */
public interface AggregatorCore {
    /** Takes items of one or two words. Of one word, the second means nothing. */
    interface WordHandler {
        void handle(long first, long second);
    }

    /** Takes items of bytes, which are good until it returns. */
    interface ByteHandler {
        void handle(byte[] bytes, int length);
    }

    /** The most bytes of an item. */
    int MAX_ITEM_BYTES = 1 << 30;

    /** Lets the handler run, once all that it needs exists. */
    void start();

    void push(long first, long second, int pe);

    void push(byte[] bytes, int pe);

    void progress();

    void drain();

    void close();

    void discard();
}
