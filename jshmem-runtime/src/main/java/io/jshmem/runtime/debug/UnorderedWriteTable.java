package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table in which PEs publish to each other the writes that no fence or quiet has ordered yet. It lies at one offset on
 * every PE. The call sites are those of the PE itself; the entries are written by the others.
 *
 * <pre>
 * | changes so far | call sites | for each writer: entries |      entry = | number | start | end | site | check |
 * </pre>
 */
final class UnorderedWriteTable {
    static final int SLOTS = 32;

    /** The site of an entry whose write matters only as a flag. */
    static final int NO_SITE = -1;

    private static final int SITES = 256;
    private static final int WORDS = 5;
    private static final int ENTRY_BYTES = WORDS * Long.BYTES;

    /** A write, with its sequence number among the writes of its PE. */
    record Entry(long number, long start, long end, int site) {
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
    private final long entries;
    private final Map<String, Integer> siteNumbers = new HashMap<>();

    /** All PEs must have made the same allocations so far. */
    UnorderedWriteTable(PeerTable peers) {
        long siteBytes = (long) SITES * CallSite.BYTES;
        this.heap = peers.ownHeap();
        this.myPe = peers.myPe;
        this.world = peers.createContext(IntStream.range(0, peers.nPes()).toArray());
        this.changes =
                peers.system.allocate(Long.BYTES + siteBytes + (long) peers.nPes() * SLOTS * ENTRY_BYTES, Long.BYTES);
        this.sites = changes + Long.BYTES;
        this.entries = sites + siteBytes;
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

    /** Publishes an entry to a PE, ordered before all later writes to that PE. */
    void publish(int pe, int slot, Entry entry) {
        long[] words = {entry.number, entry.start, entry.end, entry.site, entry.check()};
        world.put(at(myPe, slot), words, 0, ENTRY_BYTES, pe);
        changed(pe);
    }

    /** Erases the entries in the slots whose bits are set. */
    void erase(int pe, int slots) {
        for (int left = slots; left != 0; left &= left - 1) {
            world.store(at(myPe, Integer.numberOfTrailingZeros(left)), Long.BYTES, 0, pe);
        }
        changed(pe);
    }

    /** Waits until every PE can see what was published and erased. */
    void quiet() {
        world.quiet();
    }

    long changes() {
        return Memory.load(heap, changes, Long.BYTES);
    }

    /** Returns an entry of this PE's table, or null if the slot is empty or being changed. */
    @Nullable
    Entry read(int writer, int slot) {
        long at = at(writer, slot);
        if (word(at, 0) == 0) {
            return null;
        }
        Entry entry = new Entry(word(at, 0), word(at, 1), word(at, 2), (int) word(at, 3));
        return entry.check() == word(at, 4) ? entry : null;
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
        return entries + ((long) writer * SLOTS + slot) * ENTRY_BYTES;
    }
}
