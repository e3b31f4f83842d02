package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.runtime.profile.report.ProfileCollector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The coordinator that PE 0 runs, from its init to its finalize, in a job that another launcher started. */
final class RendezvousServer implements Coordinator.Owner {
    private static final Duration CLOSE_AFTER_FAILURE_TIMEOUT = Duration.ofMillis(300);

    private final int nPes;
    private final Duration timeout;
    private final Coordinator coordinator;
    private final ProfileCollector profile;
    /** The address to which PE 0 itself connects. */
    final InetSocketAddress address;

    private final ControlServer server;
    private final Thread timer;
    private final CountDownLatch joined = new CountDownLatch(1);
    private final CountDownLatch empty = new CountDownLatch(1);
    private volatile boolean ended;

    RendezvousServer(String host, int port, int nPes, JobSecret secret, Duration timeout) {
        this.nPes = nPes;
        this.timeout = timeout;
        this.profile = new ProfileCollector(nPes, Path.of(""));
        this.coordinator = new Coordinator(nPes, this);
        try {
            InetSocketAddress bound = listenAddress(host, port);
            address = bound.getAddress().isAnyLocalAddress()
                    ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                    : bound;
            server = new ControlServer(bound, secret, timeout, this::runLocked, coordinator);
        } catch (IOException e) {
            throw new ShmemException(
                    "PE 0 cannot listen at the rendezvous " + host + ":" + port + ": " + e
                            + ". Each job needs a port of its own",
                    e);
        }
        timer = DaemonThreads.start("jshmem-rendezvous", this::awaitJoining);
    }

    /**
     * Listens on all addresses if other hosts may resolve the name differently, as with a host's own name on Debian or
     * a forwarded address.
     */
    private static InetSocketAddress listenAddress(String host, int port) throws IOException {
        InetSocketAddress named = new InetSocketAddress(host, port);
        if (named.isUnresolved()) {
            return new InetSocketAddress(port);
        }
        boolean exact = named.getAddress().isLoopbackAddress()
                ? host.matches("(?i)localhost|127\\..*|\\[.*")
                : NetworkInterface.getByInetAddress(named.getAddress()) != null;
        return exact ? named : new InetSocketAddress(port);
    }

    private synchronized void runLocked(Runnable task) {
        task.run();
    }

    /** Waits until the coordinator has told every PE of the job's end, because PE 0's JVM may exit right afterwards. */
    synchronized void awaitBroadcast() {
        ended = true;
    }

    private void awaitJoining() {
        if (!await(joined, timeout)) {
            runLocked(() -> {
                List<Integer> missing = IntStream.range(0, nPes)
                        .filter(pe -> !coordinator.isConnected(pe))
                        .boxed()
                        .toList();
                if (!missing.isEmpty()) {
                    end(ControlFrame.abort(
                            missing.size() + " of " + nPes + " PEs did not come to the rendezvous within "
                                    + timeout.toSeconds() + " s (control.timeout), among them "
                                    + missing.subList(0, Math.min(8, missing.size()))));
                }
            });
        }
    }

    /** Stops listening, so that a PE that finalizes and quickly calls init again waits for PE 0's next server. */
    void allJoined() {
        joined.countDown();
        server.stopAccepting();
    }

    /** Waits for the other PEs to leave first, because they would treat a closed connection as a failure. */
    void close() {
        await(empty, ended || joined.getCount() > 0 ? CLOSE_AFTER_FAILURE_TIMEOUT : timeout);
        joined.countDown();
        server.close();
        DaemonThreads.join(timer, timeout);
        profile.closeAndPrint();
    }

    private static boolean await(CountDownLatch latch, Duration timeout) {
        return Uninterruptibly.await(left -> latch.await(left.toMillis(), TimeUnit.MILLISECONDS), timeout);
    }

    private void end(ControlFrame endFrame) {
        ended = true;
        coordinator.end(endFrame);
    }

    @Override
    public void onAbort(ControlConnection peer, String reason) {
        end(ControlFrame.abort(Coordinator.describeFailure(
                peer.client().number(), peer.client().address().getHostAddress(), reason)));
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        end(ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, pe, status));
    }

    @Override
    public void onDisconnect(ControlConnection peer, boolean finalized) {
        if (!finalized) {
            onAbort(peer, "it was killed, exited without finalize, or lost its connection");
        }
        if (coordinator.isEmpty()) {
            empty.countDown();
        }
    }

    @Override
    public void onProfile(int pe, byte[] message) throws IOException {
        profile.accept(pe, ProfileMessage.decode(message));
    }

    @Override
    public void onExchangeBegun() {}
}
