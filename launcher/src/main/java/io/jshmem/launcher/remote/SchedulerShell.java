package io.jshmem.launcher.remote;

import io.jshmem.launcher.placement.HostList;
import io.jshmem.launcher.placement.Scheduler;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A scheduler's own remote command. The scheduler accounts for processes started this way, and kills them when the job
 * ends.
 *
 * @param hosts the allocation
 */
public record SchedulerShell(Scheduler scheduler, String program, HostList hosts) implements RemoteStarter {
    /** Returns the scheduler's command, if it is on the PATH. */
    public static Optional<RemoteStarter> of(Scheduler scheduler, HostList hosts, Map<String, String> environment) {
        List<String> programs = switch (scheduler) {
            case PBS -> List.of("pbs_tmrsh", "pbsdsh");
            case LSF -> List.of("blaunch");
            case GRID_ENGINE -> List.of("qrsh");
        };
        List<String> directories = List.of(environment.getOrDefault("PATH", "").split(File.pathSeparator));
        return programs.stream()
                .filter(program ->
                        directories.stream().anyMatch(directory -> new File(directory, program).canExecute()))
                .findFirst()
                .map(program -> new SchedulerShell(scheduler, program, hosts));
    }

    @Override
    public ProcessBuilder on(String login, List<String> words) {
        List<String> line = new ArrayList<>(List.of(program));
        line.addAll(
                switch (program) {
                    // Only Torque's takes a host's name. OpenPBS's would read the command's options as its own, but for
                    // the dashes.
                    case "pbsdsh" -> List.of("-n", Integer.toString(hosts.indexOf(login)), "--");
                    case "qrsh" -> List.of("-inherit", "-V", login);
                    default -> List.of(login);
                });
        line.addAll(scheduler == Scheduler.PBS ? words : RemoteStarter.quoted(words));
        return new ProcessBuilder(line);
    }

    @Override
    public boolean passesInput() {
        return scheduler != Scheduler.PBS;
    }

    /** Grid Engine lists the job's own host first, and most parallel environments allow no further task there. */
    @Override
    public boolean mayRefuseAsOwnHost(String login) {
        return scheduler == Scheduler.GRID_ENGINE && hosts.indexOf(login) == 0;
    }
}
