package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where PEs show each other the writes that no fence or quiet has ordered yet. It lies at one offset on every PE. The call
 * sites are those of the PE itself; the notices are written by the others.
 *
 * <pre>
 * | changes so far | call sites | for each writer: notices |      notice = | number | start | end | site | check |
 * </pre>
 */
final class UnorderedWriteTable {
    static final int SLOTS = 32;

    /** The site of a notice whose write matters only as a flag. */
    static final int NO_SITE = -1;

    private static final int SITES = 256;
    private static final int WORDS = 5;
    private static final int NOTICE_BYTES = WORDS * Long.BYTES;

    /** A write, with its place among those of its writer. */
    record Notice(long number, long start, long end, int site) {
        boolean overlaps(long offset, long bytes) {
            return start < offset + bytes && offset < end;
        }

        private long check() {
            return ((number * 0x9E3779B97F4A7C15L + start) * 0xC2B2AE3D27D4EB4FL + end) * 0xD6E8FEB86659FD93L + site;
        }
    }

    private final MemorySegment heap;
    private final int myPe;
    private final ContextCore world;
    private final long changes;
    private final long sites;
    private final long notices;
    private final Map<String, Integer> siteNumbers = new HashMap<>();

    /** All PEs must have allocated alike so far. */
    UnorderedWriteTable(PeerTable peers) {
        long siteBytes = (long) SITES * CallSite.BYTES;
        this.heap = peers.ownHeap();
        this.myPe = peers.myPe();
        this.world = peers.createContext(IntStream.range(0, peers.nPes()).toArray());
        this.changes = peers.system()
                .allocate(Long.BYTES + siteBytes + (long) peers.nPes() * SLOTS * NOTICE_BYTES, Long.BYTES);
        this.sites = changes + Long.BYTES;
        this.notices = sites + siteBytes;
    }

    /** Returns the number under which other PEs can read a call site. */
    synchronized int number(String site) {
        String shown = siteNumbers.size() < SITES - 1 || siteNumbers.containsKey(site) ? site : "a call";
        return siteNumbers.computeIfAbsent(shown, text -> {
            int number = siteNumbers.size();
            Memory.write(heap, sites + (long) number * CallSite.BYTES, CallSite.encode(text), 0, CallSite.BYTES);
            return number;
        });
    }

    String site(int writer, int number) {
        byte[] text = new byte[CallSite.BYTES];
        world.get(sites + (long) number * CallSite.BYTES, text, 0, text.length, writer);
        return CallSite.decode(text);
    }

    /** Shows a notice to a PE, ahead of all later writes to it. */
    void show(int pe, int slot, Notice notice) {
        long[] words = {notice.number, notice.start, notice.end, notice.site, notice.check()};
        world.put(at(myPe, slot), words, 0, NOTICE_BYTES, pe);
        changed(pe);
    }

    /** Takes back the notices in the slots whose bits are set. */
    void erase(int pe, int slots) {
        for (int left = slots; left != 0; left &= left - 1) {
            world.store(at(myPe, Integer.numberOfTrailingZeros(left)), Long.BYTES, 0, pe);
        }
        changed(pe);
    }

    /** Waits until every PE can see what was shown and erased. */
    void quiet() {
        world.quiet();
    }

    long changes() {
        return Memory.load(heap, changes, Long.BYTES);
    }

    /** Returns a notice that this PE is shown; null for an empty slot, and for one that is being changed. */
    @Nullable
    Notice read(int writer, int slot) {
        long at = at(writer, slot);
        if (word(at, 0) == 0) {
            return null;
        }
        Notice notice = new Notice(word(at, 0), word(at, 1), word(at, 2), (int) word(at, 3));
        return notice.check() == word(at, 4) ? notice : null;
    }

    private void changed(int pe) {
        world.fence();
        world.post(AtomicOp.ADD, changes, Long.BYTES, 1, pe);
        world.fence();
    }

    private long word(long at, int index) {
        return Memory.load(heap, at + (long) index * Long.BYTES, Long.BYTES);
    }

    private long at(int writer, int slot) {
        return notices + ((long) writer * SLOTS + slot) * NOTICE_BYTES;
    }
}
