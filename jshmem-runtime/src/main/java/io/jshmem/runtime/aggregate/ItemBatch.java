package io.jshmem.runtime.aggregate;

import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.runtime.message.SendOperation;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Items that travel together, in words. An item of bytes begins with a tag and their number, and a relayed one with its PE. */
final class ItemBatch extends SendOperation {
    /** What a batch holds. Each kind fills batches of its own. */
    enum Kind {
        DIRECT,
        /** Items that the receiver passes on. */
        RELAYED,
        /** Relayed items on their second hop, in runs. Each run begins with a word that has its sender and its length. */
        FORWARDED,
        /** Answers to remote calls. They cause no further items, so they are handled even while other items wait. */
        REPLIES
    }

    private static final int OVERHEAD_BYTES = 192;

    final long[] words;
    final MemorySegment memory;
    private final Consumer<ItemBatch> whenSent;

    /** The words that hold items, and those of them that are handled. */
    int length;

    int cursor;

    /** How many drains its sender had finished. */
    int epoch;

    /** The member that pushed the items at the cursor, and where its run ends. */
    int sender;

    int runEnd;

    Kind kind = Kind.DIRECT;

    /** Whether it is for the PE that filled it. It then counts as unsent until it is handled. */
    boolean own;

    ItemBatch(MessageEngine engine, int capacity, Consumer<ItemBatch> whenSent) {
        super(engine);
        this.words = new long[capacity];
        this.memory = MemorySegment.ofArray(words);
        this.whenSent = whenSent;
    }

    /** Returns the Java heap that a batch of this many words takes. */
    static long bytesOf(int capacity) {
        return (long) capacity * Long.BYTES + OVERHEAD_BYTES;
    }

    long bytes() {
        return bytesOf(words.length);
    }

    @Override
    protected void onSent() {
        whenSent.accept(this);
    }
}
