package io.jshmem.launcher.placement;

import io.jshmem.ShmemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The batch systems other than Slurm. They list an allocation's hosts in a job's environment variables. */
public enum Scheduler {
    PBS("PBS", "PBS_NODEFILE", "PBS_JOBID"),
    LSF("LSF", "LSB_MCPU_HOSTS", "LSB_DJOB_HOSTFILE", "LSB_HOSTS", "LSB_JOBID"),
    GRID_ENGINE("Grid Engine", "PE_HOSTFILE");

    /** Variables that indicate an allocation whose hosts jshmem cannot read. */
    private static final List<String> OTHERS = List.of(
            "SLURM_JOB_ID",
            "SLURM_JOBID",
            "COBALT_NODEFILE",
            "OAR_NODEFILE",
            "LOADL_HOSTFILE",
            "FLUX_JOB_ID",
            "FLUX_URI");

    private static final String FIX = "; give the hosts with --hostfile or -H";

    private final String title;

    /**
     * The variables that indicate a job of this scheduler, separated by spaces, with the preferred list of hosts first.
     */
    private final String variables;

    Scheduler(String title, String... variables) {
        this.title = title;
        this.variables = String.join(" ", variables);
    }

    /**
     * Returns the scheduler whose job the launcher runs in, given that it has found no allocation of Slurm.
     *
     * @throws ShmemException in an allocation that it cannot read, where a run on this host alone would be a surprise
     */
    public static Optional<Scheduler> find(Map<String, String> environment) {
        Optional<Scheduler> found = Stream.of(values())
                .filter(scheduler -> scheduler.firstSet(environment).isPresent())
                .findFirst();
        Optional<String> other = OTHERS.stream()
                .filter(name -> isSet(environment, name))
                .findFirst()
                .or(() -> Optional.of("NHOSTS")
                        .filter(name -> isSet(environment, "SGE_ROOT")
                                && !environment.getOrDefault(name, "1").equals("1")));
        if (found.isEmpty() && other.isPresent()) {
            throw new ShmemException(other.get() + " shows an allocation, but its hosts are not known" + FIX);
        }
        return found;
    }

    /** Returns the allocation's hosts. */
    public HostList slots(Map<String, String> environment) {
        String variable = firstSet(environment).orElseThrow();
        String value = Objects.requireNonNull(environment.get(variable)).strip();
        try {
            return switch (variable) {
                case "PBS_NODEFILE", "LSB_DJOB_HOSTFILE" -> Hostfile.read(Path.of(value));
                // A line has the host, its slots, its queue and its processors.
                case "PE_HOSTFILE" ->
                    Hostfile.read(Path.of(value), line -> line.replaceFirst("^(\\S+) ?(\\S*).*", "$1 slots=$2"));
                case "LSB_HOSTS" -> Hostfile.parse(List.of(value.split("\\s+")), "the list");
                case "LSB_MCPU_HOSTS" ->
                    Hostfile.parse(
                            Pattern.compile("(\\S+)\\s*(\\S*)")
                                    .matcher(value)
                                    .results()
                                    .map(pair -> pair.group(1) + " slots=" + pair.group(2))
                                    .toList(),
                            "the list");
                default -> throw new ShmemException(variables.split(" ")[0] + " is not set");
            };
        } catch (ShmemException e) {
            throw new ShmemException(
                    "cannot read the " + title + " allocation that " + variable + " shows: " + e.getMessage() + FIX, e);
        }
    }

    private Optional<String> firstSet(Map<String, String> environment) {
        return Stream.of(variables.split(" "))
                .filter(name -> isSet(environment, name))
                .findFirst();
    }

    private static boolean isSet(Map<String, String> environment, String name) {
        return !environment.getOrDefault(name, "").isBlank();
    }
}
