package io.jshmem.runtime.profile;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Measures how long one thread was ready to compute but had no core. The kernel gives only the sum over computing and
 * waiting, at the cost of a system call. So that is read about once a millisecond, and gives a lower and an upper bound.
 */
final class CoreWaitClock implements AutoCloseable {
    private static final long READ_INTERVAL_NS = 1_000_000;

    long atLeastNs;
    long atMostNs;

    private final LongSupplier source;
    private final byte[] line = new byte[64];
    private @Nullable RandomAccessFile schedulerStatistics;
    private long readAtNs;
    private long lastReadingNs;
    private long advancedAtNs;
    private long computedNs;

    /** Measures the calling thread. */
    CoreWaitClock(long nowNs) {
        this(nowNs, null);
    }

    /** {@code source} gives the thread's whole time without a core so far. */
    CoreWaitClock(long nowNs, @Nullable LongSupplier source) {
        this.source = source != null ? source : ofThisThread();
        this.readAtNs = nowNs;
        this.advancedAtNs = nowNs;
        this.lastReadingNs = this.source.getAsLong();
    }

    /** Notes that the thread has computed, or has waited, since the last call. */
    void advance(long nowNs, boolean computed) {
        computedNs += computed ? nowNs - advancedAtNs : 0;
        advancedAtNs = nowNs;
        if (nowNs - readAtNs >= READ_INTERVAL_NS) {
            read(nowNs);
        }
    }

    private void read(long nowNs) {
        long readingNs = source.getAsLong();
        long withoutCoreNs = Math.max(0, readingNs - lastReadingNs);
        long waitedNs = nowNs - readAtNs - computedNs;
        atLeastNs += Math.clamp(withoutCoreNs - waitedNs, 0, computedNs);
        atMostNs += Math.min(withoutCoreNs, computedNs);
        lastReadingNs = readingNs;
        readAtNs = nowNs;
        computedNs = 0;
    }

    private LongSupplier ofThisThread() {
        if (Thread.currentThread().isVirtual()) {
            return () -> 0;
        }
        try {
            RandomAccessFile file = new RandomAccessFile("/proc/thread-self/schedstat", "r");
            schedulerStatistics = file;
            return () -> readRunQueueNs(file);
        } catch (IOException notLinux) {
            // This takes sleeping for a lack of cores too, which can hide an imbalance but not invent one.
            return () -> System.nanoTime() - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        }
    }

    private long readRunQueueNs(RandomAccessFile file) {
        try {
            file.seek(0);
            return Long.parseLong(new String(line, 0, file.read(line), US_ASCII).split(" ")[1]);
        } catch (IOException closed) {
            return lastReadingNs;
        }
    }

    @Override
    public void close() {
        try {
            if (schedulerStatistics != null) {
                schedulerStatistics.close();
            }
        } catch (IOException ignored) {
            // It was only read.
        }
    }
}
