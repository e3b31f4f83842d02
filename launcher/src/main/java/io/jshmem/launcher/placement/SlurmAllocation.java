package io.jshmem.launcher.placement;

import io.jshmem.ShmemException;
import io.jshmem.runtime.control.Hub;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Slurm allocation that the launcher runs in, as its variables describe it. */
public final class SlurmAllocation {
    private static final int MAX_NAME_CHARS = 255;
    private static final Pattern PART = Pattern.compile("([\\w.-]+)|\\[([\\d,-]+)]|,");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern REPEAT = Pattern.compile("(\\d{1,5})(?:\\(x(\\d{1,5})\\))?");

    private final Map<String, String> environment;
    private final String nodesVariable;

    private SlurmAllocation(Map<String, String> environment, String nodesVariable) {
        this.environment = environment;
        this.nodesVariable = nodesVariable;
    }

    public static Optional<SlurmAllocation> find(Map<String, String> environment) {
        return firstSet(environment, "SLURM_JOB_NODELIST", "SLURM_NODELIST")
                .map(name -> new SlurmAllocation(environment, name));
    }

    private static Optional<String> firstSet(Map<String, String> environment, String first, String second) {
        return List.of(first, second).stream().filter(environment::containsKey).findFirst();
    }

    /** Returns the nodes, each with a slot for each of its tasks. */
    public HostList slots() {
        List<String> nodes = nodes();
        String variable = firstSet(environment, "SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")
                .orElse("");
        List<Integer> tasks =
                variable.isEmpty() ? Collections.nCopies(nodes.size(), 1) : counts(variable, nodes.size());
        HostList hosts = new HostList();
        for (int index = 0; index < nodes.size(); index++) {
            hosts.add(new HostList.Entry(nodes.get(index), tasks.get(index), HostList.UNLIMITED));
        }
        return hosts;
    }

    /** Returns the CPUs that the allocation has on each node, if Slurm says. */
    public Map<String, Integer> cpus() {
        Map<String, Integer> cpus = new HashMap<>();
        if (environment.containsKey("SLURM_JOB_CPUS_PER_NODE")) {
            List<String> nodes = nodes();
            List<Integer> counts = counts("SLURM_JOB_CPUS_PER_NODE", nodes.size());
            for (int index = 0; index < nodes.size(); index++) {
                cpus.put(nodes.get(index), counts.get(index));
            }
        }
        return cpus;
    }

    /** Expands a list such as {@code rack[1-2]n[08-10,15],login}. */
    private List<String> nodes() {
        String list = environment.get(nodesVariable) + ",";
        List<String> nodes = new ArrayList<>();
        List<String> names = List.of("");
        Matcher part = PART.matcher(list);
        for (int at = 0; at < list.length(); at = part.end()) {
            if (!part.region(at, list.length()).lookingAt()) {
                throw unreadable(nodesVariable, "unexpected '" + list.charAt(at) + "'");
            }
            if (part.group(1) != null || part.group(2) != null) {
                names = product(names, part.group(1) != null ? List.of(part.group(1)) : numbers(part.group(2)));
            } else if (names.getFirst().isEmpty() || names.getFirst().startsWith("-")) {
                throw unreadable(nodesVariable, "a name is missing");
            } else {
                nodes.addAll(names);
                checkSize(nodes.size());
                names = List.of("");
            }
        }
        return nodes;
    }

    private List<String> product(List<String> starts, List<String> ends) {
        checkSize((long) starts.size() * ends.size());
        if (starts.getLast().length() + ends.getLast().length() > MAX_NAME_CHARS) {
            throw unreadable(nodesVariable, "a name is longer than " + MAX_NAME_CHARS + " characters");
        }
        return starts.stream()
                .flatMap(start -> ends.stream().map(start::concat))
                .toList();
    }

    private List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw unreadable(nodesVariable, "'" + text + "' is not a range");
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                throw unreadable(nodesVariable, "the range " + text + " runs backwards");
            }
            checkSize(numbers.size() + (last - first + 1L));
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    /** Expands a list such as {@code 2(x3),1}. */
    private List<Integer> counts(String variable, int nodes) {
        List<Integer> counts = new ArrayList<>();
        for (String text : environment.getOrDefault(variable, "").split(",", -1)) {
            Matcher repeat = REPEAT.matcher(text);
            if (!repeat.matches()) {
                throw unreadable(variable, "'" + text + "' is not a count such as 2 or 2(x3)");
            }
            int times = repeat.group(2) == null ? 1 : Integer.parseInt(repeat.group(2));
            counts.addAll(Collections.nCopies(times, Integer.valueOf(repeat.group(1))));
            checkSize(counts.size());
        }
        if (counts.size() != nodes) {
            throw unreadable(variable, "it counts " + counts.size() + " nodes, but " + nodesVariable + " has " + nodes);
        }
        return counts;
    }

    private void checkSize(long nodes) {
        if (nodes > Hub.MAX_PES) {
            throw unreadable(nodesVariable, "the limit is " + Hub.MAX_PES + " nodes");
        }
    }

    private ShmemException unreadable(String variable, String why) {
        return new ShmemException("cannot read " + variable + "='" + environment.get(variable) + "': " + why);
    }
}
