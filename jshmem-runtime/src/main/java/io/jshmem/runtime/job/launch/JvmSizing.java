package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.ProcessLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sizes a JVM's Java heap for its share of the host's memory, and its compiler and collector threads as HotSpot would on
 * a machine with only its share of the host's CPUs.
 * {@code ActiveProcessorCount} would do that too, but would also change what programs see, and their thread pools.
 */
public final class JvmSizing {
    /** Under {@code ulimit -v}, in place of HotSpot's 1 GiB for classes and 240 MiB for code. The script has the same. */
    private static final List<String> SMALL_RESERVATIONS =
            List.of("-XX:CompressedClassSpaceSize=128m", "-XX:ReservedCodeCacheSize=128m");

    /**
     * The serial collector's young generation is a third of the initial heap, and grows only in a full collection. A small one
     * copies each large array to new pages of the old generation.
     */
    private static final long INITIAL_HEAP_BYTES = 1536 << 20;

    private static final Pattern OWN_HEAP_CHOICE =
            Pattern.compile("-Xm[xsn]|HeapSize|NewSize|RAM|PreTouch|Use(Parallel|G1|Z|Shenandoah|Epsilon)GC");

    private JvmSizing() {}

    /**
     * Returns the options that keep a JVM's own reservations small if its address space is limited. It leaves out what
     * {@code taken} sets.
     */
    public static List<String> reservations(long addressSpace, String taken) {
        return addressSpace == ProcessLimits.NONE
                ? List.of()
                : SMALL_RESERVATIONS.stream()
                        .filter(option -> !taken.contains(option.substring(0, option.indexOf('='))))
                        .toList();
    }

    /**
     * Returns the options for a JVM that has these CPUs and this Java heap to itself, and this {@code ulimit -v}, except those that {@code chosen}
     * already sets.
     */
    static List<String> options(int cpus, long javaHeapBytes, long addressSpace, Stream<String> chosen) {
        String taken = String.join(" ", chosen.toList());
        List<String> options = new ArrayList<>(reservations(addressSpace, taken));
        if (!taken.contains("MaxRAM") && !taken.contains("ErgoHeapSizeLimit")) {
            // It only lowers the JVM's own choice, so -Xmx and -Xms win wherever they are given.
            // The JVM would take half of the address space, which leaves too little for the symmetric heaps.
            long limit = Math.min(javaHeapBytes, addressSpace / 4);
            options.add("-XX:ErgoHeapSizeLimit=" + limit);
            if (!OWN_HEAP_CHOICE.matcher(taken).find()) {
                options.add("-XX:InitialHeapSize=" + Math.min(INITIAL_HEAP_BYTES, limit / 2));
            }
        }
        if (taken.contains("ActiveProcessorCount")) {
            return options;
        }
        if (!taken.contains("CICompilerCount")) {
            int log = log2(cpus);
            options.add("-XX:CICompilerCount=" + Math.max(2, log * log2(Math.max(1, log)) * 3 / 2));
        }
        if (!taken.contains("GCThreads")) {
            int parallel = cpus <= 8 ? cpus : 8 + (cpus - 8) * 5 / 8;
            options.add("-XX:ParallelGCThreads=" + parallel);
            options.add("-XX:ConcGCThreads=" + Math.max(1, (parallel + 2) / 4));
        }
        return options;
    }

    /** Under {@code ulimit -v}, keeps glibc from reserving 64 MiB for each of a JVM's threads, unless the user has chosen. */
    static void limitArenas(Map<String, String> environment, long addressSpace) {
        if (addressSpace != ProcessLimits.NONE) {
            environment.putIfAbsent("MALLOC_ARENA_MAX", "2");
        }
    }

    private static int log2(int value) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
    }
}
