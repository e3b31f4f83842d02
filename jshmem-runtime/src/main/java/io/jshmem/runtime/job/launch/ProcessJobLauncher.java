package io.jshmem.runtime.job.launch;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.JobLauncher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the jobs of {@link io.jshmem.ShmemJob} on this host. */
public final class ProcessJobLauncher implements JobLauncher {
    private static final List<String> DEFAULT_OPTIONS = List.of("-XX:+UseSerialGC", "-XX:-UsePerfData");
    private static final List<String> UTF8_OPTIONS = List.of("-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8");

    /** For the service loader. */
    public ProcessJobLauncher() {}

    @Override
    public Prepared prepare(JobSpec request) {
        if (request.nPes() < 1 || request.nPes() > Coordinator.MAX_PES) {
            throw new IllegalArgumentException("a job has 1 to " + Coordinator.MAX_PES + " PEs, not " + request.nPes());
        }
        NestedClassPath nested = new NestedClassPath();
        try {
            return prepare(request, nested);
        } catch (RuntimeException e) {
            nested.close();
            throw e;
        }
    }

    private static Prepared prepare(JobSpec request, NestedClassPath nested) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(request.environment());
        Settings settings = new JvmOptions(List.of(), request.jvmOptions())
                .settings(environment, request.directory(), request.settings(), "ShmemConfig");
        List<Integer> pes = IntStream.range(0, request.nPes()).boxed().toList();
        PeCommandLine command = command(request, settings, nested);
        command.requireEncodable();
        JobHost host = new LocalHost(pes, command, settings, PeProcesses.noInput());
        Capture capture = new Capture(request.nPes());
        OutputSink output =
                request.inheritOutput() ? new MergedOutput(System.out, System.err, false, request.timeout()) : capture;
        JobSupervisor job = new JobSupervisor(
                List.of(host),
                settings,
                request.directory(),
                request.listener()
                        .map(listener -> withListener(listener, output, request))
                        .orElse(output));
        return new Prepared() {
            @Override
            public Report run() {
                JobOutcome outcome;
                try (nested) {
                    outcome = job.run(request.timeout());
                }
                if (outcome.status() == JobOutcome.INTERRUPTED
                        && Thread.currentThread().isInterrupted()) {
                    throw new ShmemException("interrupted while waiting for the job, which has been ended");
                }
                String last = job.lastErrorsBeforeExit();
                return capture.report(new JobOutcome(
                        outcome.status(),
                        outcome.failure().map(text -> last.isEmpty() ? text : text + " after printing: " + last)));
            }

            @Override
            public void cancel() {
                job.cancel("the job was cancelled");
            }

            @Override
            public Report soFar() {
                return capture.report(JobOutcome.of(0));
            }
        };
    }

    /** Returns a sink that also passes each line to a listener, one at a time. */
    private static OutputSink withListener(ObjIntConsumer<String> listener, OutputSink output, JobSpec request) {
        Charset charset = request.inheritOutput() ? System.out.charset() : StandardCharsets.UTF_8;
        Object lock = new Object();
        return (pe, stream, text) -> {
            output.write(pe, stream, text);
            if (pe == OutputSink.LAUNCHER) {
                return;
            }
            synchronized (lock) {
                try {
                    new String(text, charset).lines().forEach(line -> listener.accept(line, pe));
                } catch (RuntimeException | Error e) {
                    throw new IOException("its listener threw " + e, e);
                }
            }
        };
    }

    private static PeCommandLine command(JobSpec request, Settings settings, NestedClassPath nested) {
        List<String> defaults = new ArrayList<>(DEFAULT_OPTIONS);
        defaults.addAll(JvmOptions.requiredBy(settings));
        if (!request.inheritOutput()) {
            defaults.addAll(UTF8_OPTIONS);
        }
        List<Path> classPath = new ArrayList<>(request.classPath());
        String mainClass = request.mainClass();
        if (request.jar().isPresent()) {
            JarManifest jar = JarManifest.read(request.jar().get());
            classPath.addFirst(request.jar().get());
            defaults.addAll(jar.jvmOptions());
            mainClass = jar.mainClass();
        }
        return new PeCommandLine(
                new JvmOptions(defaults, request.jvmOptions()).with(request.settings()),
                classPath.stream()
                        .map(entry -> nested.resolve(entry).toAbsolutePath().toString())
                        .toList(),
                new byte[0],
                mainClass,
                request.args(),
                request.environment(),
                request.directory().toAbsolutePath().toString(),
                CpuBinding.NONE,
                0,
                0,
                false);
    }

    /** Keeps a job's output in memory, up to a limit. */
    private static final class Capture implements OutputSink {
        private static final long MAX_BYTES = 64 << 20;

        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final ByteArrayOutputStream err = new ByteArrayOutputStream();
        private final MergedOutput merged = new MergedOutput(out, err, false, Optional.empty());
        private final List<ByteArrayOutputStream> outByPe;

        Capture(int nPes) {
            outByPe = IntStream.range(0, nPes)
                    .mapToObj(_ -> new ByteArrayOutputStream())
                    .toList();
        }

        @Override
        public synchronized void write(int pe, Stream stream, byte[] text) throws IOException {
            if (out.size() + err.size() + text.length > MAX_BYTES) {
                throw new IOException("it is larger than the 64 MiB that ShmemJob keeps; use inheritOutput()");
            }
            merged.write(pe, stream, text);
            if (stream == Stream.OUT) {
                outByPe.get(pe).writeBytes(text);
            }
        }

        synchronized Report report(JobOutcome outcome) {
            return new Report(
                    outcome.status(),
                    outcome.failure(),
                    out.toString(StandardCharsets.UTF_8),
                    err.toString(StandardCharsets.UTF_8),
                    outByPe.stream()
                            .map(text -> text.toString(StandardCharsets.UTF_8))
                            .toList());
        }
    }
}
