package io.jshmem.runtime.job.bootstrap;

import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;

/** A PE whose job meets at a hub, be it the launcher's or PE 0's. */
final class CoordinatorBootstrap implements Bootstrap {
    private final LaunchInfo ticket;
    private final JobSecret secret;
    private final CoordinatorSession session;
    private final Runnable afterClose;

    CoordinatorBootstrap(LaunchInfo ticket, JobSecret secret, CoordinatorSession session, Runnable afterClose) {
        this.ticket = ticket;
        this.secret = secret;
        this.session = session;
        this.afterClose = afterClose;
    }

    @Override
    public int myPe() {
        return ticket.pe();
    }

    @Override
    public int nPes() {
        return ticket.nPes();
    }

    @Override
    public String hostName() {
        return ticket.hostName();
    }

    @Override
    public InetAddress address() {
        return ticket.address();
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
        return session.exchange(value);
    }

    @Override
    public void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
        session.reportStall(report, onAnswer);
    }

    @Override
    public void abort(String reason) {
        session.abort(reason);
    }

    @Override
    public void globalExit(int status) {
        session.globalExit(ticket.pe(), status);
    }

    @Override
    public void close() {
        session.close();
        afterClose.run();
    }
}
