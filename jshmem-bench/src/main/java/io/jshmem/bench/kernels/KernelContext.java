package io.jshmem.bench.kernels;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What a kernel needs from the code that runs it, which is the harness or {@link ProgramMain}.
 *
 * @param cleanUps takes actions to run after the kernel, latest first
 * @param failure makes the exception for a wrong answer
 */
record KernelContext(Shmem shmem, Consumer<Runnable> cleanUps, Function<String, RuntimeException> failure) {
    int myPe() {
        return shmem.myPe();
    }

    int nPes() {
        return shmem.nPes();
    }

    SymmetricLongArray longs(long length) {
        return own(shmem.heap().allocateLongs(length));
    }

    SymmetricIntArray ints(long length) {
        return own(shmem.heap().allocateInts(length));
    }

    SymmetricDoubleArray doubles(long length) {
        return own(shmem.heap().allocateDoubles(length));
    }

    void onClose(Runnable action) {
        cleanUps.accept(action);
    }

    void check(boolean holds, String otherwise) {
        if (!holds) {
            throw wrong(otherwise);
        }
    }

    /** Fails unless the PEs' values add up to zero. Collective. */
    void checkSumIsZero(long value, String otherwise) {
        check(shmem.world().reduce(ReduceOp.SUM, value) == 0, otherwise);
    }

    RuntimeException wrong(String what) {
        return failure.apply(what);
    }

    private <A extends SymmetricArray<?, ?>> A own(A array) {
        onClose(() -> shmem.heap().free(array));
        return array;
    }
}
