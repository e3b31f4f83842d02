package io.jshmem.runtime.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The memory that a process shares with others: that of its host, or less if a cgroup says so. The pages of a heap's file in
 * /dev/shm count towards both.
 *
 * @param group equal for the processes that share it
 */
public record MemoryLimit(String group, long bytes) {
    private static final long USUAL_HEAP_BYTES = 1L << 30;
    private static final long MIN_JAVA_HEAP_BYTES = 32 << 20;

    public static MemoryLimit ofThisProcess(String host) {
        return read(host, Path.of("/proc"), Path.of("/sys"));
    }

    static MemoryLimit read(String host, Path proc, Path sys) {
        String totalKiB = ProcFiles.word(ProcFiles.lines(proc.resolve("meminfo")), "MemTotal:");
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

    /** Tells whether the files of a directory count. Pages on a disk can be written out, so such a heap may exceed the memory. */
    public static boolean counts(Path directory) {
        try {
            return Files.getFileStore(directory).type().equals("tmpfs");
        } catch (IOException unknown) {
            return false;
        }
    }

    /** Returns the symmetric heap that each of so many PEs gets unless the user sets one: at most a third of its share. */
    public long defaultHeapBytes(int pes) {
        return Math.min(USUAL_HEAP_BYTES, bytes / pes / 3);
    }

    /**
     * Returns the largest Java heap for each of so many PEs: half of what its symmetric heap leaves of its share. The other half
     * is for the JVM itself, the network's buffers, the teams and the rest of the system.
     */
    public long javaHeapBytes(int pes, long heapBytes) {
        return Math.max(MIN_JAVA_HEAP_BYTES, (bytes / pes - heapBytes) / 2);
    }
}
