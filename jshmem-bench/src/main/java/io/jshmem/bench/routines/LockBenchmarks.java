package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.result.MethodNames.CONTENDED;
import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Locks: each call alone on free locks, and all PEs taking turns at one. */
public final class LockBenchmarks extends Category {
    /** Enough locks for the resolution of the clock, and for their home PEs to differ. */
    private static final int LOCKS = 32;

    public LockBenchmarks() {
        super("locking", "locks");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                alone(
                        "shmem_set_lock",
                        locks -> Trial.of(noResult(i -> locks[i].lock()))
                                .after(() -> Stream.of(locks).forEach(SymmetricLock::unlock))),
                contended("shmem_set_lock", CONTENDED, LockBenchmarks::queueing).headline(),
                contended("shmem_set_lock", "handover", LockBenchmarks::inTurn).headline(),
                // The unlock throws unless the call took the lock.
                alone(
                        "shmem_test_lock",
                        locks -> Trial.of(i -> QueryTrials.bit(locks[i].tryLock()))
                                .after(() -> Stream.of(locks).forEach(SymmetricLock::unlock))),
                contended("shmem_test_lock", CONTENDED, (run, lock, counter) -> {
                    Shmem shmem = run.shmem();
                    BooleanSupplier taken = lock::tryLock;
                    return i -> {
                        shmem.waitUntil(taken);
                        counter.increment();
                        lock.unlock();
                        return 0;
                    };
                }),
                alone(
                        "shmem_clear_lock",
                        locks -> Trial.of(noResult(i -> locks[i].unlock()))
                                .before(() -> Stream.of(locks).forEach(SymmetricLock::lock))));
    }

    /** Takes the lock, increments the counter on PE 0 with a get and a put, and releases the lock. */
    private interface CriticalSection {
        Operation of(Run run, SymmetricLock lock, Counter counter);
    }

    private static Benchmark alone(String routine, Function<SymmetricLock[], Trial> call) {
        return Benchmark.of(
                routine,
                LATENCY,
                run -> call.apply(Stream.generate(() -> lock(run)).limit(LOCKS).toArray(SymmetricLock[]::new))
                        .batch(LOCKS)
                        .onlyIf(run.myPe() == 0));
    }

    /** A word on PE 0 that holds a count and the PE that added to it last. */
    private static final class Counter {
        private static final int PE_BITS = 20;

        final SymmetricLongArray word;
        private final int myPe;

        /** How often this PE has had the lock, and how often after another. */
        long turns;

        long handovers;

        Counter(Run run) {
            this.word = run.longs(1);
            this.myPe = run.myPe();
        }

        void increment() {
            long old = word.get(0, 0);
            word.put(0, ((old >> PE_BITS) + 1) << PE_BITS | myPe, 0);
            turns++;
            handovers += (old & ((1 << PE_BITS) - 1)) == myPe ? 0 : 1;
        }

        long localCount() {
            return word.getLocal(0) >> PE_BITS;
        }
    }

    private static Operation queueing(Run run, SymmetricLock lock, Counter counter) {
        return i -> {
            lock.lock();
            try {
                counter.increment();
            } finally {
                lock.unlock();
            }
            return 0;
        };
    }

    /**
     * Without coordination, the PE nearest to the lock may make all its calls first. Here the holder tells the next PE
     * to request the lock, so that every acquisition is a handover.
     */
    private static Operation inTurn(Run run, SymmetricLock lock, Counter counter) {
        SymmetricLongArray token = run.longs(1);
        int next = (run.myPe() + 1) % run.nPes();
        int ahead = run.myPe() == 0 ? 0 : 1;
        return i -> {
            token.waitUntil(0, Cmp.GE, counter.turns + ahead);
            lock.lock();
            try {
                token.put(0, counter.turns + 1, next);
                counter.increment();
            } finally {
                lock.unlock();
            }
            return 0;
        };
    }

    private static Benchmark contended(String routine, String method, CriticalSection turn) {
        return Benchmark.custom(routine, method, run -> {
                    Counter counter = new Counter(run);
                    Trial trial = CallingPes.contending(run, Trial.of(turn.of(run, lock(run), counter)))
                            .verify(calls -> run.expect(
                                    run.myPe() == 0 ? calls * run.nPes() : 0, counter.localCount(), "the counter"));
                    ResultRow row = run.measure(trial);
                    long handovers = run.shmem().world().reduce(ReduceOp.SUM, counter.handovers);
                    double percent = 100.0 * handovers / (counter.turns * run.nPes());
                    row = row.withFigure("handover_percent", percent);
                    run.report(percent < 50 ? row.withRemark("mostly not contended") : row);
                })
                .needsPartner();
    }

    private static SymmetricLock lock(Run run) {
        SymmetricLock lock = run.shmem().heap().allocateLock();
        run.onClose(() -> run.shmem().heap().free(lock));
        return lock;
    }
}
