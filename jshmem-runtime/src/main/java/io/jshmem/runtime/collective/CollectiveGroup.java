package io.jshmem.runtime.collective;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.core.RecursiveDoubling;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * PEs that run one level of a collective together: a whole team, its members on one host, or its hosts' leaders. It
 * gives the algorithms a barrier and point-to-point transfers between ranks that are a power of two apart, which is all
 * that trees, rings and recursive doubling need. So each member's area grows with log N:
 *
 * <pre>
 * | published source, dest | two barrier flags per round | two barrier counters per round | two mailboxes per round |
 * </pre>
 *
 * Barriers alternate between the two, so a word is unchanged until all have seen it, and its stamp can be checked.
 */
public final class CollectiveGroup {
    /** Two cache lines, since some CPUs fetch them in pairs. */
    public static final int LINE = 128;

    /** PEs that share a barrier counter. Few enough to bound contention; enough that a small host needs one step. */
    private static final int RADIX = 8;

    final CollectiveWorkspace work;
    final ContextCore core;
    final int size;
    final int rank;

    /** Whether all members share memory. */
    final boolean local;

    /** The largest message that fits a mailbox slot. */
    final int eager;

    private final int rounds;
    private final int[] pes;
    private final long[] areas;
    private final @Nullable MemorySegment[] heaps;
    private final @Nullable EagerChannel[] channels;
    private long flagEpoch;
    private long counterEpoch;

    /** What each member has added to the counters of even and of odd barriers. */
    private final long[] added = new long[2];

    private long publishedSource;
    private long publishedDest;

    /**
     * Creates a group.
     *
     * @param core the team's own context
     * @param pes each rank's number on that context
     * @param areaOf gives a rank's zeroed area of {@link #areaBytes}; over the network it is asked only about partners
     */
    CollectiveGroup(
            CollectiveWorkspace work,
            ContextCore core,
            int[] pes,
            @Nullable MemorySegment[] heaps,
            IntToLongFunction areaOf,
            int rank,
            boolean local) {
        this.work = work;
        this.core = core;
        this.pes = pes;
        this.heaps = heaps;
        this.areas = new long[pes.length];
        this.size = pes.length;
        this.rank = rank;
        this.local = local;
        this.eager = AlgorithmSelection.eager(local);
        this.rounds = RecursiveDoubling.rounds(size);
        this.channels = new EagerChannel[2 * rounds];
        for (int distance = 0; distance < size; distance++) {
            if (local || Integer.bitCount(distance) <= 1 || Integer.bitCount(size - distance) == 1) {
                areas[ahead(distance)] = areaOf.applyAsLong(ahead(distance));
            }
        }
        for (int distance = 1; distance < size; distance *= 2) {
            addChannel(ahead(distance));
            addChannel(ahead(size - distance));
        }
    }

    static long areaBytes(int size, boolean local) {
        return LINE
                + 2L
                        * RecursiveDoubling.rounds(size)
                        * (LINE + EagerChannel.mailboxBytes(AlgorithmSelection.eager(local)));
    }

    /** Returns the rank that is {@code distance}, from 0 to the size, after this one. */
    int ahead(int distance) {
        int other = rank + distance;
        return other >= size ? other - size : other;
    }

    int pe(int member) {
        return pes[member];
    }

    /** Returns the heap of a member of a local group. */
    MemorySegment heap(int member) {
        return requireNonNull(heaps[member]);
    }

    EagerChannel channel(int member) {
        return requireNonNull(channels[channelIndex(rank, member)]);
    }

    void sync() {
        if (local) {
            syncByCounters();
        } else {
            syncByFlags();
        }
    }

    /** A dissemination barrier. Every write is awaited by its target, so a PE that has left may free its area. */
    void syncByFlags() {
        flagEpoch++;
        for (int round = 0; round < rounds; round++) {
            int partner = ahead(1 << round);
            long flag = LINE * (1L + round) + (flagEpoch & 1) * Long.BYTES;
            core.signal(areas[partner] + flag, AtomicOp.SWAP, work.stamped(flagEpoch), pes[partner]);
            work.await(
                    work.heap, areas[rank] + flag, work.stamped(flagEpoch), heaps[ahead(size - (1 << round))] != null);
        }
    }

    /**
     * A combining tree: the last member to arrive at a node goes on to its parent, and all poll the root. No member has to
     * be running to release the others, which matters when PEs outnumber cores.
     */
    private void syncByCounters() {
        if (size == 1) {
            return;
        }
        int turn = (int) (++counterEpoch & 1);
        long each = added[turn] += work.stamped(1);
        boolean climbing = true;
        long counter = LINE * (1L + rounds) + (long) turn * Long.BYTES;
        int span = 1;
        for (; span * RADIX < size; span *= RADIX, counter += LINE) {
            int first = rank - rank % (span * RADIX);
            int children = Math.min(RADIX, Math.ceilDiv(size - first, span));
            climbing = climbing && work.has(arrive(first, counter), each * children);
        }
        long all = each * Math.ceilDiv(size, span);
        if (!climbing || !work.has(arrive(0, counter), all)) {
            work.await(heap(0), areas[0] + counter, all, true);
        }
    }

    private long arrive(int owner, long counter) {
        return AtomicOp.ADD.apply(heap(owner), areas[owner] + counter, Long.BYTES, work.stamped(1), 0)
                + work.stamped(1);
    }

    /** Publishes this PE's buffer offsets to a local group, valid from its next sync. Unchanged values dirty no cache line. */
    void publish(long source, long dest) {
        if (source != publishedSource || dest != publishedDest) {
            publishedSource = source;
            publishedDest = dest;
            Memory.store(work.heap, areas[rank], Long.BYTES, source);
            Memory.store(work.heap, areas[rank] + Long.BYTES, Long.BYTES, dest);
        }
    }

    long source(int member) {
        return Memory.load(heap(member), areas[member], Long.BYTES);
    }

    long dest(int member) {
        return Memory.load(heap(member), areas[member] + Long.BYTES, Long.BYTES);
    }

    void send(int to, long source, long bytes) {
        exchange(to, source, bytes, to, 0, 0);
    }

    void receive(int from, long dest, long bytes) {
        exchange(from, 0, 0, from, dest, bytes);
    }

    /**
     * Sends to one rank while receiving from another, or from the same; an empty side is skipped. A message above the eager
     * limit uses a rendezvous and is copied once, heap to heap: on shared memory the receiver reads it, and over the network
     * the sender puts it.
     */
    void exchange(int to, long source, long sendBytes, int from, long dest, long receiveBytes) {
        EagerChannel out = channel(to);
        EagerChannel in = channel(from);
        boolean sendLarge = !out.sendsEagerly(sendBytes);
        boolean receiveLarge = !in.receivesEagerly(receiveBytes);

        // Both ends take the sending side first, so their messages pair up when "to" and "from" are one peer.
        if (sendLarge && out.mapped) {
            out.sendWord(source);
        } else if (!sendLarge && sendBytes > 0) {
            out.send(work.heap, source, sendBytes);
        }
        boolean directToDest = receiveLarge && !in.mapped && in.sendClearToSend(dest, receiveBytes);

        if (receiveLarge && in.mapped) {
            core.get(in.receiveWord(), work.heap, dest, receiveBytes, in.peer);
            in.sendWord(0);
        } else if (!receiveLarge && receiveBytes > 0) {
            take(in, dest, receiveBytes);
        }
        if (sendLarge && !out.mapped) {
            out.sendRendezvous(source, sendBytes);
        }

        if (sendLarge && out.mapped) {
            out.receiveWord();
        }
        if (directToDest) {
            in.receiveWord();
        } else if (receiveLarge && !in.mapped) {
            take(in, dest, receiveBytes);
        }
    }

    private void take(EagerChannel in, long dest, long bytes) {
        work.copy(dest, in.receive(bytes), bytes);
        in.release();
    }

    private void addChannel(int member) {
        channels[channelIndex(rank, member)] = new EagerChannel(
                work, core, pes[member], heaps[member] != null, eager, mailbox(rank, member), mailbox(member, rank));
    }

    private long mailbox(int owner, int sender) {
        return areas[owner]
                + LINE * (1L + 2L * rounds)
                + channelIndex(owner, sender) * EagerChannel.mailboxBytes(eager);
    }

    private int channelIndex(int owner, int other) {
        int distance = other >= owner ? other - owner : other - owner + size;
        return Integer.bitCount(distance) == 1
                ? Integer.numberOfTrailingZeros(distance)
                : rounds + Integer.numberOfTrailingZeros(size - distance);
    }
}
