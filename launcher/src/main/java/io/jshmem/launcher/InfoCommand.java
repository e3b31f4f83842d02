package io.jshmem.launcher;

import io.jshmem.launcher.remote.FabricPreflight;
import io.jshmem.runtime.host.CpuTopology;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.settings.BuildId;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The {@code info} command, which prints the configuration that a job on this host would have, and warns about limits
 * that are too low.
 */
final class InfoCommand {

    private InfoCommand() {}

    static int print(Installation installation, Settings settings, Map<String, String> variables, PrintStream out) {
        int cores = CpuTopology.ofThisProcess(HostName.local()).cores();
        long freeBytes = settings.shmDirectory().toFile().getUsableSpace();
        out.println("jshmem         " + BuildId.CURRENT + " in " + installation.lib());
        out.println("Java           " + Runtime.version() + " in " + System.getProperty("java.home"));
        out.println("JVM options    " + String.join(" ", installation.jvmOptions()));
        out.println("Host           " + HostName.local() + ", " + cores + " cores");
        out.println("Shared memory  " + settings.shmDirectory() + ", " + mebibytes(freeBytes) + " free");
        out.println("libfabric      " + String.join("\n", FabricPreflight.describe(settings, variables)));
        out.printf("%n%-18s %-12s %s%n", "Setting", "Value", "Source");
        for (Setting setting : Setting.values()) {
            String text = settings.shown(setting);
            out.printf(
                    "%-18s %-12s %s%n",
                    setting.key(),
                    settings.isSet(setting) ? text : "(unset)",
                    settings.value(setting).source());
        }
        for (String warning : warnings(settings, cores, freeBytes, Path.of("/proc/sys/net/core"))) {
            out.printf("%nWarning: %s%n", warning);
        }
        return 0;
    }

    static List<String> warnings(Settings settings, int cores, long freeBytes, Path kernelLimits) {
        List<String> warnings = new ArrayList<>();
        long heapBytes = settings.isSet(Setting.HEAP_SIZE)
                ? settings.bytes(Setting.HEAP_SIZE)
                : MemoryLimit.ofThisProcess(HostName.local()).defaultHeapBytes(cores);
        if (freeBytes / cores < heapBytes) {
            warnings.add(settings.shmDirectory() + " has " + mebibytes(freeBytes) + " free, too little for a heap of "
                    + mebibytes(heapBytes) + " on each of " + cores
                    + " cores. Enlarge it (docker run --shm-size), or set shm.dir or heap.size.");
        }
        long wanted = settings.bytes(Setting.UDP_SOCKET_BUFFER);
        for (String name : List.of("rmem_max", "wmem_max")) {
            try {
                long allowed = Long.parseLong(
                        Files.readAllLines(kernelLimits.resolve(name)).getFirst());
                if (allowed < wanted) {
                    warnings.add("net.core." + name + " limits a socket buffer to " + allowed
                            + " bytes, which slows UDP. To fix this, run: sysctl -w net.core." + name + "=" + wanted);
                }
            } catch (IOException notLinux) {
                // The limit is unknown, so there is nothing to warn about.
            }
        }
        return warnings;
    }

    private static String mebibytes(long bytes) {
        return (bytes >> 20) + " MiB";
    }
}
