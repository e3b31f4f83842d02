package io.jshmem.runtime.core;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts the items, remote calls and messages that this PE has sent and consumed. Over the whole job the two must
 * agree.
 */
public final class DeliveryCounts {
    /** What is counted, with the words for its report. */
    public enum Kind {
        ITEMS("items pushed to aggregators", "handled", "Call drain() before close() or finalize"),
        CALLS("remote calls", "run", "Await them, or call drain() before close() or finalize"),
        MESSAGES("messages sent", "received", "Call receive() for each before close() or finalize");

        private final String sent;
        private final String consumed;
        private final String fix;

        Kind(String sent, String consumed, String fix) {
            this.sent = sent;
            this.consumed = consumed;
            this.fix = fix;
        }
    }

    /** The counts of one aggregator, Rpc or messenger. */
    public final class Account {
        private final int index;
        private long sent;
        private long consumed;
        private boolean discarded;

        private Account(Kind kind) {
            this.index = 2 * kind.ordinal();
        }

        /** Replaces the counts that were set before. */
        public synchronized void set(long nowSent, long nowConsumed) {
            if (!discarded) {
                totals.addAndGet(index, nowSent - sent);
                totals.addAndGet(index + 1, nowConsumed - consumed);
                sent = nowSent;
                consumed = nowConsumed;
            }
        }

        /** Removes these counts from the totals permanently. */
        public synchronized void discard() {
            set(0, 0);
            discarded = true;
        }
    }

    private static final int WORDS = 2 * Kind.values().length;

    /** For each kind, the number sent and the number consumed. */
    private final AtomicLongArray totals = new AtomicLongArray(WORDS);

    public Account open(Kind kind) {
        return new Account(kind);
    }

    public byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(WORDS * Long.BYTES);
        for (int i = 0; i < WORDS; i++) {
            bytes.putLong(totals.get(i));
        }
        return bytes.array();
    }

    /** Reads the counts from every PE's bytes, and describes what is missing from their sum. */
    public static Optional<String> findLoss(List<ByteBuffer> pes) {
        List<String> losses = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            long sent = 0;
            long consumed = 0;
            for (ByteBuffer counts : pes) {
                sent += counts.getLong();
                consumed += counts.getLong();
            }
            if (sent > consumed) {
                losses.add((sent - consumed) + " of the " + sent + " " + kind.sent + " were never " + kind.consumed
                        + ". " + kind.fix + ", or discard() on every member to abandon them.");
            } else if (sent < consumed) {
                losses.add(
                        "only some members called discard() for their " + kind.sent + "; every member must call it.");
            }
        }
        return losses.isEmpty() ? Optional.empty() : Optional.of(String.join("\n  ", losses));
    }
}
