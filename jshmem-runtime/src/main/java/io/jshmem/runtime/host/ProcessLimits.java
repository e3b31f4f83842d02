package io.jshmem.runtime.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The limits that {@code ulimit} sets on heaps, in bytes.
 *
 * @param addressSpace that of {@code ulimit -v}
 * @param addressSpaceUsed what the process has taken of it
 * @param fileSize that of {@code ulimit -f}
 */
public record ProcessLimits(long addressSpace, long addressSpaceUsed, long fileSize) {
    public static final long NONE = Long.MAX_VALUE;

    private static final int CAP_IPC_LOCK = 14;
    private static final Path LIMITS = Path.of("/proc/self/limits");

    public static ProcessLimits ofThisProcess() {

        String usedKiB = ProcFiles.word(Path.of("/proc/self/status"), "VmSize:");
        return new ProcessLimits(
                addressSpaceLimit(), usedKiB.isEmpty() ? 0 : Long.parseLong(usedKiB) << 10, limit("Max file size"));
    }

    /** Returns {@code ulimit -v} in bytes, which the processes that this one starts inherit. */
    public static long addressSpaceLimit() {
        return limit("Max address space");
    }

    /** Returns the {@code ulimit -n} that this process needs to open {@code more} files and sockets. */
    public static long descriptorsWith(int more) {
        String[] open = new File("/proc/self/fd").list();
        // Listing takes a descriptor, so it fails when all are in use.
        long limit = descriptorLimit();
        return (open != null ? open.length : limit == NONE ? 0 : limit) + more;
    }

    public static boolean allowsDescriptors(int more) {
        return descriptorsWith(more) <= descriptorLimit();
    }

    /** Throws, with the required limit in the message, unless this process may open {@code more} files and sockets. */
    public static void requireDescriptors(int more, String purpose) throws IOException {
        long needed = descriptorsWith(more);
        if (needed > descriptorLimit()) {
            throw new IOException("ulimit -n is " + descriptorLimit() + ", too few open files for " + purpose
                    + "; raise it to " + needed + " or more");
        }
    }

    /** Returns how many bytes this process may lock, which is {@code ulimit -l} unless it has the privilege to ignore that. */
    public static long lockedMemory() {
        String capabilities = ProcFiles.word(Path.of("/proc/self/status"), "CapEff:");
        return !capabilities.isEmpty() && (Long.parseUnsignedLong(capabilities, 16) >> CAP_IPC_LOCK & 1) != 0
                ? NONE
                : limit("Max locked memory");
    }

    /** Returns how many mappings Linux allows a process. */
    public static String maxMappings() {
        return ProcFiles.word(Path.of("/proc/sys/vm/max_map_count"), "");
    }

    private static long descriptorLimit() {
        return limit("Max open files");
    }

    private static long limit(String name) {
        String value = ProcFiles.word(LIMITS, name);
        long limit = value.isEmpty() || value.equals("unlimited") ? NONE : Long.parseUnsignedLong(value);
        return limit < 0 ? NONE : limit;
    }
}
