package io.jshmem.bench.routines;

import io.jshmem.Cmp;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import io.jshmem.WaitableArray;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;

/**
 * Trials of waits and tests on this PE's copy of 16 elements, of which the condition already holds for all, or for just
 * the last.
 */
final class WaitSet<A extends WaitableArray<A, J>, J> {
    private static final int LENGTH = 16;
    private static final int LAST = LENGTH - 1;

    private final Run run;
    private final A set;
    private final J zeros;
    private final long[] indices = new long[LENGTH];

    private WaitSet(Run run, A set) {
        this.run = run;
        this.set = run.own(set);
        this.zeros = set.toArray();
        Elements.set(set, LAST, 1);
    }

    static WaitSet<?, ?> of(Run run) {
        SymmetricHeap heap = run.shmem().heap();
        return switch (run.type().storage()) {
            case SHORT -> new WaitSet<>(run, heap.allocateShorts(LENGTH));
            case INT -> new WaitSet<>(run, heap.allocateInts(LENGTH));
            default -> new WaitSet<>(run, heap.allocateLongs(LENGTH));
        };
    }

    Trial waitUntil() {
        return Queries.answering(
                run,
                switch ((WaitableArray<?, ?>) set) {
                    case SymmetricShortArray shorts -> i -> shorts.waitUntil(LAST, Cmp.GT, (short) 0);
                    case SymmetricIntArray ints -> i -> ints.waitUntil(LAST, Cmp.GT, 0);
                    case SymmetricLongArray longs -> i -> longs.waitUntil(LAST, Cmp.GT, 0);
                },
                1);
    }

    Trial test() {
        return Queries.answering(
                run,
                switch ((WaitableArray<?, ?>) set) {
                    case SymmetricShortArray shorts -> i -> Queries.bit(shorts.test(LAST, Cmp.GT, (short) 0));
                    case SymmetricIntArray ints -> i -> Queries.bit(ints.test(LAST, Cmp.GT, 0));
                    case SymmetricLongArray longs -> i -> Queries.bit(longs.test(LAST, Cmp.GT, 0));
                },
                1);
    }

    Trial waitUntilAll() {
        return Callers.FIRST.time(run, i -> {
            set.waitUntilAll(Cmp.GE, 0);
            return 0;
        });
    }

    Trial waitUntilAllVector() {
        return Callers.FIRST.time(run, i -> {
            set.waitUntilAll(Cmp.GE, zeros);
            return 0;
        });
    }

    Trial waitUntilAny() {
        return Queries.answering(run, i -> set.waitUntilAny(Cmp.GT, 0), LAST);
    }

    Trial waitUntilAnyVector() {
        return Queries.answering(run, i -> set.waitUntilAny(Cmp.GT, zeros), LAST);
    }

    Trial waitUntilSome() {
        return Queries.answering(run, i -> set.waitUntilSome(indices, Cmp.GT, 0, null) * indices[0], LAST);
    }

    Trial waitUntilSomeVector() {
        return Queries.answering(run, i -> set.waitUntilSome(indices, Cmp.GT, zeros, null) * indices[0], LAST);
    }

    Trial testAll() {
        return Queries.answering(run, i -> Queries.bit(set.testAll(Cmp.GE, 0)), 1);
    }

    Trial testAllVector() {
        return Queries.answering(run, i -> Queries.bit(set.testAll(Cmp.GE, zeros)), 1);
    }

    Trial testAny() {
        return Queries.answering(run, i -> set.testAny(Cmp.GT, 0), LAST);
    }

    Trial testAnyVector() {
        return Queries.answering(run, i -> set.testAny(Cmp.GT, zeros), LAST);
    }

    Trial testSome() {
        return Queries.answering(run, i -> set.testSome(indices, Cmp.GT, 0, null) * indices[0], LAST);
    }

    Trial testSomeVector() {
        return Queries.answering(run, i -> set.testSome(indices, Cmp.GT, zeros, null) * indices[0], LAST);
    }
}
