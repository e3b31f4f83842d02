package io.jshmem.bench.baseline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs external programs and logs their output. No process outlives the call or an orderly shutdown of this JVM. */
final class CommandRunner {
    private static final int LOG_LINES = 25;
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Path log;

    CommandRunner(Path log) {
        this.log = log;
    }

    /**
     * Runs a command and returns its exit status. Returns empty if the command was killed because {@code watched} did
     * not grow for {@code timeout}.
     */
    OptionalInt run(List<String> command, Map<String, String> environment, Path watched, Duration timeout)
            throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        Thread hook = new Thread(() -> end(process));
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            long size = -1;
            long grewAt = 0;
            while (!process.waitFor(Duration.ofMillis(500))) {
                if (watched.toFile().length() != size) {
                    size = watched.toFile().length();
                    grewAt = System.nanoTime();
                } else if (System.nanoTime() - grewAt > timeout.toNanos()) {
                    return OptionalInt.empty();
                }
            }
            return OptionalInt.of(process.exitValue());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while " + command.getFirst() + " ran", e);
        } finally {
            end(process);
            ShutdownHooks.remove(hook);
        }
    }

    /** Returns the first line of the last command's output that matches. */
    Optional<Matcher> find(Pattern pattern) throws IOException {
        try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
            return lines.map(pattern::matcher).filter(Matcher::matches).findFirst();
        }
    }

    /** Returns the start of what the last command printed. */
    String output() throws IOException {
        try (InputStream in = Files.newInputStream(log)) {
            return new String(in.readNBytes(1 << 16), Charset.defaultCharset())
                    .lines()
                    .limit(LOG_LINES)
                    .collect(Collectors.joining(System.lineSeparator()));
        }
    }

    /** Sends SIGTERM before SIGKILL, so that a launcher can also stop its PEs on other hosts. */
    private static void end(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
