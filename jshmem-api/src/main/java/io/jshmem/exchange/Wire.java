package io.jshmem.exchange;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A messenger's symmetric memory, which is one allocation:
 *
 * <pre>
 * bells     a counter for each 16 senders: the slots that they have written here
 * credits   a counter for each receiver: the slots of this PE that it has consumed
 * rings     for each sender, a ring of slots
 * staging   pages that this PE fills and receivers read with a get
 *
 * slot      | sequence | channel | message bytes | location | fragment bytes | tag, content | 208 bytes inline |
 * </pre>
 *
 * <p>A message is one or more fragments, a slot each. A fragment's data is inline, or waits in the sender's heap at its
 * location, counted from the start of this allocation, until the credit for its slot comes back.
 */
final class Wire {
    static final int SEQUENCE = 0;
    static final int CHANNEL = 1;
    static final int MESSAGE_BYTES = 2;
    static final int LOCATION = 3;
    static final int FRAGMENT_BYTES = 4;
    static final int TAG_AND_CONTENT = 5;
    static final int HEADER_WORDS = 6;
    static final int SLOT_WORDS = 32;
    static final int INLINE_BYTES = (SLOT_WORDS - HEADER_WORDS) * Long.BYTES;
    static final int SENDERS_A_BELL = 16;
    static final int PAGE_BYTES = 4096;

    /** A location: the data is inline, and its credit may wait. */
    static final long INLINE = Long.MIN_VALUE;

    /** A location: the data is inline, and the sender waits for its credit. */
    static final long INLINE_URGENT = Long.MIN_VALUE + 1;

    private static final int LINE_WORDS = 8;

    private record Region(SymmetricByteArray array, long location) {}

    final int slots;
    final int bells;
    final int pages;
    final Context context;
    final SymmetricLongArray words;
    final MemorySegment local;
    final long staging;
    private final Shmem shmem;
    private final SymmetricLongArray allocation;
    private final long credits;
    private final long rings;
    private final List<Region> regions = new ArrayList<>();

    Wire(Shmem shmem, long stagingBytes) {
        this.shmem = shmem;
        int pes = shmem.nPes();
        slots = Math.clamp(Integer.highestOneBit(1024 / pes), 8, 64);
        bells = Math.ceilDiv(pes, SENDERS_A_BELL);
        pages = (int) (stagingBytes / PAGE_BYTES);
        credits = (long) Math.ceilDiv(bells, LINE_WORDS) * LINE_WORDS;
        rings = credits + (long) pes * LINE_WORDS;
        staging = (rings + (long) pes * slots * SLOT_WORDS) * Long.BYTES;
        allocation = shmem.heap().allocateLongs((staging + (long) pages * PAGE_BYTES) / Long.BYTES);
        context = shmem.createContext();
        words = allocation.on(context);
        local = words.localSegment();
        expose(words);
    }

    long slot(int sender, long sequence) {
        return rings + ((long) sender * slots + (sequence & (slots - 1))) * SLOT_WORDS;
    }

    long credit(int receiver) {
        return credits + (long) receiver * LINE_WORDS;
    }

    /** Drives the network once, as every test that fails does. */
    void poll() {
        words.test(0, Cmp.LT, 0);
    }

    void expose(SymmetricArray<?, ?> array) {
        SymmetricByteArray bytes = array.asBytes().on(context);
        regions.removeIf(region -> !region.array.isAccessible(0));
        regions.add(new Region(bytes, bytes.localSegment().address() - local.address()));
    }

    /** Returns the location of memory that receivers can read where it lies, or else {@link #INLINE}. */
    long locate(MemorySegment data) {
        long location = data.address() - local.address();
        return data.isNative() && indexOf(location, data.byteSize()) >= 0 ? location : INLINE;
    }

    void pull(long location, MemorySegment into, int pe) {
        int index = indexOf(location, into.byteSize());
        if (index < 0) {
            throw new IllegalStateException("PE " + pe + " sent from an array that PE " + shmem.myPe()
                    + " has freed or not exposed; every PE must expose the same arrays");
        }
        Region region = regions.get(index);
        region.array.get(location - region.location, into, pe);
    }

    void free() {
        context.close();
        shmem.heap().free(allocation);
    }

    private int indexOf(long location, long bytes) {
        for (int index = 0; index < regions.size(); index++) {
            Region region = regions.get(index);
            long offset = location - region.location;
            if (offset >= 0 && offset <= region.array.length() - bytes && region.array.isAccessible(0)) {
                return index;
            }
        }
        return -1;
    }
}
