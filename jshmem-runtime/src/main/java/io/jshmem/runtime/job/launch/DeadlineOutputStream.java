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

/**
 * A stream that waits for a slow reader only until shortly after a deadline. From then on it discards what is written.
 */
final class DeadlineOutputStream extends OutputStream {
    /** How long all writes together may block past the deadline. */
    private static final long GRACE_NS = 700_000_000;

    /** A write that takes no longer than this has not blocked. */
    private static final long QUICK_NS = 20_000_000;

    private final OutputStream target;
    private final long deadlineNs;

    /** A blocked write cannot be interrupted, so another thread performs it. */
    private final Executor writer = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("jshmem-writer").factory());

    private long graceNs = GRACE_NS;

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
        if (graceNs <= 0) {
            return;
        }
        long startNs = System.nanoTime();
        long untilDeadlineNs = Math.max(0, deadlineNs - startNs);
        CompletableFuture<Optional<IOException>> written =
                CompletableFuture.supplyAsync(() -> pass(bytes, offset, length), writer);
        Optional<IOException> failure = written.completeOnTimeout(
                        Optional.empty(), untilDeadlineNs + graceNs + QUICK_NS, TimeUnit.NANOSECONDS)
                .join();
        graceNs -= Math.max(0, System.nanoTime() - startNs - untilDeadlineNs - QUICK_NS);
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
