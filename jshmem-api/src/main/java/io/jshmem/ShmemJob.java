package io.jshmem;

import io.jshmem.spi.JobLauncher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.ObjIntConsumer;

/**
 * Starts a job on this host from code, with each PE in a JVM of its own, as {@code jshmemrun} does.
 *
 * {@snippet :
 * ShmemJob.Result result = ShmemJob.of(4, Solver.class).args("input.txt").timeout(Duration.ofMinutes(1)).run();
 * if (result.status() != 0) {
 *     System.err.println(result.failure().orElse("") + "\n" + result.errorOutput());
 * }
 * }
 *
 * <p>The PEs run on this JVM's Java installation. They inherit its environment but none of its system properties, and
 * read an empty standard input. No PE and no file of the job outlives {@link #run}, or this JVM.
 *
 * <p>An instance is a builder for one thread. It can be run many times, and any number of jobs can run at once.
 */
public final class ShmemJob {
    private final int nPes;
    private final String mainClass;
    private final Optional<Path> jar;
    private final List<String> args = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private List<Path> classPath = CallersClassPath.with(ShmemJob.class);
    private Map<String, String> settings = Map.of();
    private Path directory = Path.of("");
    private Optional<Duration> timeout = Optional.empty();
    private boolean inheritOutput;
    private Optional<ObjIntConsumer<String>> listener = Optional.empty();

    private ShmemJob(int nPes, String mainClass, Optional<Path> jar) {
        this.nPes = nPes;
        this.mainClass = mainClass;
        this.jar = jar;
    }

    /** Returns a job of {@code nPes} PEs that each run the {@code main} method of a class. */
    public static ShmemJob of(int nPes, Class<?> mainClass) {
        return of(nPes, mainClass.getName()).classPath(CallersClassPath.with(mainClass));
    }

    /** Returns a job of {@code nPes} PEs that each run the {@code main} method of the class with this binary name. */
    public static ShmemJob of(int nPes, String mainClass) {
        return new ShmemJob(nPes, Objects.requireNonNull(mainClass), Optional.empty());
    }

    /** Returns a job of {@code nPes} PEs that each run a jar's {@code Main-Class}. The jar leads the class path. */
    public static ShmemJob ofJar(int nPes, Path jar) {
        return new ShmemJob(nPes, "", Optional.of(jar));
    }

    /** Replaces the PEs' class path, which must hold jshmem. The default is this JVM's class path and module path.
     * An entry inside a jar, such as {@code app.jar!/BOOT-INF/classes}, is unpacked for as long as the job runs.
     */
    public ShmemJob classPath(List<Path> entries) {
        classPath = List.copyOf(entries);
        return this;
    }

    /** Adds arguments for {@code main}. They arrive as given: no shell reads them. */
    public ShmemJob args(String... more) {
        args.addAll(List.of(more));
        return this;
    }

    /** Adds options for each PE's JVM, such as {@code -Xmx2g}. */
    public ShmemJob jvmOptions(String... more) {
        jvmOptions.addAll(List.of(more));
        return this;
    }

    /** Sets an environment variable for every PE. */
    public ShmemJob environment(String name, String value) {
        environment.put(Objects.requireNonNull(name), Objects.requireNonNull(value));
        return this;
    }

    /** Gives every PE these settings, as system properties. A config that a PE passes to init still overrides them. */
    public ShmemJob config(ShmemConfig config) {
        settings = Map.copyOf(config.settings());
        return this;
    }

    /** Sets the PEs' working directory. The default is this JVM's. */
    public ShmemJob directory(Path workingDirectory) {
        directory = Objects.requireNonNull(workingDirectory);
        return this;
    }

    /**
     * Ends the job with status 124 if it runs for longer, after putting each PE's stack in the error output.
     *
     * @throws IllegalArgumentException if the limit is not positive
     */
    public ShmemJob timeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("a timeout must be positive, not " + limit);
        }
        timeout = Optional.of(limit);
        return this;
    }

    /**
     * Sends the PEs' lines to {@code System.out} and {@code System.err} as they come. Otherwise the result keeps them,
     * and a job that prints more than 64 MiB fails.
     */
    public ShmemJob inheritOutput() {
        inheritOutput = true;
        return this;
    }

    /**
     * Also gives each line of the PEs' standard output and error to a listener, with the PE's number, as it comes. Calls
     * come one at a time, on threads of the job. A slow listener slows the PEs down, and one that throws aborts the job.
     */
    public ShmemJob onOutput(ObjIntConsumer<String> lineAndPe) {
        listener = Optional.of(lineAndPe);
        return this;
    }

    /**
     * Runs the job and waits for its end. A job that fails is a result, not an exception.
     *
     * @throws IllegalArgumentException unless the job has 1 to 65,536 PEs
     * @throws ShmemException if a setting or the jar is wrong, or this locale cannot encode an argument, or if the thread is interrupted, which ends the job and
     *     keeps the interrupt flag
     */
    public Result run() {
        return new Result(prepare().run());
    }

    /**
     * Starts the job, and returns at once.
     *
     * @throws IllegalArgumentException unless the job has 1 to 65,536 PEs
     * @throws ShmemException if a setting or the jar is wrong, or this locale cannot encode an argument
     */
    public RunningJob start() {
        return new RunningJob(prepare());
    }

    private JobLauncher.Prepared prepare() {
        JobLauncher launcher = ServiceLoader.load(JobLauncher.class, JobLauncher.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ShmemException("io.jshmem:jshmem-runtime is not on the class or module path"));
        return launcher.prepare(new JobLauncher.JobSpec(
                nPes,
                mainClass,
                jar,
                classPath,
                List.copyOf(args),
                List.copyOf(jvmOptions),
                Map.copyOf(environment),
                settings,
                directory,
                timeout,
                inheritOutput,
                listener));
    }

    /** How a job ended, and what it printed. Immutable. */
    public static final class Result {
        private final JobLauncher.Report report;

        Result(JobLauncher.Report report) {
            this.report = report;
        }

        /** Returns 0, or the status of the first PE that failed, or {@code globalExit}'s, or 124 after a timeout, or 130 after a cancel. */
        public int status() {
            return report.status();
        }

        /** Returns which PE failed first, and why; for a JVM that only exited, with its last lines of error output. It is empty after a clean end and after {@code globalExit}. */
        public Optional<String> failure() {
            return report.failure();
        }

        /** Returns all PEs' standard output, in whole lines, in the order of their arrival. */
        public String output() {
            return report.output();
        }

        /**
         * Returns one PE's standard output.
         *
         * @throws IndexOutOfBoundsException if the job has no such PE
         */
        public String output(int pe) {
            return report.outputByPe().get(pe);
        }

        /** Returns all PEs' standard error, in whole lines, in the order of their arrival. */
        public String errorOutput() {
            return report.errorOutput();
        }

        /** Returns the status, the failure and the error output, for a log or an assertion's message. */
        @Override
        public String toString() {
            return ("status " + status() + failure().map(": "::concat).orElse("") + "\n" + errorOutput()).strip();
        }
    }
}
