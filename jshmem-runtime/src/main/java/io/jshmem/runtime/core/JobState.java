package io.jshmem.runtime.core;

import io.jshmem.GlobalExitException;
import io.jshmem.JobAbortedException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the job still runs, as this PE knows it. Only the first cause of its end is recorded. */
public final class JobState {
    private final AtomicReference<@Nullable Supplier<RuntimeException>> ending = new AtomicReference<>();
    private volatile Consumer<String> announcer = reason -> {};

    private volatile @Nullable ExceptionUnwindDetector unwinding;

    /** Sets how a failure found here reaches the other PEs. */
    public void announceWith(Consumer<String> announcer) {
        this.announcer = announcer;
    }

    public boolean isRunning() {
        return ending.get() == null;
    }

    /** Throws if the job has ended. */
    public void check() {
        Supplier<RuntimeException> end = ending.get();
        if (end != null) {
            throw end.get();
        }
    }

    /** Aborts the job for a cause found on this PE, and returns the exception for the thread that found it. */
    public JobAbortedException fail(String reason) {
        if (aborted(reason)) {
            announcer.accept(reason);
        }
        return new JobAbortedException(reason);
    }

    /**
     * Runs the work of a {@code Shmem.close}. If an exception is propagating through that call, the job's abort is not
     * thrown, because it would replace that exception in a {@code finally} block. Returns true if the abort was
     * suppressed.
     */
    public boolean close(Throwable initSite, Runnable closing) {
        ExceptionUnwindDetector call = new ExceptionUnwindDetector(initSite);
        unwinding = call;
        try {
            closing.run();
            return false;
        } catch (JobAbortedException e) {
            if (call.find().isEmpty()) {
                throw e;
            }
            return true;
        } finally {
            unwinding = null;
        }
    }

    /** Tells whether an exception has made the calling thread close the PE. */
    public boolean isUnwinding() {
        return exit().isPresent();
    }

    /**
     * Aborts the job if an exception has made the calling thread close the PE, and the close would hide it by waiting.
     * If the program may still catch it and continue, the job is aborted only once the other PEs are {@code stuck} too.
     */
    public void abortIfUnwinding(int myPe, boolean stuck) {
        Optional<ExceptionUnwindDetector.Exit> exit = exit().filter(found -> stuck || !found.mayBeCaught());
        if (exit.isPresent()) {
            throw fail("an exception is leaving the try block at " + exit.get().place() + " on PE " + myPe);
        }
    }

    private Optional<ExceptionUnwindDetector.Exit> exit() {
        return Optional.ofNullable(unwinding).flatMap(ExceptionUnwindDetector::find);
    }

    /** Records that the job was aborted. Returns false if it had already ended. */
    public boolean aborted(String reason) {
        return ending.compareAndSet(null, () -> new JobAbortedException("the job was aborted: " + reason));
    }

    public void exited(int pe, int status) {
        ending.compareAndSet(null, () -> new GlobalExitException(pe, status));
    }

    public void finalized() {
        ending.compareAndSet(null, () -> new IllegalStateException("this PE was used after finalize"));
    }
}
