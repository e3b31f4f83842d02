package io.jshmem.runtime.team;

import io.jshmem.runtime.collective.CollectiveWorkspace;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The arrays that this PE's nonblocking collectives still need. A later collective or a free waits for those that it would
 * disturb, so it has the effect that it would have after their {@code await}.
 */
final class InFlightOperands {
    /** What one collective writes and reads, in bytes of one Java array or of the heap. */
    static final class Operands {
        private final Object memory;
        private final long dest;
        private final long destBytes;
        private final long source;
        private final long sourceBytes;

        Operands(Object memory, long dest, long destBytes, long source, long sourceBytes) {
            this.memory = memory;
            this.dest = dest;
            this.destBytes = destBytes;
            this.source = source;
            this.sourceBytes = sourceBytes;
        }

        static Operands none() {
            return new Operands(Operands.class, 0, 0, 0, 0);
        }

        /** Tells whether one writes what the other reads or writes. */
        private boolean conflicts(Operands other) {
            return memory == other.memory
                    && (overlap(dest, destBytes, other.dest, other.destBytes)
                            || overlap(dest, destBytes, other.source, other.sourceBytes)
                            || overlap(source, sourceBytes, other.dest, other.destBytes));
        }

        private static boolean overlap(long one, long oneBytes, long other, long otherBytes) {
            return Math.max(one, other) < Math.min(one + oneBytes, other + otherBytes);
        }
    }

    /** In the order of their start. */
    private final Set<Operands> inFlight = new LinkedHashSet<>();

    private volatile boolean empty = true;

    synchronized void add(Operands operands) {
        inFlight.add(operands);
        empty = false;
    }

    synchronized void remove(Operands operands) {
        inFlight.remove(operands);
        empty = inFlight.isEmpty();
    }

    /** Waits, inside a blocking collective, until no nonblocking one conflicts with these operands. */
    void await(CollectiveWorkspace work, Object memory, long dest, long destBytes, long source, long sourceBytes) {
        if (!empty) {
            Operands operands = new Operands(memory, dest, destBytes, source, sourceBytes);
            work.await(() -> !conflictsWithEarlier(operands));
        }
    }

    synchronized boolean conflictsWithEarlier(Operands operands) {
        for (Operands earlier : inFlight) {
            if (earlier == operands) {
                break;
            }
            if (earlier.conflicts(operands)) {
                return true;
            }
        }
        return false;
    }
}
