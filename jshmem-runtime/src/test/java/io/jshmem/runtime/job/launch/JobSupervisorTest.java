package io.jshmem.runtime.job.launch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** How a job ends, on a host that starts no process. */
class JobSupervisorTest implements JobHost {
    private JobSupervisor.@Nullable Context context;
    private int globalExitStatus;
    private Consumer<JobSupervisor.Context> whileClosing = _ -> {};

    private JobOutcome run() {
        OutputSink fullDisk = (_, _, _) -> {
            throw new IOException("no space");
        };
        return new JobSupervisor(List.of(this), Settings.load(Map.of()), Path.of(""), fullDisk).run(Optional.empty());
    }

    @Test
    void outputThatIsLostAfterAGlobalExitFailsTheJob() {
        whileClosing = job -> job.onOutput(0, OutputSink.Stream.OUT, new byte[1]);

        assertThat(run()).isEqualTo(JobOutcome.failed(1, "cannot pass on the job's output: no space"));
    }

    @Test
    void aHostThatIsLostBeforeItsLastOutputFailsOnlyAJobThatHasNoOtherStatus() {
        whileClosing = job -> job.onLost(this, 1, "lost far");

        assertThat(run()).isEqualTo(JobOutcome.failed(1, "lost far"));
        globalExitStatus = 7;
        assertThat(run()).isEqualTo(JobOutcome.of(7));
    }

    @Override
    public String name() {
        return "far";
    }

    @Override
    public List<Integer> pes() {
        return List.of(0);
    }

    @Override
    public void open(JobSupervisor.Context job, int index) {
        context = job;
        job.onReady();
    }

    @Override
    public void start(InetAddress address) {
        requireNonNull(context).onGlobalExit(0, globalExitStatus);
        context.onExit(0, globalExitStatus);
    }

    @Override
    public void signal(ProcessSignal signal) {}

    @Override
    public void close() {
        whileClosing.accept(requireNonNull(context));
    }
}
