package io.jshmem.runtime.job.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Waits for a slow reader until a deadline and a moment longer. From then on it drops what is written. */
final class DeadlineOutputStream extends OutputStream {
    /** How long all writes together may block past the deadline. */
    private static final long PATIENCE_NS = 700_000_000;

    /** A write that takes no longer than this has not blocked. */
    private static final long QUICK_NS = 20_000_000;

    private final OutputStream target;
    private final long deadlineNs;

    /** A write that blocks cannot be interrupted, so another thread makes it. */
    private final Executor writer = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("jshmem-writer").factory());

    private long patienceNs = PATIENCE_NS;

    DeadlineOutputStream(OutputStream target, Duration limit) {
        this.target = target;
        this.deadlineNs = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(limit), Long.MAX_VALUE / 4);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (patienceNs <= 0) {
            return;
        }
        long startNs = System.nanoTime();
        long untilDeadlineNs = Math.max(0, deadlineNs - startNs);
        CompletableFuture<Optional<IOException>> written =
                CompletableFuture.supplyAsync(() -> pass(bytes, offset, length), writer);
        Optional<IOException> failure = written.completeOnTimeout(
                        Optional.empty(), untilDeadlineNs + patienceNs + QUICK_NS, TimeUnit.NANOSECONDS)
                .join();
        patienceNs -= Math.max(0, System.nanoTime() - startNs - untilDeadlineNs - QUICK_NS);
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private Optional<IOException> pass(byte[] bytes, int offset, int length) {
        try {
            target.write(bytes, offset, length);
            target.flush();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
