package io.jshmem.runtime.team;

import io.jshmem.JobAbortedException;
import io.jshmem.runtime.collective.MismatchDetector;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that this PE has entered on one team. They are summed up in a stamp, which the words of every collective
 * carry, so members that differ never take each other's data. The latest are also kept where other members can read them,
 * to say how they differ, and to find out when both only wait.
 *
 * <pre>
 * | team's name | calls so far | runs so far | run | run | ...        run = | first call | signature | bytes |
 * </pre>
 */
final class CallHistory implements MismatchDetector {

    private static final int CALLS = 1;
    private static final int RUN_COUNT = 2;
    private static final int HEADER = 3;
    private static final int RUN_WORDS = 3;
    private static final int WORDS = HISTORY_BYTES / Long.BYTES;
    private static final int RUNS = (WORDS - HEADER) / RUN_WORDS;

    /** A PE that finalizes or closes a team may be on its way out with an exception, which should be what ends the job. */
    private static final long CLOSER_GRACE_NS = 2_000_000_000L;

    /** The first calls in which this member and another differ. */
    private record Difference(int own, CollectiveCall ownCall, int other, CollectiveCall otherCall) {}

    private final PeerTable peers;
    private final MemorySegment heap;
    private final TeamTopology placement;
    private final ContextCore core;
    private final long offset;
    private long name = 1;
    private volatile IntToLongFunction areas = _ -> TeamTopology.UNKNOWN;
    private long stamp;
    private long calls;
    private long runs;
    private long lastSignature = -1;
    private long lastBytes;
    private long lastDigest;

    /** Keeps a journal at the start of a team's area. */
    CallHistory(PeerTable peers, TeamTopology placement, ContextCore core, long area) {
        this.peers = peers;
        this.heap = peers.ownHeap();
        this.placement = placement;
        this.core = core;
        this.offset = area;
    }

    /** Names the team with a number that is equal on its members, and that tells it from teams whose memory it reuses. */
    void open(long name, IntToLongFunction areas) {
        this.name = name | 1;
        this.areas = areas;
        set(0, this.name);
    }

    long name() {
        return name;
    }

    /** Keeps members that are slow to see the team's end from reading on. */
    void close() {
        set(0, 0);
    }

    /** Notes a call, and returns the stamp for its words. */
    long note(long signature, long bytes) {
        if (signature != lastSignature || bytes != lastBytes) {
            beginRun(signature, bytes);
        }
        set(CALLS, ++calls);
        stamp = Long.rotateLeft((stamp + lastDigest) * 0x9E3779B97F4A7C15L, 29);
        return stamp;
    }

    /** Tells whether the last call may have ended here with no word from any other member. */
    boolean isUnconfirmed() {
        Routine kind = lastCall().kind();
        return calls > 0
                && ((lastSignature & CollectiveCall.STARTED) != 0
                        || (lastBytes == 0 && kind != Routine.BARRIER)
                        || kind == Routine.BROADCAST
                        || kind == Routine.INCLUSIVE_SCAN
                        || kind == Routine.EXCLUSIVE_SCAN);
    }

    @Override
    public void compare() {
        long[] mine = read(placement.rank);
        for (int member = 0; member < placement.members.length; member++) {
            if (member == placement.rank || areas.applyAsLong(member) == TeamTopology.UNKNOWN) {
                continue;
            }
            Difference difference = difference(mine, read(member), member);
            // A journal that was read while it changed may say anything, but not twice the same.
            if (difference != null && difference.equals(difference(read(placement.rank), read(member), member))) {
                throw end(difference);
            }
        }
    }

    @Override
    public void explainTo(Waiter waiter) {
        CollectiveCall call = lastCall();
        waiter.waitsFor(
                call.kind() == Routine.FINALIZE
                        ? "the other PEs"
                        : "the rest of a team of " + placement.members.length + " (" + call + ")",
                Waiter.Awaited.COLLECTIVE);
    }

    /** Tells whether a PE has entered finalize. This must be the world's journal, which all PEs keep at one offset. */
    boolean hasFinalized(int pe) {
        long[] theirs = read(pe, offset);
        CollectiveCall last = call(theirs, theirs[CALLS]);
        return last != null && last.kind() == Routine.FINALIZE;
    }

    /** Ends the job because a member has finalized without joining the call under way. */
    JobAbortedException deserted(int member) {
        return end(new Difference(placement.rank, lastCall(), member, new CollectiveCall(Routine.FINALIZE.plain(), 0)));
    }

    @Override
    public JobAbortedException mismatch() {
        compare();
        return peers.job()
                .fail("the members of a team of " + placement.members.length
                        + " have made different collective calls, as PE " + peers.myPe() + " found in "
                        + lastCall() + "; --check names the calls");
    }

    private CollectiveCall lastCall() {
        return new CollectiveCall(lastSignature, lastBytes);
    }

    private void beginRun(long signature, long bytes) {
        lastSignature = signature;
        lastBytes = bytes;
        long digest = (CollectiveCall.agreed(signature) + 1) * 0xC2B2AE3D27D4EB4FL;
        lastDigest = (digest ^ digest >>> 31) + CollectiveCall.agreedBytes(signature, bytes) * 0xD6E8FEB86659FD93L;
        int run = HEADER + (int) (runs % RUNS) * RUN_WORDS;
        set(run, calls + 1);
        set(run + 1, signature);
        set(run + 2, bytes);
        set(RUN_COUNT, ++runs);
    }

    private void set(int word, long value) {
        Memory.release(heap, offset + (long) word * Long.BYTES, value);
    }

    private long[] read(int member) {
        return read(member, member == placement.rank ? offset : areas.applyAsLong(member));
    }

    private long[] read(int member, long area) {
        long[] words = new long[WORDS];
        core.get(area, words, 0, HISTORY_BYTES, member);
        return words;
    }

    /** Returns the first call that both journals hold and differ in. Calls differ first where a run begins. */
    private @Nullable Difference difference(long[] mine, long[] theirs, int member) {
        if (theirs[0] != name) {
            return null;
        }
        long[] starts = new long[2 * RUNS];
        Arrays.setAll(starts, i -> (i < RUNS ? mine : theirs)[HEADER + i % RUNS * RUN_WORDS]);
        Arrays.sort(starts);
        for (long number : starts) {
            CollectiveCall own = call(mine, number);
            CollectiveCall other = call(theirs, number);
            if (own != null && other != null && !own.agreed().equals(other.agreed())) {
                return new Difference(placement.rank, own, member, other);
            }
        }
        return null;
    }

    private static @Nullable CollectiveCall call(long[] journal, long number) {
        for (long run = journal[RUN_COUNT] - 1; run >= Math.max(0, journal[RUN_COUNT] - RUNS + 1); run--) {
            int at = HEADER + (int) (run % RUNS) * RUN_WORDS;
            if (journal[at] <= number && number <= journal[CALLS]) {
                return new CollectiveCall(journal[at + 1], journal[at + 2]);
            }
        }
        return null;
    }

    private String describe(int first, CollectiveCall firstCall, int second, CollectiveCall secondCall) {
        int one = placement.members[first];
        int other = placement.members[second];
        if (firstCall.kind() == Routine.FINALIZE || secondCall.kind() == Routine.FINALIZE) {
            boolean firstLeft = firstCall.kind() == Routine.FINALIZE;
            return "PE " + (firstLeft ? one : other) + " finalized while PE " + (firstLeft ? other : one)
                    + " waits for it in a collective of a team of " + placement.members.length + ": "
                    + (firstLeft ? secondCall : firstCall) + "; every member must make the same collective calls";
        }
        return "the members of a team of " + placement.members.length + " make different collective calls.\n  PE " + one
                + ": " + firstCall + "\n  PE " + other + ": " + secondCall;
    }

    private JobAbortedException end(Difference difference) {
        Routine theirs = difference.otherCall.kind();
        if (theirs == Routine.FINALIZE || theirs == Routine.DESTROY || difference.ownCall.kind() == Routine.DESTROY) {
            long startNs = System.nanoTime();
            peers.waiter().await(() -> System.nanoTime() - startNs >= CLOSER_GRACE_NS);
        }
        return peers.job()
                .fail(
                        difference.own < difference.other
                                ? describe(difference.own, difference.ownCall, difference.other, difference.otherCall)
                                : describe(difference.other, difference.otherCall, difference.own, difference.ownCall));
    }
}
