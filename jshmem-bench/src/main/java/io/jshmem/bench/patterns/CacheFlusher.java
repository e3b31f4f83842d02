package io.jshmem.bench.patterns;

import io.jshmem.bench.harness.Run;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Empties the processor's caches. Java has no instruction that flushes a line, so other data pushes the lines out. */
final class CacheFlusher {
    private static final Path LEVELS = Path.of("/sys/devices/system/cpu/cpu0/cache");
    private static final long UNKNOWN_BYTES = 32 << 20;
    private static final long MAX_BYTES = 1 << 30;
    private static final int LINE = 64;

    /** Allocating the buffer takes as long as several flushes, so rows share it until it is garbage collected. */
    private WeakReference<byte @Nullable []> last = new WeakReference<>(null);

    /** Returns an action that writes twice the largest cache, since eviction is not strictly LRU. Collective. */
    Runnable flusher(Run run) {
        long bytes = (long) run.ofLead((double) Math.min(MAX_BYTES, 2 * largest(LEVELS)));
        ExchangeTrial.requireMemory(run, bytes, 2);
        byte[] other = Objects.requireNonNullElseGet(last.get(), () -> new byte[run.leads() ? (int) bytes : 0]);
        last = new WeakReference<>(other);
        return () -> {
            for (int line = 0; line < other.length; line += LINE) {
                other[line]++;
            }
        };
    }

    /** Returns the size of the largest cache that Linux lists in this directory. */
    static long largest(Path levels) {
        long bytes = 0;
        try {
            for (int index = 0; ; index++) {
                String size = Files.readString(levels.resolve("index" + index).resolve("size"));
                bytes = Math.max(bytes, Long.parseLong(size.strip().replace("K", "")) << 10);
            }
        } catch (IOException noMoreLevels) {
            return bytes > 0 ? bytes : UNKNOWN_BYTES;
        }
    }
}
