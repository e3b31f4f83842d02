package io.jshmem.runtime.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The memory that a process shares with others: that of its host, or a cgroup's lower limit. The pages of a heap file
 * in /dev/shm count towards both.
 *
 * @param group equal for the processes that share it
 */
public record MemoryLimit(String group, long bytes) {
    private static final long DEFAULT_HEAP_BYTES = 1L << 30;
    private static final long MIN_JAVA_HEAP_BYTES = 32 << 20;

    public static MemoryLimit ofThisProcess(String host) {
        return read(host, Path.of("/proc"), Path.of("/sys"));
    }

    static MemoryLimit read(String host, Path proc, Path sys) {
        String totalKiB = ProcFiles.word(proc.resolve("meminfo"), "MemTotal:");
        MemoryLimit limit = new MemoryLimit(host, totalKiB.isEmpty() ? Long.MAX_VALUE : Long.parseLong(totalKiB) << 10);
        for (Cgroup group : Cgroup.around("memory", host, proc, sys)) {
            String most = group.read(group.unified() ? "memory.max" : "memory.limit_in_bytes");
            // "max", and version 1's number of 19 digits, mean that there is no limit.
            if (!most.isEmpty()
                    && most.length() < 19
                    && Character.isDigit(most.charAt(0))
                    && Long.parseLong(most) <= limit.bytes) {
                limit = new MemoryLimit(group.id(), Long.parseLong(most));
            }
        }
        return limit;
    }

    /**
     * Returns whether the files in a directory count towards the limit. A heap file on a disk can be paged out, so it
     * may exceed the memory.
     */
    public static boolean counts(Path directory) {
        try {
            return Files.getFileStore(directory).type().equals("tmpfs");
        } catch (IOException unknown) {
            return false;
        }
    }

    /**
     * Returns the default size of the symmetric heap for this many PEs, which is at most a third of each PE's share of
     * the memory.
     */
    public long defaultHeapBytes(int pes) {
        return Math.min(DEFAULT_HEAP_BYTES, bytes / pes / 3);
    }

    /**
     * Returns the maximum Java heap for this many PEs, which is half of each PE's share after its symmetric heap. The
     * other half is for the JVM itself, network buffers, teams and the rest of the system.
     */
    public long javaHeapBytes(int pes, long heapBytes) {
        return Math.max(MIN_JAVA_HEAP_BYTES, (bytes / pes - heapBytes) / 2);
    }
}
