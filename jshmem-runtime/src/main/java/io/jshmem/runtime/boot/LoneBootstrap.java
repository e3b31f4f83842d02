package io.jshmem.runtime.boot;

import io.jshmem.runtime.control.Secret;
import io.jshmem.runtime.control.StallReport;
import io.jshmem.runtime.control.Stalls;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;

/** The job of a program started with plain {@code java}: one PE, and nobody to talk to. */
final class LoneBootstrap implements Bootstrap {
    private final Listener listener;
    private final Secret secret = Secret.random();
    private final Stalls stalls = new Stalls(1);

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
    public void reportStall(StallReport report, Consumer<Stalls.Answer> onAnswer) {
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
