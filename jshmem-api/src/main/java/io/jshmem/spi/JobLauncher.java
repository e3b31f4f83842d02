package io.jshmem.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** The runtime's side of {@link io.jshmem.ShmemJob}. Not for programs. */
public interface JobLauncher {
    /** Checks a request, and returns the job, which has yet to run. */
    Prepared prepare(JobSpec request);

    /** A job that runs once. */
    interface Prepared {
        /** Runs it to its end on the calling thread. */
        Report run();

        /** Ends it early, from any thread. */
        void cancel();

        /** Returns what it has printed so far, from any thread; the status is not valid yet. */
        Report soFar();
    }

    /** A job to run. With a jar, the main class is its manifest's. */
    record JobSpec(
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
            boolean inheritOutput,
            Optional<ObjIntConsumer<String>> listener) {}

    /** How a job ended, and what it printed. */
    record Report(int status, Optional<String> failure, String output, String errorOutput, List<String> outputByPe) {}
}
