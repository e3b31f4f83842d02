package io.jshmem.runtime.job.bootstrap;

import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;

/** The job of a program started with plain {@code java}: one PE, and nobody to talk to. */
final class LoneBootstrap implements Bootstrap {
    private final Listener listener;
    private final JobSecret secret = JobSecret.random();
    private final StallCoordinator stalls = new StallCoordinator(1);

    LoneBootstrap(Listener listener) {
        this.listener = listener;
    }

    @Override
    public int myPe() {
        return 0;
    }

    @Override
    public int nPes() {
        return 1;
    }

    @Override
    public String hostName() {
        return HostName.local();
    }

    @Override
    public InetAddress address() {
        return InetAddress.getLoopbackAddress();
    }

    @Override
    public byte[] secret() {
        return secret.derive("data plane");
    }

    @Override
    public String jobId() {
        return secret.jobId();
    }

    @Override
    public List<byte[]> exchange(byte[] value) {
        return List.of(value.clone());
    }

    @Override
    public void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
        stalls.onReport(0, report).ifPresent(onAnswer);
    }

    @Override
    public void abort(String reason) {}

    @Override
    public void globalExit(int status) {
        listener.onGlobalExit(0, status);
    }

    @Override
    public void close() {}
}
