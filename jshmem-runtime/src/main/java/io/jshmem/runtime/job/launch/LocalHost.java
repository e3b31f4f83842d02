package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The host that the job runs on, whose PEs are this JVM's own children. */
public final class LocalHost implements JobHost {
    private final String name = HostName.local();
    private final List<Integer> pes;
    private final PeCommandLine command;
    private final Settings settings;
    private final ProcessBuilder.Redirect input;
    private @Nullable PeProcesses group;
    private JobSupervisor.@Nullable Context job;

    /** Describes the host; {@code input} is for PE 0, if that runs here. A pipe is fed from this process's input. */
    public LocalHost(List<Integer> pes, PeCommandLine command, Settings settings, ProcessBuilder.Redirect input) {
        this.pes = pes;
        this.command = command;
        this.settings = settings;
        this.input = input;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Integer> pes() {
        return pes;
    }

    @Override
    public void open(JobSupervisor.Context context, int index) throws IOException {
        job = context;
        group = new PeProcesses(command, context.secret(), settings, context);
        context.onReady();
    }

    @Override
    public void start(InetAddress address) throws IOException {
        JobSupervisor.Context context = Objects.requireNonNull(job);
        Objects.requireNonNull(group)
                .start(
                        new PeProcesses.Share(pes, context.nPes(), address, name),
                        input,
                        task -> context.schedule(Duration.ZERO, task),
                        context.coordinator());
        if (pes.getFirst() == 0 && input.equals(ProcessBuilder.Redirect.PIPE)) {
            OutputStream pe = group.input();
            InputPump.start(piece -> writeInput(pe, piece), context);
        }
    }

    private static void writeInput(OutputStream pe, byte[] piece) throws IOException {
        if (piece.length == 0) {
            pe.close();
        } else {
            pe.write(piece);
            pe.flush();
        }
    }

    @Override
    public void signal(ProcessSignal signal) {
        if (group != null) {
            group.signal(signal);
        }
    }

    @Override
    public void close() {
        if (group != null) {
            group.close();
        }
    }
}
