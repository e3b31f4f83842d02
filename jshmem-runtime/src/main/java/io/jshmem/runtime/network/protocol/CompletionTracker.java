package io.jshmem.runtime.network.protocol;

import java.util.Arrays;

/** The links on which one context has unconfirmed operations, so that its quiet waits for those and no others. */
final class CompletionTracker {
    static final int ALL = -1;
    static final int NONE = -2;

    /** By link index: the sequence number of the context's latest operation there, or 0. */
    private long[] sequences = new long[4];

    private PeerLink[] links = new PeerLink[4];

    /** Volatile so that a quiet with nothing to do takes no lock. */
    private volatile int count;

    boolean isEmpty() {
        return count == 0;
    }

    void note(PeerLink link) {
        if (link.index >= sequences.length) {
            sequences = Arrays.copyOf(sequences, 2 * link.index);
            links = Arrays.copyOf(links, sequences.length);
        }
        if (sequences[link.index] == 0) {
            int place = count;
            links[place] = link;
            count = place + 1;
        }
        sequences[link.index] = link.sentSequence;
    }

    /**
     * Tells whether the operations up to a sequence number are confirmed, and pings the peers that have not been asked yet.
     * The limit keeps other threads' later operations from delaying a quiet indefinitely. Writes to the PE {@code fenced}
     * need no confirmation; a get does, since its data may be read after later operations are applied.
     */
    boolean settle(int pe, int fenced, long limit, ProtocolEngine engine) {
        boolean settled = true;
        int left = count;
        for (int i = left - 1; i >= 0; i--) {
            PeerLink link = links[i];
            long needed = Math.min(sequences[link.index], limit);
            if (link.requests.ackedSequence >= sequences[link.index]) {
                sequences[link.index] = 0;
                links[i] = links[--left];
                count = left;
            } else if ((pe == ALL || pe == link.pe)
                    && link.requests.ackedSequence < needed
                    && (link.pe != fenced || !link.requests.isEmpty())) {
                settled = false;
                if (link.requests.requestedSequence < needed) {
                    engine.ping(link, 0);
                }
            }
        }
        return settled;
    }
}
