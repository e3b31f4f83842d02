package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.result.Reliability;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Units;
import io.jshmem.spi.ApiAccess;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes the hosts, the network and the JVM of a run, as PE 0 sees them. */
final class RunEnvironment {
    private RunEnvironment() {}

    /** Describes a run. {@code rdmaPe} is a PE whose host has an RDMA device. */
    static Map<String, String> describe(Shmem shmem, BenchRequest request, OptionalInt rdmaPe) {
        List<String> hostOfPe = HostNames.ofPes(shmem);
        Pairing pairing = Pairing.of(request.rowOptions.pair(), hostOfPe);
        Map<String, List<Integer>> hosts = Pairing.pesByHost(hostOfPe);
        int cores = Runtime.getRuntime().availableProcessors();
        int here = hosts.values().iterator().next().size();
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put(
                "hosts",
                hosts.entrySet().stream()
                        .map(host -> host.getKey() + " ("
                                + Units.counted(host.getValue().size(), "PE") + ")")
                        .collect(Collectors.joining(", ")));
        int lead = pairing.lead();
        int partner = pairing.partner(lead);
        if (partner != Pairing.NONE) {
            // PE 0 knows only its own routes. For two other PEs, infer the route from their hosts and the transport.
            boolean remote = lead == 0
                    ? isRemote(shmem, partner)
                    : !shmem.hostName(lead).equals(shmem.hostName(partner))
                            || Results.isNetworkOnly(shmem.transport(), hosts.size());
            entries.put(
                    "pair",
                    "PE " + lead + " on " + hostOfPe.get(lead) + " and PE " + partner + " on " + hostOfPe.get(partner)
                            + (remote ? ", over the network" : ", through shared memory"));
        }
        IntStream.concat(IntStream.of(Math.max(0, partner)), IntStream.range(0, shmem.nPes()))
                .filter(pe -> isRemote(shmem, pe))
                .findFirst()
                .ifPresent(pe -> entries.put("network", describe(shmem.route(pe))));
        Map<String, String> fabric = ApiAccess.API.networkDetails(shmem);
        if (!fabric.isEmpty()) {
            entries.put("network", "libfabric");
            entries.putAll(new TreeMap<>(fabric));
        } else if (entries.containsKey("network") && rdmaPe.isPresent()) {
            entries.put(
                    "rdma",
                    hostOfPe.get(rdmaPe.getAsInt())
                            + " has an RDMA device, but this run uses sockets; --transport fabric uses the device");
        }
        entries.put("cpu", processor() + ", " + Units.counted(cores, "core"));
        entries.put(
                Reliability.OVERSUBSCRIBED,
                here > cores
                        ? "yes: " + here + " PEs on " + Units.counted(cores, "core")
                                + ", so times include waiting for a core"
                        : "no");
        entries.put("os", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        entries.put(
                "jvm",
                System.getProperty("java.vm.name") + " " + Runtime.version() + ", "
                        + ManagementFactory.getGarbageCollectorMXBeans().stream()
                                .map(MemoryManagerMXBean::getName)
                                .collect(Collectors.joining(" + ")));
        entries.put("heap", (shmem.heap().capacity() >> 10) + " KiB per PE");
        entries.put(Reliability.OPTIONS, String.join(" ", request.arguments));
        entries.put("date", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        return entries;
    }

    private static boolean isRemote(Shmem shmem, int pe) {
        return shmem.world().translatePe(pe, shmem.shared()) < 0;
    }

    private static String describe(Shmem.Route route) {
        String small = route.small().toUpperCase(Locale.ROOT);
        String bulk = route.bulk().toUpperCase(Locale.ROOT);
        return small.equals(bulk)
                ? small + " for everything"
                : small + " for small operations, " + bulk + " for bulk data";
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
