package io.jshmem.runtime.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedMemoryFileOwnerTest {
    /** File locks belong to a process, so only processes can race for them. */
    static final class Claimer {
        private Claimer() {}

        public static void main(String[] args) throws IOException {
            for (int i = 0; i < 1_500; i++) {
                try (SharedMemoryFileOwner claim = SharedMemoryFileOwner.open(Path.of(args[0]), "job", "pe" + i)) {
                    Files.writeString(claim.file("heap"), "");
                    Files.delete(claim.file("heap"));
                }
            }
        }
    }

    @Test
    void claimsThatOpenAtOnceSurviveEachOthersSweeps(@TempDir Path folder) throws Exception {
        ProcessBuilder claimer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Claimer.class.getName(),
                        folder.toString())
                .redirectErrorStream(true);
        List<Process> processes = new ArrayList<>();
        try {
            for (int i = 0; i < 3; i++) {
                processes.add(claimer.start());
            }
            for (Process process : processes) {
                String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                assertThat(process.waitFor()).as(output).isZero();
            }
        } finally {
            processes.forEach(Process::destroyForcibly);
        }
        assertThat(folder).isEmptyDirectory();
    }
}
