package io.jshmem.bench.routines;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricHeap;
import io.jshmem.bench.harness.Run;
import java.util.function.BiFunction;

/** A symmetric source that holds this PE's {@link TestPattern}, and a zeroed destination, both of the row's type. */
record TrialBuffers<A extends SymmetricArray<A, ?>>(A source, A dest) {
    static TrialBuffers<?> of(Run run, long sourceBytes, long destBytes) {
        SymmetricHeap heap = run.shmem().heap();
        return switch (run.type().storage()) {
            case BYTE -> allocate(run, heap::allocateBytes, sourceBytes, destBytes);
            case SHORT -> allocate(run, heap::allocateShorts, sourceBytes, destBytes);
            case INT -> allocate(run, heap::allocateInts, sourceBytes, destBytes);
            case LONG -> allocate(run, heap::allocateLongs, sourceBytes, destBytes);
            case FLOAT -> allocate(run, heap::allocateFloats, sourceBytes, destBytes);
            case DOUBLE -> allocate(run, heap::allocateDoubles, sourceBytes, destBytes);
        };
    }

    /** The allocator takes a length and an alignment. */
    private static <A extends SymmetricArray<A, ?>> TrialBuffers<A> allocate(
            Run run, BiFunction<Long, Long, A> allocator, long sourceBytes, long destBytes) {
        int width = run.type().storage().width();
        // Page-aligned, as in the native baseline: the speed of a copy depends on where its two ends lie within their
        // pages.
        long page = 4096;
        A source = run.own(allocator.apply(sourceBytes / width, page));
        A dest = run.own(allocator.apply(destBytes / width, page));
        TestPattern.fill(source, run.myPe());
        return new TrialBuffers<>(source, dest);
    }
}
