package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.Cmp;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import io.jshmem.WaitableArray;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;

/**
 * Trials of waits and tests on 16 local elements. The condition already holds, either for all elements or for the last.
 */
final class WaitTrials<A extends WaitableArray<A, J>, J> {
    /** The routines, without {@code shmem_}. */
    enum Routine {
        WAIT_UNTIL,
        WAIT_UNTIL_ALL,
        WAIT_UNTIL_ANY,
        WAIT_UNTIL_SOME,
        WAIT_UNTIL_ALL_VECTOR,
        WAIT_UNTIL_ANY_VECTOR,
        WAIT_UNTIL_SOME_VECTOR,
        TEST,
        TEST_ALL,
        TEST_ANY,
        TEST_SOME,
        TEST_ALL_VECTOR,
        TEST_ANY_VECTOR,
        TEST_SOME_VECTOR
    }

    private static final int LENGTH = 16;
    private static final int LAST = LENGTH - 1;

    private final Run run;
    private final A set;
    private final J zeros;
    private final long[] indices = new long[LENGTH];

    private WaitTrials(Run run, A set) {
        this.run = run;
        this.set = run.own(set);
        this.zeros = set.toArray();
        LocalElements.set(set, LAST, 1);
    }

    static WaitTrials<?, ?> of(Run run) {
        SymmetricHeap heap = run.shmem().heap();
        return switch (run.type().storage()) {
            case SHORT -> new WaitTrials<>(run, heap.allocateShorts(LENGTH));
            case INT -> new WaitTrials<>(run, heap.allocateInts(LENGTH));
            default -> new WaitTrials<>(run, heap.allocateLongs(LENGTH));
        };
    }

    Trial trial(Routine routine) {
        return switch (routine) {
            case WAIT_UNTIL -> expecting(waitUntil(), 1);
            case WAIT_UNTIL_ALL -> CallingPes.FIRST.time(run, noResult(i -> set.waitUntilAll(Cmp.GE, 0)));
            case WAIT_UNTIL_ANY -> expecting(i -> set.waitUntilAny(Cmp.GT, 0), LAST);
            case WAIT_UNTIL_SOME -> expecting(i -> set.waitUntilSome(indices, Cmp.GT, 0, null) * indices[0], LAST);
            case WAIT_UNTIL_ALL_VECTOR -> CallingPes.FIRST.time(run, noResult(i -> set.waitUntilAll(Cmp.GE, zeros)));
            case WAIT_UNTIL_ANY_VECTOR -> expecting(i -> set.waitUntilAny(Cmp.GT, zeros), LAST);
            case WAIT_UNTIL_SOME_VECTOR ->
                expecting(i -> set.waitUntilSome(indices, Cmp.GT, zeros, null) * indices[0], LAST);
            case TEST -> expecting(test(), 1);
            case TEST_ALL -> expecting(i -> QueryTrials.bit(set.testAll(Cmp.GE, 0)), 1);
            case TEST_ANY -> expecting(i -> set.testAny(Cmp.GT, 0), LAST);
            case TEST_SOME -> expecting(i -> set.testSome(indices, Cmp.GT, 0, null) * indices[0], LAST);
            case TEST_ALL_VECTOR -> expecting(i -> QueryTrials.bit(set.testAll(Cmp.GE, zeros)), 1);
            case TEST_ANY_VECTOR -> expecting(i -> set.testAny(Cmp.GT, zeros), LAST);
            case TEST_SOME_VECTOR -> expecting(i -> set.testSome(indices, Cmp.GT, zeros, null) * indices[0], LAST);
        };
    }

    private Trial expecting(Operation call, long result) {
        return QueryTrials.expecting(run, call, result);
    }

    private Operation waitUntil() {
        return switch ((WaitableArray<?, ?>) set) {
            case SymmetricShortArray shorts -> i -> shorts.waitUntil(LAST, Cmp.GT, (short) 0);
            case SymmetricIntArray ints -> i -> ints.waitUntil(LAST, Cmp.GT, 0);
            case SymmetricLongArray longs -> i -> longs.waitUntil(LAST, Cmp.GT, 0);
        };
    }

    private Operation test() {
        return switch ((WaitableArray<?, ?>) set) {
            case SymmetricShortArray shorts -> i -> QueryTrials.bit(shorts.test(LAST, Cmp.GT, (short) 0));
            case SymmetricIntArray ints -> i -> QueryTrials.bit(ints.test(LAST, Cmp.GT, 0));
            case SymmetricLongArray longs -> i -> QueryTrials.bit(longs.test(LAST, Cmp.GT, 0));
        };
    }
}
