package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLongArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the job-level tests share. */
final class Jobs {
    private Jobs() {}

    /** Reads settings written as {@code name=value}, with spaces between. */
    static ShmemConfig config(String settings) {
        ShmemConfig config = ShmemConfig.defaults();
        for (String setting : settings.split(" ")) {
            config = config.with(setting.split("=")[0], setting.split("=")[1]);
        }
        return config;
    }

    static ShmemJob processes(int nPes, Class<?> main, String settings) {
        return ShmemJob.of(nPes, main).config(config(settings)).timeout(Duration.ofSeconds(110));
    }

    /** Returns a job whose JVMs do without C2, which in a short job takes more time than it saves. */
    static ShmemJob withoutC2(int nPes, Class<?> main, String settings) {
        return processes(nPes, main, settings).jvmOptions("-XX:TieredStopAtLevel=1");
    }

    /** Runs a job that must end with status 0, and returns its output. */
    static String succeed(ShmemJob job) {
        ShmemJob.Result result = job.run();
        assertThat(result.status()).as("%s%n%s", result.output(), result).isZero();
        return result.output();
    }

    /** Starts a class with plain {@code java} and no JVM flag, with its error output merged into its output. */
    static ProcessBuilder plainJava(Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    /** Runs a process that must end by itself with status 0, and returns its output. */
    static String succeed(ProcessBuilder builder, Path scratch) throws IOException, InterruptedException {
        Path log = Files.createTempFile(scratch, "output", ".txt");
        Process process = builder.redirectOutput(log.toFile()).start();
        try {
            boolean ended = process.waitFor(Duration.ofSeconds(100));
            String output = Files.readString(log);
            assertThat(ended).as("the process ends by itself: %s", output).isTrue();
            assertThat(process.exitValue()).as(output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    /** A small job that moves data between all PEs and checks it. */
    static void ring(Shmem shmem) {
        CasePe pe = new CasePe(shmem);
        SymmetricLongArray cell = pe.longs(1);
        Expect.equal(0, cell.getLocal(0), "a new cell");
        pe.barrier();
        cell.put(0, pe.me + 1L, pe.next);
        pe.barrier();
        Expect.equal(pe.previous + 1L, cell.getLocal(0), "the cell");
    }
}
