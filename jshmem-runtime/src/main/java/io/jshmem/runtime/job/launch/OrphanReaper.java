package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A small shell process that kills a host's PEs and deletes their files when its input is closed. The kernel closes
 * that input however this JVM dies, so it also works after a SIGKILL, and for PEs that are stopped or are outside init
 * and finalize.
 */
final class OrphanReaper implements AutoCloseable {
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM USR1 USR2 TSTP
            pids=' '
            while read -r verb pid; do
              case $verb in
                watch) pids="$pids$pid " ;;
                forget) pids="${pids%% $pid *} ${pids#* $pid }" ;;
                signal) kill -s "$pid" $pids ;;
              esac
            done
            if [ "$pids" != ' ' ]; then
              kill -KILL $pids
              rm -rf -- "$1"*
              sleep 1  # A PE may have been making a file as it died.
            fi
            rm -rf -- "$1"*
            """;

    private final Process process;

    /** Starts a reaper for the files whose paths start with {@code prefix}. */
    OrphanReaper(Path prefix) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "jshmem-reaper", prefix.toString()));
        Path setsid = Path.of("/usr/bin/setsid");
        if (Files.isExecutable(setsid)) {
            // In a session of its own it also outlives a kill of the whole process group.
            command.addFirst(setsid.toString());
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().merge("PATH", "/usr/bin:/bin", (path, usual) -> usual + ":" + path);
        process = builder.start();
    }

    void watch(Process pe) {
        tell("watch " + pe.pid());
    }

    /** Must be called after each exit, because the system reuses process ids. */
    void forget(Process pe) {
        tell("forget " + pe.pid());
    }

    /** Sends a signal for which Java has no call to every watched process. */
    void signalAll(ProcessSignal signal) {
        tell("signal " + signal);
    }

    private synchronized void tell(String line) {
        try {
            OutputStream input = process.getOutputStream();
            input.write((line + "\n").getBytes(US_ASCII));
            input.flush();
        } catch (IOException gone) {
            // Someone has killed the reaper. The job can continue without it.
        }
    }

    /** Returns when the files are gone. */
    @Override
    public void close() {
        synchronized (this) {
            try {
                process.getOutputStream().close();
            } catch (IOException gone) {
                // As in tell.
            }
        }
        PeProcesses.awaitExit(process);
    }
}
