package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.AllocationHint;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricHeap;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.function.Function;

/** The symmetric heap. Every allocation is zeroed, so {@code shmem_malloc} and {@code shmem_calloc} are one call. */
public final class MemoryBenchmarks extends Category {
    private static final int ALIGNMENT = 4096;

    /** Says how one kind of allocation is called. */
    private interface AllocationCall {
        Operation of(SymmetricHeap heap, long bytes, CreatedObjects<SymmetricByteArray> created);
    }

    public MemoryBenchmarks() {
        super("mem", "the symmetric heap");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                allocating("shmem_malloc", 1, (heap, bytes, created) -> i -> created.keep(heap.allocateBytes(bytes))),
                allocating("shmem_calloc", 1, (heap, bytes, created) -> i -> created.keep(heap.allocateBytes(bytes))),
                allocating(
                        "shmem_align",
                        ALIGNMENT,
                        (heap, bytes, created) -> i -> created.keep(heap.allocateBytes(bytes, ALIGNMENT))),
                allocating(
                        "shmem_malloc_with_hints",
                        1,
                        (heap, bytes, created) ->
                                i -> created.keep(heap.allocateBytes(bytes, AllocationHint.ATOMICS_REMOTE))),
                sized("shmem_realloc", MemoryBenchmarks::doubling),
                sized("shmem_free", run -> {
                    SymmetricHeap heap = run.shmem().heap();
                    CreatedObjects<SymmetricByteArray> created = new CreatedObjects<>(run, heap::free);
                    long available = heap.available();
                    return created.timeDestroying(
                                    1, () -> heap.allocateBytes(run.bytes()), () -> heap.free(created.take()))
                            .verify(calls -> run.expect(available, heap.available(), "the heap's free space"));
                }));
    }

    private static Benchmark sized(String routine, Function<Run, Trial> setUp) {
        return Benchmark.of(routine, LATENCY, setUp).sweep(16, Transfer.MIB, 16);
    }

    private static Benchmark allocating(String routine, int alignment, AllocationCall allocation) {
        return sized(routine, run -> {
            CreatedObjects<SymmetricByteArray> created =
                    new CreatedObjects<>(run, run.shmem().heap()::free);
            Operation call = allocation.of(run.shmem().heap(), run.bytes(), created);
            // Each block is dirtied, and the next takes its place. Fresh memory would be zero anyway.
            return created.timeCreating(1, call).verifyCalls(2, (round, calls) -> {
                call.call(0);
                SymmetricByteArray block = created.take();
                run.expect(0, block.localSegment().address() % alignment, "the address modulo the alignment");
                TestPattern.checkUntouched(run, block.localSegment(), 0, run.bytes());
                TestPattern.fill(block, round);
                run.shmem().heap().free(block);
            });
        });
    }

    /** Grows a block from half the row's size to all of it. */
    private static Trial doubling(Run run) {
        SymmetricHeap heap = run.shmem().heap();
        long half = Math.max(1, run.bytes() / 2);
        SymmetricByteArray[] block = {heap.allocateBytes(half)};
        run.onClose(() -> heap.free(block[0]));
        TestPattern.fill(block[0], run.myPe());
        return Trial.of(() -> block[0] = heap.reallocate(block[0], run.bytes()))
                .batch(1)
                .after(() -> block[0] = heap.reallocate(block[0], half))
                .verify(calls -> TestPattern.check(run, block[0].localSegment(), 0, run.myPe(), 0, half))
                .verifyCalls(2, (round, calls) -> {
                    block[0] = heap.reallocate(block[0], run.bytes());
                    TestPattern.checkUntouched(run, block[0].localSegment(), half, run.bytes() - half);
                    TestPattern.fill(block[0], round);
                    block[0] = heap.reallocate(block[0], half);
                });
    }
}
