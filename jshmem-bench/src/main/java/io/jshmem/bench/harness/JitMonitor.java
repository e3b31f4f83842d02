package io.jshmem.bench.harness;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Monitors the JIT compilers of this JVM. Only Linux shows whether one is running; elsewhere they appear idle. */
final class JitMonitor implements AutoCloseable {
    private static final long POLL_NS = 300_000;

    /** Under the 50 ms after which HotSpot drops from its queue a method that is no longer called. */
    private static final long MAX_SLEEP_NS = 30_000_000;

    private final @Nullable CompilationMXBean bean = ManagementFactory.getCompilationMXBean();

    /** The {@code /proc} stat file of each compiler thread. Threads that start later are busy only while these are. */
    private final List<RandomAccessFile> threads = new ArrayList<>();

    private final byte[] line = new byte[48];

    JitMonitor() {
        File[] tasks = new File("/proc/self/task").listFiles();
        for (File task : tasks == null ? new File[0] : tasks) {
            try {
                if (Files.readString(task.toPath().resolve("comm")).contains("Compiler")) {
                    threads.add(new RandomAccessFile(new File(task, "stat"), "r"));
                }
            } catch (IOException ended) {
                // The thread has gone since the listing.
            }
        }
    }

    /** Returns the time spent on the compilations finished so far. */
    long spentNs() {
        return bean == null ? 0 : TimeUnit.MILLISECONDS.toNanos(bean.getTotalCompilationTime());
    }

    boolean isBusy() {
        for (RandomAccessFile thread : threads) {
            if (isRunning(thread)) {
                return true;
            }
        }
        return false;
    }

    /** Sleeps for a limited time while a compiler is running. If every core has a PE on it, that frees a core. */
    void sleepWhileBusy() {
        long start = System.nanoTime();
        while (isBusy() && System.nanoTime() - start < MAX_SLEEP_NS) {
            LockSupport.parkNanos(POLL_NS);
        }
    }

    @Override
    public void close() {
        try {
            for (RandomAccessFile thread : threads) {
                thread.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The line reads {@code 4711 (C2 CompilerThre) R ...}. */
    private boolean isRunning(RandomAccessFile stat) {
        try {
            stat.seek(0);
            int length = stat.read(line);
            for (int at = 0; at + 2 < length; at++) {
                if (line[at] == ')') {
                    return line[at + 2] == 'R';
                }
            }
            return false;
        } catch (IOException ended) {
            return false;
        }
    }
}
