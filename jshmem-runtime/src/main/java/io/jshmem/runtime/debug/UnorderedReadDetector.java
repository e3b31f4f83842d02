package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.debug.UnorderedWriteTable.Notice;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * The unordered writes of other PEs to this one. A write becomes a trap when this PE passes a flag or a sync that the writer
 * reached after it: the program is then likely to think that it has arrived. Reading a trap ends the job.
 */
final class UnorderedReadDetector {
    private enum State {
        UNSEEN,
        BEHIND_FLAG,
        BEHIND_SYNC,
        /** The program has waited for it or polled it, or may know of its arrival in a way that is not followed here. */
        HARMLESS
    }

    private static final class Write {
        final int writer;
        final Notice notice;
        State state = State.UNSEEN;

        Write(int writer, Notice notice) {
            this.writer = writer;
            this.notice = notice;
        }

        boolean isTrap() {
            return state == State.BEHIND_FLAG || state == State.BEHIND_SYNC;
        }
    }

    private final PeerTable peers;
    private final UnorderedWriteTable board;

    /** By writer and slot. */
    private final Map<Integer, Write> writes = new HashMap<>();

    /** The board's count of changes when it last had nothing of concern. */
    private volatile long calmAt;

    private long readAt;

    UnorderedReadDetector(PeerTable peers, UnorderedWriteTable board) {
        this.peers = peers;
        this.board = board;
    }

    void onRead(long offset, long bytes) {
        if (board.changes() != calmAt) {
            check(offset, bytes);
        }
    }

    void onFlag(long offset, long bytes) {
        if (board.changes() != calmAt) {
            passFlag(offset, bytes);
        }
    }

    /** Runs while the chosen writers are all inside one collective with this PE. */
    synchronized void onSync(IntPredicate writers) {
        for (Write write : current()) {
            if (write.state == State.UNSEEN
                    && write.notice.site() != UnorderedWriteTable.NO_SITE
                    && writers.test(write.writer)) {
                write.state = State.BEHIND_SYNC;
            }
        }
    }

    /** What this PE reads of another may tell it of a quiet. */
    synchronized void onRemoteRead() {
        for (Write write : writes.values()) {
            write.state = write.isTrap() ? State.HARMLESS : write.state;
        }
    }

    synchronized void forget(long offset, long bytes) {
        for (Write write : current()) {
            write.state = write.notice.overlaps(offset, bytes) ? State.HARMLESS : write.state;
        }
    }

    private synchronized void check(long offset, long bytes) {
        boolean calm = true;
        for (Write write : current()) {
            if (write.notice.overlaps(offset, bytes)) {
                if (write.isTrap()) {
                    throw peers.job().fail(describe(write));
                }
                write.state = State.HARMLESS;
            }
            calm &= write.state == State.HARMLESS;
        }
        calmAt = calm ? readAt : calmAt;
    }

    /** Of several writes to the flag, the earliest may be the one that was seen. */
    private synchronized void passFlag(long offset, long bytes) {
        Map<Integer, Long> flags = new HashMap<>();
        for (Write write : current()) {
            if (write.notice.overlaps(offset, bytes) && write.state != State.HARMLESS) {
                flags.merge(write.writer, write.notice.number(), Math::min);
                write.state = State.HARMLESS;
            }
        }
        for (Write write : writes.values()) {
            if (write.state == State.UNSEEN
                    && write.notice.site() != UnorderedWriteTable.NO_SITE
                    && write.notice.number() < flags.getOrDefault(write.writer, 0L)) {
                write.state = State.BEHIND_FLAG;
            }
        }
    }

    private Collection<Write> current() {
        long changes = board.changes();
        for (int key = 0; changes != readAt && key < peers.nPes() * UnorderedWriteTable.SLOTS; key++) {
            int writer = key / UnorderedWriteTable.SLOTS;
            Notice notice = board.read(writer, key % UnorderedWriteTable.SLOTS);
            Write known = writes.isEmpty() ? null : writes.get(key);
            if (notice != null && (known == null || !notice.equals(known.notice))) {
                writes.put(key, new Write(writer, notice));
            } else if (notice == null && known != null) {
                writes.remove(key);
            }
        }
        readAt = changes;
        return writes.values();
    }

    private String describe(Write write) {
        String reader = "PE " + peers.myPe();
        String writer = "PE " + write.writer;
        return (write.state == State.BEHIND_FLAG
                        ? "missing fence: " + writer + " set a flag after a write, with no fence or quiet between them."
                        : "missing quiet: " + writer
                                + " entered a sync or a collective after a write, which only a quiet"
                                + " or a barrier completes.")
                + "\n  " + writer + " wrote in " + board.site(write.writer, write.notice.site())
                + "\n  " + reader + " read that in " + CallSite.here()
                + "\n  If an old value will do, read it with atomicFetch or test.";
    }
}
