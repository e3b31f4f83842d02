package io.jshmem.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Stands in for an agent's standard streams under PBS, which gives a task no input and sends its output to the job's own
 * files. Only this user can read these files, and they last until the agent has connected.
 */
record AgentFiles(Path spec, Path log) {
    /** The exit status of a command on a host that does not see the files. */
    static final int UNSEEN = 66;

    static AgentFiles create(Path directory) throws IOException {
        return new AgentFiles(
                Files.createTempFile(directory, ".jshmem-launch-", ""),
                Files.createTempFile(directory, ".jshmem-launch-", ".log"));
    }

    /** Returns the words that run the command after them with its streams in these files. */
    List<String> redirection() {
        String script = "test -f \"$0\" || exit " + UNSEEN + "; exec <\"$0\" >>\"$1\" 2>&1; shift; exec \"$@\"";
        // Torque searches no PATH.
        return List.of("/bin/sh", "-c", script, spec.toString(), log.toString());
    }

    /** Returns what the command has printed, or nothing once the files are deleted. */
    InputStream openLog() {
        try {
            return Files.newInputStream(log);
        } catch (IOException deleted) {
            return InputStream.nullInputStream();
        }
    }

    void delete() {
        boolean _ = spec.toFile().delete();
        boolean _ = log.toFile().delete();
    }
}
