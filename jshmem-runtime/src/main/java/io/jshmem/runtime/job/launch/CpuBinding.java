package io.jshmem.runtime.job.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What each PE is pinned to. PEs take their host's cores or sockets in turn. */
public enum CpuBinding {
    NONE,
    CORE,
    SOCKET;

    /**
     * Returns the CPU list of each core or socket that this process may use, or an empty list for {@link #NONE}.
     * Adjacent lists are merged until each has at least {@code minCpus} CPUs.
     */
    List<String> cpuSets(int minCpus) throws IOException {
        return this == NONE
                ? List.of()
                : cpuSets(minCpus, Path.of("/proc/self/status"), Path.of("/sys/devices/system/cpu"));
    }

    List<String> cpuSets(int minCpus, Path processStatus, Path cpuDirectory) throws IOException {
        String key = "Cpus_allowed_list:";
        String allowed = Files.readAllLines(processStatus).stream()
                .filter(line -> line.startsWith(key))
                .findFirst()
                .orElseThrow(() -> new IOException("this system does not list a process's CPUs, so cannot bind PEs"));
        Map<String, List<String>> units = new LinkedHashMap<>();
        for (String range : allowed.substring(key.length()).strip().split(",")) {
            String[] ends = range.split("-");
            for (int cpu = Integer.parseInt(ends[0]); cpu <= Integer.parseInt(ends[ends.length - 1]); cpu++) {
                Path topology = cpuDirectory.resolve("cpu" + cpu, "topology");
                String unit = Files.readString(
                        topology.resolve(this == CORE ? "thread_siblings_list" : "core_siblings_list"));
                units.computeIfAbsent(unit, _ -> new ArrayList<>()).add(Integer.toString(cpu));
            }
        }
        List<String> sets = new ArrayList<>();
        List<String> joined = new ArrayList<>();
        for (List<String> unit : units.values()) {
            joined.addAll(unit);
            if (joined.size() >= minCpus) {
                sets.add(String.join(",", joined));
                joined.clear();
            }
        }
        return sets.isEmpty() ? List.of(String.join(",", joined)) : sets;
    }
}
