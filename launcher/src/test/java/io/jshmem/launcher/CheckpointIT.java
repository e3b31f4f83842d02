package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.array.DistributedLongArray;
import io.jshmem.array.Distribution;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Checkpoints of distributed arrays in jobs that are signalled, killed or out of disk space. */
@Tag("system")
class CheckpointIT extends Workbench {
    private static final int CELLS = 1 << 22;

    /** Saves arrays of ones, twos and so on to {@code array.npy}, as many as the argument says, and prints what fails. */
    public static final class Saver {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                var array = DistributedLongArray.create(shmem, Distribution.of(CELLS));
                for (int value = 1; value <= Integer.parseInt(args[0]); value++) {
                    array.fill(value);
                    try {
                        array.save(Path.of("array.npy"));
                    } catch (ShmemException e) {
                        IO.println("PE " + shmem.myPe() + " caught: " + e.getMessage());
                    }
                }
            });
        }
    }

    @Test
    @Timeout(40)
    void aJobKilledDuringASaveLeavesAWholeFile() throws Exception {
        Path file = folder.resolve("array.npy");
        LauncherRun run = jshmemrun("-np", "2", "-cp", TEST_CLASSES, Saver.class.getName(), "1000000");
        List<ProcessHandle> processes;
        // The job is stopped first, so that the kill is sure to come in the middle of a save.
        while (true) {
            LauncherRun.await(() -> !run.process().isAlive() || (Files.exists(file) && partlyWritten()));
            assertThat(run.process().isAlive()).as(run.err()).isTrue();
            processes = run.process()
                    .descendants()
                    .filter(process -> process.info().command().orElse("").endsWith("/java"))
                    .toList();
            String pids = processes.stream().map(process -> " " + process.pid()).collect(Collectors.joining());
            start("/bin/sh", "-c", "kill -STOP" + pids).exits(0);
            if (partlyWritten()) {
                break;
            }
            start("/bin/sh", "-c", "kill -CONT" + pids).exits(0);
        }
        processes.forEach(ProcessHandle::destroyForcibly);
        awaitNoTrace(processes);

        Shmem.testThreads(3, ShmemConfig.defaults().withHeapSize(16 << 20), shmem -> {
            var array = DistributedLongArray.create(shmem, Distribution.ofFile(file));
            array.load(file);
            assertThat(array.reduce(ReduceOp.MIN)).isPositive().isEqualTo(array.reduce(ReduceOp.MAX));
            array.save(file);
        });
        assertThat(temporaryFiles()).isEmpty();
    }

    @Test
    void aFullDiskFailsTheSaveOnEveryPeAndKeepsTheOldFile() throws Exception {
        Files.createDirectory(folder.resolve("disk"));
        // The disk has room for the first file, but not for a second beside it.
        LauncherRun run = start("unshare", "--mount", "sh", "-ec", """
                mount -t tmpfs -o size=48m small disk; cd disk
                "$0" -np 2 -cp "$1" "$2" 2
                ls -A; tail -c +129 array.npy | head -c 8 | od -An -td8; wc -c <array.npy
                """, SCRIPT, TEST_CLASSES, Saver.class.getName())
                .exits(0);

        List<String> lines = run.lines().stream().map(String::strip).toList();
        assertThat(lines.subList(0, 2))
                .allMatch(line -> line.matches("PE . caught: .* cannot save array.npy: No space left on device"));
        assertThat(lines.subList(2, lines.size())).containsExactly("array.npy", "1", Long.toString(128 + 8L * CELLS));
    }

    @Test
    void theHeatExampleRestartsFromItsCheckpointOnOtherPes() throws Exception {
        String example = ROOT.resolve("examples/Cube.java").toString();
        LauncherRun first = jshmemrun("-np", "2", example, "1000000000").printed(1);
        signal("USR1", first.process().pid());
        String step = first.exits(0).lines().getLast().replace("saved step ", "");

        LauncherRun second = jshmemrun("-np", "3", example, Integer.toString(Integer.parseInt(step) + 5), step);

        assertThat(second.exits(0).lines().getLast()).endsWith("as computed serially: true");
    }

    private boolean partlyWritten() {
        return Stream.of(temporaryFiles()).anyMatch(file -> file.length() > 0);
    }

    private File[] temporaryFiles() {
        return folder.toFile().listFiles((_, name) -> name.endsWith(".tmp"));
    }
}
