package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.job.control.ControlFrame;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A thread that passes on one stream of one PE in whole lines, as bytes, whatever their encoding. */
final class OutputLinePump {
    private static final int MAX_LINE_BYTES = ControlFrame.MAX_DATA_BYTES;
    private static final Duration IDLE_TIMEOUT = Duration.ofMillis(500);
    private static final long PROMPT_DELAY_MS = 20;

    private final InputStream source;
    private final boolean prompt;
    private final Consumer<byte[]> sink;
    private final Thread thread;
    private byte[] buffer = new byte[16 << 10];
    private int filled;

    /** How much of the buffer {@link #drain} has passed on while the thread waited in a read. */
    private int drained;

    private volatile boolean reading;
    private final AtomicLong bytesRead = new AtomicLong();

    /** With {@code prompt}, an unfinished line is passed on as soon as the PE pauses. */
    OutputLinePump(InputStream source, boolean prompt, Consumer<byte[]> sink) {
        this.source = source;
        this.prompt = prompt;
        this.sink = sink;
        this.thread = DaemonThreads.start("jshmem-output", this::pump);
    }

    private void pump() {
        try (source) {
            for (int count = read(); count >= 0; count = read()) {
                bytesRead.addAndGet(count);
                int start = filled;
                filled += count;
                int end = filled;
                while (end > start && buffer[end - 1] != '\n') {
                    end--;
                }
                deliver(end > start ? end : 0);
                if (filled == MAX_LINE_BYTES || (prompt && filled > 0 && pauses())) {
                    deliver(filled);
                }
            }
        } catch (IOException | InterruptedException closed) {
            // This is treated as the end of the stream.
        }
        deliver(filled);
    }

    private int read() throws IOException {
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * filled);
        }
        reading = true;
        try {
            return source.read(buffer, filled, buffer.length - filled);
        } finally {
            synchronized (this) {
                reading = false;
            }
        }
    }

    private boolean pauses() throws IOException, InterruptedException {
        if (source.available() == 0) {
            Thread.sleep(PROMPT_DELAY_MS);
        }
        return source.available() == 0;
    }

    private void deliver(int length) {
        if (length > 0) {
            passOn(length);
            drained = 0;
            filled -= length;
            System.arraycopy(buffer, length, buffer, 0, filled);
        }
    }

    private void passOn(int end) {
        if (end > drained) {
            sink.accept(Arrays.copyOfRange(buffer, drained, end));
        }
    }

    /**
     * Waits, after the PE's exit, until all its output has been consumed, however slow the consumer is. A child process
     * of the PE may keep the pipe open forever, so this does not wait for an idle pipe.
     */
    void drain() {
        long before;
        boolean wasReading;
        do {
            before = bytesRead.get();
            wasReading = reading;
        } while (!DaemonThreads.join(thread, IDLE_TIMEOUT) && !(wasReading && drainIfIdle(before)));
    }

    /** If the thread still waits in the same read, passes on the unfinished line. The lock keeps it in that read meanwhile. */
    private synchronized boolean drainIfIdle(long bytesBefore) {
        boolean idle = reading && bytesBefore == bytesRead.get();
        if (idle) {
            passOn(filled);
            drained = filled;
        }
        return idle;
    }
}
