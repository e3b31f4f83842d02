package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Run;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says where a run took place, as PE 0 sees it. */
final class Environment {
    private Environment() {}

    /** Returns the number of PEs on each host, PE 0's host first. */
    static Map<String, Integer> hosts(Shmem shmem) {
        Map<String, Integer> hosts = new LinkedHashMap<>();
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            hosts.merge(shmem.hostName(pe), 1, Integer::sum);
        }
        return hosts;
    }

    static Map<String, String> describe(Shmem shmem, List<String> arguments) {
        Map<String, Integer> hosts = hosts(shmem);
        int cores = Runtime.getRuntime().availableProcessors();
        int here = hosts.values().iterator().next();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(
                "hosts",
                hosts.entrySet().stream()
                        .map(host -> host.getKey() + " (" + count(host.getValue(), "PE") + ")")
                        .collect(Collectors.joining(", ")));
        int partner = Run.partnerOf(0, shmem.nPes());
        if (partner > 0) {
            boolean shared = shmem.world().translatePe(partner, shmem.shared()) >= 0;
            facts.put(
                    "pair",
                    "PE 0 on " + shmem.hostName(0) + " and PE " + partner + " on " + shmem.hostName(partner)
                            + (shared ? ", through shared memory" : ", over UDP"));
        }
        facts.put("cpu", processor() + ", " + count(cores, "core"));
        facts.put(
                "oversubscribed",
                here > cores
                        ? "yes: " + here + " PEs on " + count(cores, "core") + ", so times include waiting for a core"
                        : "no");
        facts.put("os", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        facts.put(
                "jvm",
                System.getProperty("java.vm.name") + " " + Runtime.version() + ", "
                        + ManagementFactory.getGarbageCollectorMXBeans().stream()
                                .map(MemoryManagerMXBean::getName)
                                .collect(Collectors.joining(" + ")));
        facts.put("heap", (shmem.heap().capacity() >> 10) + " KiB a PE");
        facts.put("options", String.join(" ", arguments));
        facts.put("date", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        return facts;
    }

    static String count(int number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }

    private static String processor() {
        String architecture = System.getProperty("os.arch");
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(architecture);
        } catch (IOException notLinux) {
            return architecture;
        }
    }
}
