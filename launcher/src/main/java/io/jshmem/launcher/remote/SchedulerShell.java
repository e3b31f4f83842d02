package io.jshmem.launcher.remote;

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
 * @param command the words before the host
 * @param likeRsh whether it passes on its input and hands the words to a shell; PBS's commands do neither
 */
public record SchedulerShell(List<String> command, boolean likeRsh) implements RemoteStarter {
    /** Returns the scheduler's command, if it is on the PATH. */
    public static Optional<RemoteStarter> of(Scheduler scheduler, Map<String, String> environment) {
        List<SchedulerShell> shells = switch (scheduler) {
            case PBS ->
                List.of(
                        new SchedulerShell(List.of("pbs_tmrsh"), false),
                        new SchedulerShell(List.of("pbsdsh", "-h"), false));
            case LSF -> List.of(new SchedulerShell(List.of("blaunch"), true));
            case GRID_ENGINE -> List.of(new SchedulerShell(List.of("qrsh", "-inherit", "-V"), true));
        };
        List<String> directories = List.of(environment.getOrDefault("PATH", "").split(File.pathSeparator));
        return shells.stream()
                .filter(shell ->
                        directories.stream().anyMatch(directory -> new File(directory, shell.program()).canExecute()))
                .findFirst()
                .map(RemoteStarter.class::cast);
    }

    @Override
    public String program() {
        return command.getFirst();
    }

    @Override
    public ProcessBuilder on(String login, List<String> words) {
        List<String> line = new ArrayList<>(command);
        line.add(login);
        line.addAll(likeRsh ? RemoteStarter.quoted(words) : words);
        return new ProcessBuilder(line);
    }

    @Override
    public boolean passesInput() {
        return likeRsh;
    }
}
