package io.jshmem.runtime.core;

import io.jshmem.GlobalExitException;
import io.jshmem.JobAbortedException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the job still runs, as this PE knows it. The first ending stands. */
public final class JobState {
    private final AtomicReference<@Nullable Supplier<RuntimeException>> ending = new AtomicReference<>();
    private volatile Consumer<String> announcer = reason -> {};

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

    /** Ends the job for a cause found on this PE, and returns the exception for the thread that found it. */
    public JobAbortedException fail(String reason) {
        if (aborted(reason)) {
            announcer.accept(reason);
        }
        return new JobAbortedException(reason);
    }

    /** Notes that the job was aborted, and tells whether that is news. */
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
