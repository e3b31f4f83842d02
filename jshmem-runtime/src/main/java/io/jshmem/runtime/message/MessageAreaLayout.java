package io.jshmem.runtime.message;

import io.jshmem.runtime.core.ByteRing;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A message engine's memory. Each member has one area, where it likes:
 *
 * <pre>
 * doorbells     a counter for each 16 senders: the slots that they have written here
 * credits   a counter for each receiver: the slots of this PE that it has consumed
 * rings     for each sender, a ring of slots
 * eager      for each other sender, a ring of bytes that it writes payloads to
 * staging    pages that this PE fills and receivers read with a get
 *
 * slot      | sequence | channel | message bytes | location | fragment bytes | tag, content | 208 bytes inline |
 * </pre>
 *
 * <p>A message is one or more fragments, a slot each. A fragment's data is sent eagerly, inline or to the
 * receiver's eager buffer, which takes one trip. Data that fits neither waits at its location in the sender's heap, where the
 * receiver reads it, until the credit for its slot comes back. Offsets are in bytes.
 */
final class MessageAreaLayout {
    static final int SEQUENCE = 0;
    static final int CHANNEL = 1;
    static final int MESSAGE_BYTES = 2;
    static final int LOCATION = 3;
    static final int FRAGMENT_BYTES = 4;
    static final int TAG_AND_CONTENT = 5;
    static final int HEADER_BYTES = 6 * Long.BYTES;
    static final int SLOT_BYTES = 256;
    static final int INLINE_BYTES = SLOT_BYTES - HEADER_BYTES;
    static final int SENDERS_PER_DOORBELL = 16;
    static final int PAGE_BYTES = 4096;

    /** A location: the data is in the slot. */
    static final long INLINE = -1;
    /** A location: the data is next in the sender's eager buffer at the receiver. */
    static final long EAGER = -2;
    /** Added to a fragment's size when the sender waits for its credit. */
    static final long CREDIT_WANTED = 1L << 62;

    private static final int MAX_EAGER_BUFFER = 256 << 10;
    private static final int MIN_EAGER_BUFFER = 4 << 10;

    private static final int LINE = 64;

    /** Among so few PEs it is quicker to look at every ring than to fetch the doorbell's cache line first. */
    private static final int MAX_PES_WITHOUT_DOORBELL = 4;

    private record Exposed(long offset, long bytes, BooleanSupplier live, AtomicBoolean agreed) {}

    final int myPe;
    final int nPes;
    final int slots;
    final int pages;
    /** The size of each eager buffer; 0 where the staging space is too small for so many senders. */
    final int eagerBytes;

    final boolean usesDoorbells;
    final MemorySegment heap;
    final ContextCore context;

    /** Only for gets, so that their completion can be tested apart from all else. */
    final ContextCore getContext;

    private final long credits;
    private final long rings;
    private final long eager;
    private final long staging;
    private final long[] areas;
    private final boolean[] mapped;
    private final List<Exposed> exposed = new ArrayList<>();

    MessageAreaLayout(PeerTable peers, TeamCore team, Supplier<ContextCore> contexts, long[] areas, long stagingBytes) {
        this.myPe = team.myPe();
        this.nPes = team.nPes();
        this.slots = slots(nPes);
        // The eager buffers take at most half of the staging space.
        long share = Long.highestOneBit(Math.min(MAX_EAGER_BUFFER, stagingBytes / 2 / Math.max(1, nPes - 1)));
        this.eagerBytes = share < MIN_EAGER_BUFFER || stagingBytes < 4 * PAGE_BYTES ? 0 : (int) share;
        this.pages = (int) ((stagingBytes - (nPes - 1L) * eagerBytes) / PAGE_BYTES);
        this.usesDoorbells = nPes > MAX_PES_WITHOUT_DOORBELL;
        this.heap = peers.ownHeap();
        this.context = contexts.get();
        this.getContext = contexts.get();
        this.credits = credits(nPes);
        this.rings = rings(nPes);
        this.eager = fixedBytes(nPes);
        this.staging = eager + (nPes - 1L) * eagerBytes;
        this.areas = areas;
        this.mapped = new boolean[nPes];
        for (int pe = 0; pe < nPes; pe++) {
            mapped[pe] = peers.heap(team.worldPe(pe)) != null;
        }
    }

    static long areaBytes(int nPes, long stagingBytes) {
        return fixedBytes(nPes) + stagingBytes;
    }

    static int doorbells(int nPes) {
        return Math.ceilDiv(nPes, SENDERS_PER_DOORBELL);
    }

    private static int slots(int nPes) {
        return Math.clamp(Integer.highestOneBit(1024 / nPes), 8, 64);
    }

    private static long credits(int nPes) {
        return (long) Math.ceilDiv(doorbells(nPes) * Long.BYTES, LINE) * LINE;
    }

    private static long rings(int nPes) {
        return credits(nPes) + (long) nPes * LINE;
    }

    private static long fixedBytes(int nPes) {
        return rings(nPes) + (long) nPes * slots(nPes) * SLOT_BYTES;
    }

    boolean isMapped(int pe) {
        return mapped[pe];
    }

    long doorbell(int owner, int index) {
        return areas[owner] + (long) index * Long.BYTES;
    }

    long credit(int owner, int receiver) {
        return areas[owner] + credits + (long) receiver * LINE;
    }

    long slot(int owner, int sender, long sequence) {
        return areas[owner] + rings + ((long) sender * slots + (sequence & (slots - 1))) * SLOT_BYTES;
    }

    ByteRing eagerBuffer(int owner, int sender) {
        return new ByteRing(
                areas[owner] + eager + (long) (sender < owner ? sender : sender - 1) * eagerBytes, eagerBytes);
    }

    long page(int owner, int index) {
        return areas[owner] + staging + (long) index * PAGE_BYTES;
    }

    long load(long offset) {
        return Memory.load(heap, offset, Long.BYTES);
    }

    long word(long slot, int index) {
        return load(slot + (long) index * Long.BYTES);
    }

    void expose(long offset, long bytes, BooleanSupplier live, AtomicBoolean agreed) {
        exposed.removeIf(range -> !range.live.getAsBoolean());
        exposed.add(new Exposed(offset, bytes, live, agreed));
    }

    /** Returns the location of memory that receivers can read where it lies, or else {@link #INLINE}. */
    long locate(MemorySegment data, long bytes) {
        long location = data.address() - heap.address();
        return data.isNative() && isExposed(location, bytes, true) ? location : INLINE;
    }

    /** Tells whether a sender may offer this range of its heap. */
    boolean isOffered(int pe, long location, long bytes) {
        return (location >= page(pe, 0) && location <= page(pe, pages) - bytes) || isExposed(location, bytes, false);
    }

    private boolean isExposed(long location, long bytes, boolean byAll) {
        for (int index = 0; index < exposed.size(); index++) {
            Exposed range = exposed.get(index);
            long offset = location - range.offset;
            if (offset >= 0
                    && offset <= range.bytes - bytes
                    && range.live.getAsBoolean()
                    && (!byAll || range.agreed.get())) {
                return true;
            }
        }
        return false;
    }
}
