package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.debug.UnorderedWriteTable.Entry;
import io.jshmem.runtime.profile.CallSite;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Detects reads of data that another PE has written without a fence or quiet. Such a write becomes a hazard when this PE
 * passes a flag or a sync that the writer reached after it, because the program is then likely to assume that the write has
 * arrived. Reading a hazard aborts the job.
 */
final class UnorderedReadDetector {
    private enum State {
        UNSEEN,
        BEHIND_FLAG,
        BEHIND_SYNC,
        /** The program has waited for it or polled it, or may know of its arrival in a way that is not tracked here. */
        HARMLESS
    }

    private static final class Write {
        final int writer;
        final Entry entry;
        State state = State.UNSEEN;

        Write(int writer, Entry entry) {
            this.writer = writer;
            this.entry = entry;
        }

        boolean isHazard() {
            return state == State.BEHIND_FLAG || state == State.BEHIND_SYNC;
        }
    }

    private final PeerTable peers;
    private final UnorderedWriteTable table;

    /** By writer and slot. */
    private final Map<Integer, Write> writes = new HashMap<>();

    /** The table's change count when it last held only harmless writes. */
    private volatile long harmlessAt;

    private long readAt;

    UnorderedReadDetector(PeerTable peers, UnorderedWriteTable table) {
        this.peers = peers;
        this.table = table;
    }

    void onRead(long offset, long bytes) {
        if (table.changes() != harmlessAt) {
            check(offset, bytes);
        }
    }

    void onFlag(long offset, long bytes) {
        if (table.changes() != harmlessAt) {
            passFlag(offset, bytes);
        }
    }

    /** Runs while the chosen writers are all inside one collective with this PE. */
    synchronized void onSync(IntPredicate writers) {
        for (Write write : current()) {
            if (write.state == State.UNSEEN
                    && write.entry.site() != UnorderedWriteTable.NO_SITE
                    && writers.test(write.writer)) {
                write.state = State.BEHIND_SYNC;
            }
        }
    }

    /** A remote read may tell this PE that the writer has done a quiet, so it clears the hazards. */
    synchronized void onRemoteRead() {
        for (Write write : writes.values()) {
            write.state = write.isHazard() ? State.HARMLESS : write.state;
        }
    }

    synchronized void forget(long offset, long bytes) {
        for (Write write : current()) {
            write.state = write.entry.overlaps(offset, bytes) ? State.HARMLESS : write.state;
        }
    }

    private synchronized void check(long offset, long bytes) {
        boolean allHarmless = true;
        for (Write write : current()) {
            if (write.entry.overlaps(offset, bytes)) {
                if (write.isHazard()) {
                    throw peers.job.fail(describe(write));
                }
                write.state = State.HARMLESS;
            }
            allHarmless &= write.state == State.HARMLESS;
        }
        harmlessAt = allHarmless ? readAt : harmlessAt;
    }

    /** Of several writes to the flag, the earliest may be the one that was seen. */
    private synchronized void passFlag(long offset, long bytes) {
        Map<Integer, Long> flags = new HashMap<>();
        for (Write write : current()) {
            if (write.entry.overlaps(offset, bytes) && write.state != State.HARMLESS) {
                flags.merge(write.writer, write.entry.number(), Math::min);
                write.state = State.HARMLESS;
            }
        }
        for (Write write : writes.values()) {
            if (write.state == State.UNSEEN
                    && write.entry.site() != UnorderedWriteTable.NO_SITE
                    && write.entry.number() < flags.getOrDefault(write.writer, 0L)) {
                write.state = State.BEHIND_FLAG;
            }
        }
    }

    private Collection<Write> current() {
        long changes = table.changes();
        for (int key = 0; changes != readAt && key < peers.nPes() * UnorderedWriteTable.SLOTS; key++) {
            int writer = key / UnorderedWriteTable.SLOTS;
            Entry entry = table.read(writer, key % UnorderedWriteTable.SLOTS);
            Write known = writes.isEmpty() ? null : writes.get(key);
            if (entry != null && (known == null || !entry.equals(known.entry))) {
                writes.put(key, new Write(writer, entry));
            } else if (entry == null && known != null) {
                writes.remove(key);
            }
        }
        readAt = changes;
        return writes.values();
    }

    private String describe(Write write) {
        String reader = "PE " + peers.myPe;
        String writer = "PE " + write.writer;
        return (write.state == State.BEHIND_FLAG
                        ? "missing fence: " + writer + " set a flag after a write, with no fence or quiet between them."
                        : "missing quiet: " + writer
                                + " entered a sync or a collective after a write, which only a quiet"
                                + " or a barrier completes.")
                + "\n  " + writer + " wrote in " + table.site(write.writer, write.entry.site())
                + "\n  " + reader + " read that in " + CallSite.here()
                + "\n  If an old value will do, read it with atomicFetch or test.";
    }
}
