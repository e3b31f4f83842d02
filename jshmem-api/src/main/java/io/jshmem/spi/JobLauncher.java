package io.jshmem.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The runtime's side of {@link io.jshmem.ShmemJob}. Not for programs. */
public interface JobLauncher {
    /** Runs a job to its end. */
    Report run(Request request);

    /** A job to run. With a jar, the main class is its manifest's. */
    record Request(
            int nPes,
            String mainClass,
            Optional<Path> jar,
            List<Path> classPath,
            List<String> args,
            List<String> jvmOptions,
            Map<String, String> environment,
            Map<String, String> settings,
            Path directory,
            Optional<Duration> timeout,
            boolean inheritOutput) {}

    /** How a job ended, and what it printed. */
    record Report(int status, Optional<String> failure, String output, String errorOutput, List<String> outputByPe) {}
}
