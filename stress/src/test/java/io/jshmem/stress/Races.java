package io.jshmem.stress;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jshmem.Cmp;
import io.jshmem.SignalOp;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** Each race lists the outcomes that OpenSHMEM allows; any other fails it. */
public final class Races {
    private static final Side PE0 = Side.of(0);
    private static final Side PE1 = Side.of(1);
    private static final int SECOND = Side.SECOND;

    private Races() {}

    @JCStressTest
    @Outcome(
            id = {"0, 0", "0, 1", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Whoever sees the flag sees the data.")
    @State
    public static class PutFenceFlag {
        private final long at = Side.freshIndex(PE0, PE1);

        @Actor
        public void send() {
            PE0.cells().put(at, 1, 1);
            PE0.shmem().fence();
            PE0.cells().put(at + SECOND, 1, 1);
            PE0.shmem().quiet();
        }

        @Actor
        public void look(JJ_Result result) {
            // An early read, which a compiler that ignored the acquire could reuse.
            MemorySegment plain = PE1.cells().localSegment();
            result.r2 = plain.getAtIndex(JAVA_LONG, at);
            result.r1 = PE1.cells().test(at + SECOND, Cmp.EQ, 1) ? 1 : 0;
            result.r2 = plain.getAtIndex(JAVA_LONG, at);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The data is there when the signal is.")
    @State
    public static class PutWithSignal {
        private final long at = Side.freshIndex(PE0, PE1);
        private final long[] message = {1};

        @Actor
        public void send() {
            PE0.cells().putSignal(at, message, 0, 1, PE0.cells().signal(at + SECOND), SignalOp.ADD, 1, 1);
        }

        @Actor
        public void receive(J_Result result) {
            MemorySegment plain = PE1.cells().localSegment();
            result.r1 = plain.getAtIndex(JAVA_LONG, at);
            PE1.cells().signal(at + SECOND).waitUntil(Cmp.EQ, 1);
            result.r1 = plain.getAtIndex(JAVA_LONG, at);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1", "1, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "A put is visible after its quiet.")
    @State
    public static class QuietEmptiesTheStoreBuffer {
        private final long at = Side.freshIndex(PE0, PE1);

        @Actor
        public void first(JJ_Result result) {
            PE0.cells().put(at, 1, 1);
            PE0.shmem().quiet();
            result.r1 = PE0.cells().getLocal(at);
        }

        @Actor
        public void second(JJ_Result result) {
            PE1.cells().put(at, 1, 0);
            PE1.shmem().quiet();
            result.r2 = PE1.cells().getLocal(at);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1, 11", "10, 0, 11"},
            expect = ACCEPTABLE,
            desc = "The owner's atomic and a remote one take turns.")
    @State
    public static class FetchAdds {
        private final long at = Side.freshIndex(PE0, PE1);

        @Actor
        public void owner(JJJ_Result result) {
            result.r1 = PE0.cells().atomicFetchAdd(at, 1, 0);
        }

        @Actor
        public void remote(JJJ_Result result) {
            result.r2 = PE1.cells().atomicFetchAdd(at, 10, 0);
        }

        @Arbiter
        public void total(JJJ_Result result) {
            result.r3 = PE0.cells().getLocal(at);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1", "2, 0"},
            expect = ACCEPTABLE,
            desc = "Exactly one swap succeeds.")
    @State
    public static class CompareSwaps {
        private final long at = Side.freshIndex(PE0, PE1);

        @Actor
        public void owner(JJ_Result result) {
            result.r1 = PE0.cells().atomicCompareSwap(at, 0, 1, 0);
        }

        @Actor
        public void remote(JJ_Result result) {
            result.r2 = PE1.cells().atomicCompareSwap(at, 0, 2, 0);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1", "1, 0"},
            expect = ACCEPTABLE,
            desc = "The second holder sees the first one's put.")
    @State
    public static class LockedIncrements {
        private final long at = Side.freshIndex(PE0, PE1);

        @Actor
        public void first(JJ_Result result) {
            result.r1 = increment(PE0);
        }

        @Actor
        public void second(JJ_Result result) {
            result.r2 = increment(PE1);
        }

        private long increment(Side side) {
            side.lock().lock();
            try {
                long seen = side.cells().get(at, 0);
                side.cells().put(at, seen + 1, 0);
                return seen;
            } finally {
                side.lock().unlock();
            }
        }
    }
}
