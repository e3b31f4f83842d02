package io.jshmem.launcher.remote;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The command that starts an agent on another host. It holds none of the user's arguments and no secret: those are in the
 * {@link LaunchSpec}, which no shell reads and no process list shows.
 *
 * @param script the {@code jshmemrun} script, with links followed
 * @param typedScript the same as the user named it, for hosts that have only that name
 */
public record AgentCommand(RemoteStarter starter, Path script, Path typedScript, Map<String, String> environment) {
    /** Returns the process for a host. The agent reads its launch spec from its standard input. */
    ProcessBuilder on(String login, Optional<AgentFiles> files) {
        List<String> words = new ArrayList<>(files.map(AgentFiles::redirection).orElse(List.of()));
        words.addAll(List.of("env", "JSHMEMRUN_JAVA_HOME=" + System.getProperty("java.home")));
        // A JVM encodes its children's arguments by the locale.
        for (String name : List.of("LANG", "LC_CTYPE", "LC_ALL")) {
            if (environment.containsKey(name)) {
                words.add(name + "=" + environment.get(name));
            }
        }
        if (typedScript.equals(script)) {
            words.addAll(List.of("sh", script.toString()));
        } else {
            String choice = "test -f \"$1\" && exec sh \"$@\"; shift; exec sh \"$0\" \"$@\"";
            words.addAll(List.of("sh", "-c", choice, typedScript.toString(), script.toString()));
        }
        words.add(Agent.ARGUMENT);
        return starter.on(login, words);
    }

    /** Returns the directory that a cluster's hosts are most likely to share. */
    Path home() {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }
}
