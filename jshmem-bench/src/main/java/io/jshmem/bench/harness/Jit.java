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

/** Watches this JVM's compilers. Whether one is at work this moment can be seen on Linux only; elsewhere none is. */
final class Jit implements AutoCloseable {
    private static final long POLL_NS = 300_000;

    /** Under the 50 ms after which HotSpot drops from its queue a method that is no longer called. */
    private static final long MAX_REST_NS = 30_000_000;

    private final @Nullable CompilationMXBean bean = ManagementFactory.getCompilationMXBean();

    /** The kernel's stat file of each compiler thread. The threads that come later work only while these do. */
    private final List<RandomAccessFile> threads = new ArrayList<>();

    private final byte[] line = new byte[48];

    Jit() {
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

    /** Sleeps while a compiler works, for a limited time. Where every core has a PE on it, that frees one. */
    void giveWay() {
        long start = System.nanoTime();
        while (isBusy() && System.nanoTime() - start < MAX_REST_NS) {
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
