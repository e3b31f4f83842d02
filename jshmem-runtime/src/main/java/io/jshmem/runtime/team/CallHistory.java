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
 * The collectives that this PE has entered on one team. They are hashed into a stamp, which every synchronization word
 * carries, so members that make different calls never accept each other's data. The latest calls are also kept where other
 * members can read them, to report a mismatch, and to detect one when both members only wait. A run is a series of equal
 * calls.
 *
 * <pre>
 * | team id | calls so far | runs so far | run | run | ...        run = | first call | signature | bytes |
 * </pre>
 */
final class CallHistory implements MismatchDetector {

    private static final int CALLS = 1;
    private static final int RUN_COUNT = 2;
    private static final int HEADER = 3;
    private static final int RUN_WORDS = 3;
    private static final int WORDS = HISTORY_BYTES / Long.BYTES;
    private static final int RUNS = (WORDS - HEADER) / RUN_WORDS;

    /** A PE that finalizes or closes a team may be exiting with an exception, which should be reported as the cause instead. */
    private static final long CLOSER_GRACE_NS = 2_000_000_000L;

    /** The first calls in which this member and another differ. */
    private record Difference(int own, CollectiveCall ownCall, int other, CollectiveCall otherCall) {}

    private final PeerTable peers;
    private final MemorySegment heap;
    private final TeamTopology topology;
    private final ContextCore core;
    private final long offset;
    private long teamId = 1;
    private volatile IntToLongFunction areas = _ -> TeamTopology.UNKNOWN;
    private long stamp;
    private long calls;
    private long runs;
    private long lastSignature = -1;
    private long lastBytes;
    private long lastDigest;

    /** Keeps a call history at the start of a team's area. */
    CallHistory(PeerTable peers, TeamTopology topology, ContextCore core, long area) {
        this.peers = peers;
        this.heap = peers.ownHeap();
        this.topology = topology;
        this.core = core;
        this.offset = area;
    }

    /** Sets the team's id, which is equal on all members and differs from that of earlier teams in the same memory. */
    void open(long teamId, IntToLongFunction areas) {
        this.teamId = teamId | 1;
        this.areas = areas;
        set(0, this.teamId);
    }

    long teamId() {
        return teamId;
    }

    /** Clears the id, so that members which have not yet seen the team end ignore this memory. */
    void close() {
        set(0, 0);
    }

    /** Records a call, and returns the stamp for its words. */
    long record(long signature, long bytes) {
        if (signature != lastSignature || bytes != lastBytes) {
            beginRun(signature, bytes);
        }
        set(CALLS, ++calls);
        stamp = Long.rotateLeft((stamp + lastDigest) * 0x9E3779B97F4A7C15L, 29);
        return stamp;
    }

    /** Tells whether the last call may have completed here without a message from any other member. */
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
        long[] mine = read(topology.rank);
        for (int member = 0; member < topology.members.length; member++) {
            if (member == topology.rank || areas.applyAsLong(member) == TeamTopology.UNKNOWN) {
                continue;
            }
            Difference difference = difference(mine, read(member), member);
            // A history that changes while it is read can look different, but not in the same way twice.
            if (difference != null && difference.equals(difference(read(topology.rank), read(member), member))) {
                throw abort(difference);
            }
        }
    }

    @Override
    public void explainTo(Waiter waiter) {
        CollectiveCall call = lastCall();
        waiter.waitsFor(
                call.kind() == Routine.FINALIZE
                        ? "the other PEs"
                        : "the rest of a team of " + topology.members.length + " (" + call + ")",
                Waiter.Awaited.COLLECTIVE);
    }

    /** Tells whether a PE has entered finalize. This must be the world's call history, which all PEs keep at one offset. */
    boolean hasFinalized(int pe) {
        long[] theirs = read(pe, offset);
        CollectiveCall last = call(theirs, theirs[CALLS]);
        return last != null && last.kind() == Routine.FINALIZE;
    }

    /** Aborts the job because a member has finalized without joining the call under way. */
    JobAbortedException abortForFinalized(int member) {
        return abort(
                new Difference(topology.rank, lastCall(), member, new CollectiveCall(Routine.FINALIZE.plain(), 0)));
    }

    @Override
    public JobAbortedException mismatch() {
        compare();
        return peers.job.fail("the members of a team of " + topology.members.length
                + " have made different collective calls, as PE " + peers.myPe + " found in "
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
        return read(member, member == topology.rank ? offset : areas.applyAsLong(member));
    }

    private long[] read(int member, long area) {
        long[] words = new long[WORDS];
        peers.poll(() -> {
            core.get(area, words, 0, HISTORY_BYTES, member);
            return true;
        });
        return words;
    }

    /** Returns the first call that both call histories hold and differ in. Calls differ first where a run begins. */
    private @Nullable Difference difference(long[] mine, long[] theirs, int member) {
        if (theirs[0] != teamId) {
            return null;
        }
        long[] starts = new long[2 * RUNS];
        Arrays.setAll(starts, i -> (i < RUNS ? mine : theirs)[HEADER + i % RUNS * RUN_WORDS]);
        Arrays.sort(starts);
        for (long number : starts) {
            CollectiveCall own = call(mine, number);
            CollectiveCall other = call(theirs, number);
            if (own != null && other != null && !own.agreed().equals(other.agreed())) {
                return new Difference(topology.rank, own, member, other);
            }
        }
        return null;
    }

    private static @Nullable CollectiveCall call(long[] history, long number) {
        for (long run = history[RUN_COUNT] - 1; run >= Math.max(0, history[RUN_COUNT] - RUNS + 1); run--) {
            int at = HEADER + (int) (run % RUNS) * RUN_WORDS;
            if (history[at] <= number && number <= history[CALLS]) {
                return new CollectiveCall(history[at + 1], history[at + 2]);
            }
        }
        return null;
    }

    private String describe(int first, CollectiveCall firstCall, int second, CollectiveCall secondCall) {
        int one = topology.members[first];
        int other = topology.members[second];
        if (firstCall.kind() == Routine.FINALIZE || secondCall.kind() == Routine.FINALIZE) {
            boolean firstLeft = firstCall.kind() == Routine.FINALIZE;
            return "PE " + (firstLeft ? one : other) + " finalized while PE " + (firstLeft ? other : one)
                    + " waits for it in a collective of a team of " + topology.members.length + ": "
                    + (firstLeft ? secondCall : firstCall) + "; every member must make the same collective calls";
        }
        return "the members of a team of " + topology.members.length + " make different collective calls.\n  PE " + one
                + ": " + firstCall + "\n  PE " + other + ": " + secondCall;
    }

    private JobAbortedException abort(Difference difference) {
        Routine theirs = difference.otherCall.kind();
        if (theirs == Routine.FINALIZE || theirs == Routine.DESTROY || difference.ownCall.kind() == Routine.DESTROY) {
            long startNs = System.nanoTime();
            peers.waiter.await(() -> System.nanoTime() - startNs >= CLOSER_GRACE_NS);
        }
        return peers.job.fail(
                difference.own < difference.other
                        ? describe(difference.own, difference.ownCall, difference.other, difference.otherCall)
                        : describe(difference.other, difference.otherCall, difference.own, difference.ownCall));
    }
}
