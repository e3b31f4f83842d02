package io.jshmem.launcher.placement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The Slurm allocation that the launcher runs in, as its variables describe it. */
public final class SlurmAllocation {
    /**
     * What the allocation has on one node. A count is 0 where Slurm does not say.
     *
     * @param hetGroup the part of a heterogeneous job that the node is in, or -1
     */
    public record Node(int hetGroup, int cpus, int cpusEach) {
        public static final Node UNKNOWN = new Node(-1, 0, 0);
    }

    private static final String HET_GROUP = "_HET_GROUP_";

    private final Map<String, String> environment;

    /** The suffixes of the variables' names: an empty one, or one for each component of a heterogeneous job. */
    private final List<String> suffixes = new ArrayList<>();

    private SlurmAllocation(Map<String, String> environment) {
        this.environment = environment;
        while (nodeList(HET_GROUP + suffixes.size()).isPresent()) {
            suffixes.add(HET_GROUP + suffixes.size());
        }
        if (suffixes.isEmpty() && nodeList("").isPresent()) {
            suffixes.add("");
        }
    }

    public static Optional<SlurmAllocation> find(Map<String, String> environment) {
        return Optional.of(new SlurmAllocation(environment)).filter(allocation -> !allocation.suffixes.isEmpty());
    }

    /** Returns the nodes, each with a slot for each of its tasks. */
    public HostList slots() {
        Optional<SlurmList> size = list("SLURM_HET_SIZE");
        if (size.isPresent() && size.get().number() != suffixes.size()) {
            throw size.get()
                    .unreadable("the nodes of " + suffixes.size() + " groups are known; give the hosts with -H");
        }
        HostList hosts = new HostList();
        suffixes.forEach(suffix -> tasks(suffix).forEach(hosts::add));
        return hosts;
    }

    /** Returns the nodes by name. */
    public Map<String, Node> nodes() {
        Map<String, Node> nodes = new HashMap<>();
        for (int group = 0; group < suffixes.size(); group++) {
            String suffix = suffixes.get(group);
            Map<String, Integer> cpus = cpus(suffix);
            for (String name : nodeList(suffix).orElseThrow().names()) {
                nodes.putIfAbsent(
                        name, new Node(suffix.isEmpty() ? -1 : group, cpus.getOrDefault(name, 0), cpusEach(suffix)));
            }
        }
        return nodes;
    }

    /**
     * Returns whether GPUs were requested per job or per task. A step of one task on one node cannot inherit such a
     * request.
     */
    public boolean hasGpusByTask() {
        return environment.entrySet().stream()
                .anyMatch(entry ->
                        entry.getKey().matches("SLURM_(GPUS|GPUS_PER_TASK|NTASKS_PER_GPU)(" + HET_GROUP + "\\d+)?")
                                || (entry.getKey().startsWith("SLURM_TRES_PER_TASK")
                                        && entry.getValue().contains("gpu")));
    }

    /** Counts each node's GPUs in what {@code scontrol --details show job} prints. */
    public static Map<String, Integer> gpusIn(String details) {
        Map<String, Integer> gpus = new HashMap<>();
        Pattern kind = Pattern.compile("[=,]gpu[^(,]*\\(IDX:([\\d,-]+)\\)");
        Pattern.compile("(?m)^\\s+Nodes=(\\S+) CPU_IDs=(.*)")
                .matcher(details)
                .results()
                .forEach(line -> {
                    SlurmList nodes = new SlurmList("scontrol's Nodes", line.group(1));
                    int count = kind.matcher(line.group(2))
                            .results()
                            .mapToInt(indices -> nodes.numbers(indices.group(1)).size())
                            .sum();
                    nodes.names().forEach(name -> gpus.putIfAbsent(name, count));
                });
        return gpus;
    }

    /**
     * Inside a step, the task counts are those of the step. If the step lacks some of the job's nodes, the job's CPU
     * counts are used instead.
     */
    private Map<String, Integer> tasks(String suffix) {
        SlurmList nodes = nodeList(suffix).orElseThrow();
        boolean inPart = list("SLURM_STEP_NODELIST")
                .filter(step -> !step.names().equals(nodes.names()))
                .isPresent();
        Optional<SlurmList> tasks = list("SLURM_TASKS_PER_NODE" + suffix);
        if (tasks.isPresent() && !(inPart && suffix.isEmpty())) {
            return tasks.get().countsOf(nodes);
        }
        Map<String, Integer> cpus = cpus(suffix);
        int each = inPart ? Math.max(1, cpusEach(suffix)) : 1;
        Map<String, Integer> counts = new LinkedHashMap<>();
        nodes.names().forEach(name -> counts.put(name, Math.max(1, cpus.getOrDefault(name, 1) / each)));
        return counts;
    }

    private Map<String, Integer> cpus(String suffix) {
        return list("SLURM_JOB_CPUS_PER_NODE" + suffix)
                .map(counts -> counts.countsOf(nodeList(suffix).orElseThrow()))
                .orElse(Map.of());
    }

    private int cpusEach(String suffix) {
        return list("SLURM_CPUS_PER_TASK" + suffix)
                .filter(count -> !count.value().isBlank())
                .map(SlurmList::number)
                .orElse(0);
    }

    private Optional<SlurmList> nodeList(String suffix) {
        return list("SLURM_JOB_NODELIST" + suffix).or(() -> list("SLURM_NODELIST" + suffix));
    }

    private Optional<SlurmList> list(String variable) {
        return Optional.ofNullable(environment.get(variable)).map(value -> new SlurmList(variable, value));
    }
}
