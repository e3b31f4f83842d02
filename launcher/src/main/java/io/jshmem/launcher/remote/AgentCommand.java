package io.jshmem.launcher.remote;

import io.jshmem.launcher.placement.SlurmAllocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The command that starts an agent on another host. It holds none of the user's arguments and no secret: those reach
 * the agent on its standard input, where no shell reads them and no process list shows them.
 */
public final class AgentCommand {
    private final Path script;
    private final @Nullable String launchAgent;
    private final boolean inAllocation;
    private final Map<String, Integer> cpus;
    private final Map<String, String> environment;

    /** Uses {@code launchAgent} if there is one; or else srun in an allocation; or else ssh. */
    public AgentCommand(
            Path script,
            @Nullable String launchAgent,
            Optional<SlurmAllocation> allocation,
            Map<String, String> environment) {
        this.script = script;
        this.launchAgent = launchAgent;
        this.inAllocation = allocation.isPresent();
        this.cpus = allocation.map(SlurmAllocation::cpus).orElse(Map.of());
        this.environment = environment;
    }

    boolean usesSlurm() {
        return inAllocation && launchAgent == null;
    }

    Path script() {
        return script;
    }

    /** Returns the starting program's name, for messages. */
    String program() {
        return usesSlurm() ? "srun" : remoteShell().split("\\s")[0];
    }

    /** Returns the shell text that runs a command on another host, unless Slurm does. */
    public String remoteShell() {
        String given = launchAgent == null ? "" : launchAgent.strip();
        return given.isEmpty() || given.startsWith("-") ? "ssh " + given : given;
    }

    ProcessBuilder on(String login) {
        List<String> command = new ArrayList<>();
        if (usesSlurm()) {
            // The one task takes all the node's CPUs of the allocation, for its PEs to inherit.
            command.addAll(List.of("srun", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--nodelist=" + login));
            command.addAll(
                    List.of("--overlap", "--cpu-bind=none", "--mpi=none", "--export=ALL", "--input=all", "--quiet"));
            if (cpus.containsKey(login)) {
                command.add("--cpus-per-task=" + cpus.get(login));
            }
            command.addAll(agent());
        } else {
            // The launch agent is the user's own shell text. Of equal ssh options the first wins, so ours come last.
            command.addAll(List.of("/bin/sh", "-c", "exec " + remoteShell() + " \"$@\"", "jshmemrun"));
            if (Path.of(program()).endsWith("ssh")) {
                command.addAll(List.of("-T", "-x", "-o", "BatchMode=yes", "-o", "ConnectTimeout=20"));
            }
            command.add(login);
            agent().forEach(word -> command.add(quote(word)));
        }
        return new ProcessBuilder(command);
    }

    /** The locale goes along because a JVM encodes its children's arguments by it. */
    private List<String> agent() {
        List<String> words = new ArrayList<>(List.of("env", "JSHMEMRUN_JAVA_HOME=" + System.getProperty("java.home")));
        for (String name : List.of("LANG", "LC_CTYPE", "LC_ALL")) {
            if (environment.containsKey(name)) {
                words.add(name + "=" + environment.get(name));
            }
        }
        words.addAll(List.of("sh", script.toString(), Agent.ARGUMENT));
        return words;
    }

    private static String quote(String word) {
        return word.matches("[\\w./=:@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
