package io.jshmem.bench.routines;

import static io.jshmem.bench.result.Methods.CONTENDED;
import static io.jshmem.bench.result.Methods.LATENCY;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Locks: each call alone on free locks, and all PEs taking turns at one. */
public final class LockBenchmarks implements Category {
    /** Enough locks for the clock, and for their homes to lie on several PEs. */
    private static final int LOCKS = 32;

    @Override
    public String name() {
        return "locking";
    }

    @Override
    public String summary() {
        return "locks";
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                alone(
                        "shmem_set_lock",
                        locks -> Trial.of(i -> {
                                    locks[i].lock();
                                    return 0;
                                })
                                .after(() -> Stream.of(locks).forEach(SymmetricLock::unlock))),
                contended("shmem_set_lock", (shmem, lock, counter) -> i -> {
                            lock.lock();
                            try {
                                counter.put(0, counter.get(0, 0) + 1, 0);
                            } finally {
                                lock.unlock();
                            }
                            return 0;
                        })
                        .headline(),
                // The unlock throws unless the call took the lock.
                alone(
                        "shmem_test_lock",
                        locks -> Trial.of(i -> Queries.bit(locks[i].tryLock()))
                                .after(() -> Stream.of(locks).forEach(SymmetricLock::unlock))),
                contended("shmem_test_lock", (shmem, lock, counter) -> {
                    BooleanSupplier taken = lock::tryLock;
                    return i -> {
                        shmem.waitUntil(taken);
                        counter.put(0, counter.get(0, 0) + 1, 0);
                        lock.unlock();
                        return 0;
                    };
                }),
                alone(
                        "shmem_clear_lock",
                        locks -> Trial.of(i -> {
                                    locks[i].unlock();
                                    return 0;
                                })
                                .before(() -> Stream.of(locks).forEach(SymmetricLock::lock))));
    }

    /** Says how a PE takes the lock, adds one to PE 0's counter with a get and a put, and lets go. */
    private interface Turn {
        Operation of(Shmem shmem, SymmetricLock lock, SymmetricLongArray counter);
    }

    private static Benchmark alone(String routine, Function<SymmetricLock[], Trial> call) {
        return Benchmark.of(
                routine,
                LATENCY,
                run -> call.apply(Stream.generate(() -> lock(run)).limit(LOCKS).toArray(SymmetricLock[]::new))
                        .batch(LOCKS)
                        .onlyIf(run.myPe() == 0));
    }

    private static Benchmark contended(String routine, Turn turn) {
        return Benchmark.of(routine, CONTENDED, run -> {
                    SymmetricLongArray counter = run.longs(1);
                    return Callers.contending(run, Trial.of(turn.of(run.shmem(), lock(run), counter)))
                            .verify(calls -> run.expect(
                                    run.myPe() == 0 ? calls * run.nPes() : 0, counter.getLocal(0), "the counter"));
                })
                .needsPartner();
    }

    private static SymmetricLock lock(Run run) {
        SymmetricLock lock = run.shmem().heap().allocateLock();
        run.onClose(() -> run.shmem().heap().free(lock));
        return lock;
    }
}
