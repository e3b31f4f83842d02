package io.jshmem;

import io.jshmem.spi.JobLauncher;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A {@link ShmemJob} that has been started. It is safe for many threads. A job that fails is a result, not an exception.
 * A thread that is interrupted while it awaits the job gets a {@link ShmemException} and keeps its flag; the job keeps running.
 */
public final class RunningJob implements Pending<ShmemJob.Result>, AutoCloseable {
    private final JobLauncher.Prepared job;
    private final CompletableFuture<ShmemJob.Result> ending;

    RunningJob(JobLauncher.Prepared job) {
        this.job = job;
        this.ending = CompletableFuture.supplyAsync(
                () -> new ShmemJob.Result(job.run()),
                task -> Thread.ofPlatform().daemon().name("jshmem-job").start(task));
    }

    /** Tells whether the job has ended, and its processes and files are gone. */
    @Override
    public boolean test() {
        if (!ending.isDone()) {
            return false;
        }
        await();
        return true;
    }

    @Override
    public ShmemJob.Result await() {
        return await(Duration.ofNanos(Long.MAX_VALUE));
    }

    @Override
    public ShmemJob.Result await(Duration limit) {
        try {
            return ending.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new ShmemTimeoutException("waited " + limit + " for the job, which is still running");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ShmemException("interrupted while waiting for the job, which is still running", e);
        } catch (ExecutionException e) {
            throw new ShmemException("the job could not be run: " + e.getCause(), e.getCause());
        }
    }

    /** Returns a future that completes when the job has ended. Cancelling the future does nothing to the job. */
    public CompletableFuture<ShmemJob.Result> onExit() {
        return ending.copy();
    }

    /** Returns the lines that the PEs have written to standard output so far, unless the job inherits its output. */
    public String output() {
        return job.soFar().output();
    }

    /** As {@link #output}, for standard error. */
    public String errorOutput() {
        return job.soFar().errorOutput();
    }

    /** Requests that the job end with status 130, unless it has already ended, and returns at once. */
    public void cancel() {
        job.cancel();
    }

    /** Cancels the job, and waits until its processes and files are gone. */
    @Override
    public void close() {
        cancel();
        ending.handle((_, _) -> true).join();
    }
}
