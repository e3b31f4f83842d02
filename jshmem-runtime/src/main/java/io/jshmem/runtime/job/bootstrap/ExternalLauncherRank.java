package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.util.List;
import java.util.Map;

/**
 * A PE's rank in a job that another launcher started.
 *
 * @param source where the rank was found, for messages
 * @param launched false if the program set its rank in code, and so keeps control of its JVM
 */
record ExternalLauncherRank(int pe, int nPes, String source, boolean launched) {
    private record Variables(String rank, String size) {}

    /**
     * MPI launchers come first, because mpirun inside an allocation passes on Slurm's variables too. For Slurm the size
     * is that of the job step, so a batch script's own commands do not count as launched.
     */
    private static final List<Variables> LAUNCHERS = List.of(
            new Variables("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            new Variables("PMI_RANK", "PMI_SIZE"),
            new Variables("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
            new Variables("JOB_COMPLETION_INDEX", Setting.NPES.variable()));

    static ExternalLauncherRank find(Settings settings, Map<String, String> environment) {
        if (settings.isSet(Setting.PE)) {
            if (!settings.isSet(Setting.NPES)) {
                throw new ShmemException(settings.describe(Setting.PE) + " needs the setting npes too");
            }
            boolean launched = !settings.isFromCode(Setting.PE);
            String source = settings.describe(Setting.PE) + " and " + settings.describe(Setting.NPES);
            return checked(settings.text(Setting.PE), settings.text(Setting.NPES), source, launched);
        }
        for (Variables names : LAUNCHERS) {
            String rank = environment.get(names.rank());
            String size = settings.isSet(Setting.NPES) ? settings.text(Setting.NPES) : environment.get(names.size());
            if (rank != null && size != null) {
                return checked(rank, size, names.rank() + "=" + rank + " of " + size, true);
            }
        }
        for (Setting half : List.of(Setting.NPES, Setting.RENDEZVOUS)) {
            if (settings.isSet(half) && !settings.is(Setting.NPES, "1")) {
                throw new ShmemException(settings.describe(half)
                        + ", but no launcher has given this PE a number; set JSHMEM_PE and JSHMEM_NPES");
            }
        }
        return new ExternalLauncherRank(0, 1, "no launcher", false);
    }

    private static ExternalLauncherRank checked(String rank, String size, String source, boolean launched) {
        if (rank.matches("\\d{1,9}") && size.matches("\\d{1,9}")) {
            ExternalLauncherRank found =
                    new ExternalLauncherRank(Integer.parseInt(rank), Integer.parseInt(size), source, launched);
            if (found.pe < found.nPes && found.nPes <= Coordinator.MAX_PES) {
                return found;
            }
        }
        throw new ShmemException(
                "a job has 1 to " + Coordinator.MAX_PES + " PEs, numbered from 0, which does not fit " + source);
    }
}
