package io.jshmem.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the races briefly. {@code -Dstress.iterations=N} gives each N half seconds. */
@Tag("system")
class RacesTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "net"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noForbiddenOutcomeIsSeen(String transport, @TempDir Path folder) throws Exception {
        int iterations = Integer.getInteger("stress.iterations", 1);
        Path log = folder.resolve("output.txt");
        // The JVMs end without finalizing, so their files go where the test removes them.
        String options =
                "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED -Djshmem.heap.size=32m -Djshmem.transport="
                        + transport + " -Djshmem.shm.dir=" + folder;
        // One fork a race, with one set of JVM options and with the actors free to move between cores.
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-jvmArgs",
                options));
        command.addAll(
                List.of(("-v -f 1 -fsm 1 -sc false -af NONE -pth false -strideCount 1 -time 500 -iters " + iterations)
                        .split(" ")));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(Duration.ofSeconds(120 + 10L * iterations));
            String output = Files.readString(log);
            int races = Races.class.getDeclaredClasses().length;
            assertThat(ended && process.exitValue() == 0).as(output).isTrue();
            assertThat(output)
                    .contains("%d planned; %d passed, 0 failed, 0 soft errs, 0 hard errs".formatted(races, races));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
