package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A command that a test has started, with its output in files. Waits end with the test's own time-out. */
record LauncherRun(Process process, Path outFile, Path errFile) {
    static LauncherRun start(ProcessBuilder command, Path folder) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        return new LauncherRun(
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    }

    /** Waits until a condition holds. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(Duration.ofMillis(25));
        }
    }

    String out() {
        return read(outFile);
    }

    String err() {
        return read(errFile);
    }

    List<String> lines() {
        return out().lines().toList();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the command's input, and checks its exit status. */
    LauncherRun exits(int status) throws IOException, InterruptedException {
        process.getOutputStream().close();
        assertThat(process.waitFor())
                .as(() -> "the status after\n" + out() + err())
                .isEqualTo(status);
        return this;
    }

    /** Waits until the command, which must still run, has printed so many lines. */
    LauncherRun printed(int count) throws Exception {
        await(() -> !process.isAlive() || lines().size() >= count);
        assertThat(process.isAlive())
                .as(() -> "still running after\n" + out() + err())
                .isTrue();
        return this;
    }

    /** Returns the process id that a PE printed in the {@code hold} scenario. */
    long pidOf(int pe) {
        String prefix = "PE " + pe + " is process ";
        return lines().stream()
                .filter(line -> line.startsWith(prefix))
                .mapToLong(line -> Long.parseLong(line.substring(prefix.length())))
                .findFirst()
                .orElseThrow();
    }

    void kill() {
        List<ProcessHandle> family = process.descendants().toList();
        process.destroyForcibly();
        family.forEach(ProcessHandle::destroyForcibly);
    }
}
