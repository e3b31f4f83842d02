package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.RuntimeProvider.ThreadJob;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Runs one job whose PEs are threads, and throws its first failure in the calling thread. */
final class ThreadRunner {
    /** Each PE maps every other's heap, so address space grows with the square of this. */
    private static final int MAX_PES = 128;

    private static final Duration GRACE = Duration.ofMillis(500);

    private final ThreadJob job;
    private final ShmemProgram program;
    private final Thread[] threads;
    private final AtomicReferenceArray<@Nullable Shmem> pes;
    private final AtomicReference<@Nullable ShmemException> failure = new AtomicReference<>();

    /**
     * The first exception whose unwinding made a close abort the job. It precedes the failures caused by that abort.
     */
    private final AtomicReference<@Nullable ShmemException> rootCause = new AtomicReference<>();

    private final AtomicInteger running;
    private final CountDownLatch finishedOrFailed = new CountDownLatch(1);

    ThreadRunner(int nPes, ShmemConfig config, ShmemProgram program) {
        if (nPes < 1 || nPes > MAX_PES) {
            throw new IllegalArgumentException("nPes is " + nPes + ", but must be from 1 to " + MAX_PES);
        }
        this.job = Lifecycle.runtime().threads(nPes, config.settings());
        this.program = program;
        this.threads = new Thread[nPes];
        this.pes = new AtomicReferenceArray<>(nPes);
        this.running = new AtomicInteger(nPes);
    }

    void run() {
        for (int i = 0; i < threads.length; i++) {
            int pe = i;
            threads[pe] = Thread.ofPlatform().daemon().name("jshmem-pe-" + pe).start(() -> runPe(pe));
        }
        boolean interrupted = false;
        try {
            finishedOrFailed.await();
        } catch (InterruptedException e) {
            interrupted = true;
            fail(withPeStacks(new ShmemException("the thread that called runThreads was interrupted", e)));
        }
        ShmemException first = failure.get();
        if (first != null) {
            stopPes(first);
        }
        if (joinAll() || interrupted) {
            Thread.currentThread().interrupt();
        }
        if (first != null && !(first instanceof GlobalExitException exit && exit.status() == 0)) {
            ShmemException older = rootCause.get();
            throw older != null && first.getCause() instanceof JobAbortedException ? older : first;
        }
    }

    /** Runs the job, and throws a PE's failure as it is. */
    void test() throws Exception {
        try {
            run();
        } catch (PeFailedException failed) {
            Throwable cause = requireNonNull(failed.getCause());
            cause.addSuppressed(
                    trace("thrown on PE " + failed.pe() + " of " + threads.length, new StackTraceElement[0]));
            if (cause instanceof Error error) {
                throw error;
            }
            throw cause instanceof Exception exception ? exception : failed;
        } catch (ShmemException other) {
            if (other.getCause() instanceof InterruptedException) {
                // A framework that has timed the test out from another thread no longer looks at what it throws.
                other.printStackTrace(System.err);
            }
            throw other;
        }
    }

    /** Adds each PE's stack to an exception. */
    private ShmemException withPeStacks(ShmemException exception) {
        for (int pe = 0; pe < threads.length; pe++) {
            StackTraceElement[] stack = threads[pe].getStackTrace();
            exception.addSuppressed(trace("PE " + pe + (stack.length == 0 ? " had finished" : " was here"), stack));
        }
        return exception;
    }

    private static ShmemException trace(String message, StackTraceElement[] stack) {
        ShmemException trace = new ShmemException(message);
        trace.setStackTrace(stack);
        return trace;
    }

    private void runPe(int pe) {
        Shmem shmem = null;
        try {
            shmem = new Shmem(job.start(pe));
            pes.set(pe, shmem);
            Lifecycle.bindThread(shmem);
            program.run(shmem);
            shmem.finish();
            if (shmem.unwound) {
                throw new JobAbortedException(
                        "the job was aborted while an exception left the block that closes PE " + pe);
            }
        } catch (Throwable thrown) {
            if (shmem != null
                    && shmem.unwound
                    && !(thrown instanceof JobAbortedException || thrown instanceof InterruptedException)) {
                rootCause.compareAndSet(null, new PeFailedException(pe, thrown));
            }
            // Recorded before the abort, so that no other PE's JobAbortedException can come first.
            fail(thrown instanceof GlobalExitException exit ? exit : new PeFailedException(pe, thrown));
            if (shmem != null) {
                shmem.abandon(thrown);
            }
        } finally {
            if (running.decrementAndGet() == 0) {
                finishedOrFailed.countDown();
            }
        }
    }

    private void fail(ShmemException cause) {
        if (failure.compareAndSet(null, cause)) {
            job.abort(String.valueOf(cause.getMessage()));
            finishedOrFailed.countDown();
        }
    }

    /** Library waits throw after the abort. A sleeping PE is interrupted, and one that spins loses its heap mapping. */
    private void stopPes(ShmemException cause) {
        for (Thread thread : threads) {
            thread.interrupt();
        }
        joinAll();
        for (int pe = 0; pe < threads.length; pe++) {
            Shmem shmem = pes.get(pe);
            if (shmem != null) {
                shmem.abandon(cause);
            }
        }
    }

    /** Gives the threads a moment to end, and tells whether an interrupt cut that short. */
    private boolean joinAll() {
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            for (Thread thread : threads) {
                thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }
}
