package io.jshmem.runtime.job.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sizes a JVM's Java heap for its share of the host's memory, and its compiler and collector threads as HotSpot would on
 * a machine with only its share of the host's CPUs.
 * {@code ActiveProcessorCount} would do that too, but would also change what programs see, and their thread pools.
 */
final class JvmSizing {
    private JvmSizing() {}

    /**
     * Returns the options for a JVM that has these CPUs and this Java heap to itself, except those that {@code chosen}
     * already sets.
     */
    static List<String> options(int cpus, long javaHeapBytes, Stream<String> chosen) {
        String taken = String.join(" ", chosen.toList());
        List<String> options = new ArrayList<>();
        if (!taken.contains("MaxRAM") && !taken.contains("ErgoHeapSizeLimit")) {
            // It only lowers the JVM's own choice, so -Xmx and -Xms win wherever they are given.
            options.add("-XX:ErgoHeapSizeLimit=" + javaHeapBytes);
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

    private static int log2(int value) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
    }
}
