package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.launcher.placement.Hostfile;
import io.jshmem.launcher.placement.Scheduler;
import io.jshmem.launcher.placement.SlurmAllocation;
import io.jshmem.launcher.remote.RemoteShell;
import io.jshmem.launcher.remote.RemoteStarter;
import io.jshmem.launcher.remote.SchedulerShell;
import io.jshmem.launcher.remote.SlurmStep;
import io.jshmem.runtime.host.CpuTopology;
import io.jshmem.runtime.host.HostName;
import java.util.Map;
import java.util.Optional;

/** The hosts that a job may use and the way to reach them, from the command line or from a scheduler's allocation. */
final class HostSelection {
    final HostList list;
    private final Options options;
    private final Map<String, String> environment;
    private final Optional<SlurmAllocation> slurm;
    private final Optional<Scheduler> scheduler;

    HostSelection(Options options, Map<String, String> environment) {
        this.options = options;
        this.environment = environment;
        this.slurm = SlurmAllocation.find(environment);
        boolean given = options.hostfile != null || !options.hosts.isEmpty();
        this.scheduler = given || slurm.isPresent() ? Optional.empty() : Scheduler.find(environment);
        if (options.hostfile != null && !options.hosts.isEmpty()) {
            throw new ShmemException("give the hosts with --hostfile or with -H, not with both");
        } else if (options.hostfile != null) {
            this.list = Hostfile.read(options.hostfile);
        } else if (given) {
            this.list = Hostfile.parseList(String.join(",", options.hosts));
        } else {
            this.list = slurm.map(SlurmAllocation::slots)
                    .or(() -> scheduler.map(found -> found.slots(environment)))
                    .orElseGet(() -> Hostfile.parseList("localhost slots="
                            + CpuTopology.ofThisProcess(HostName.local()).cores()));
        }
    }

    /** Returns the launch agent if one is given, otherwise the scheduler's own command, otherwise ssh. */
    RemoteStarter starter() {
        if (options.launchAgent != null) {
            return shell();
        }
        return slurm.<RemoteStarter>map(allocation -> new SlurmStep(allocation, environment))
                .or(() -> scheduler.flatMap(found -> SchedulerShell.of(found, list, environment)))
                .orElseGet(this::shell);
    }

    RemoteShell shell() {
        return RemoteShell.of(options.launchAgent, list);
    }
}
