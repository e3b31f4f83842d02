package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.control.JobSecret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The hub that PE 0 runs, from its init to its finalize, when there is no launcher of ours. */
final class RendezvousServer implements Coordinator.Owner {
    private static final Duration FAILED_FAREWELL_LIMIT = Duration.ofMillis(300);

    private final int nPes;
    private final Duration limit;
    private final Coordinator hub;
    private final InetSocketAddress address;
    private final ControlServer server;
    private final Thread timer;
    private final CountDownLatch joined = new CountDownLatch(1);
    private final CountDownLatch empty = new CountDownLatch(1);
    private volatile boolean ended;

    RendezvousServer(String host, int port, int nPes, JobSecret secret, Duration limit) {
        this.nPes = nPes;
        this.limit = limit;
        this.hub = new Coordinator(nPes, this);
        try {
            InetSocketAddress bound = listenAddress(host, port);
            address = bound.getAddress().isAnyLocalAddress()
                    ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                    : bound;
            server = new ControlServer(ControlServer.bind(bound), secret, limit, this::runLocked, hub);
        } catch (IOException e) {
            throw new ShmemException(
                    "PE 0 cannot listen at the rendezvous " + host + ":" + port + ": " + e
                            + ". Each job needs a port of its own",
                    e);
        }
        timer = DaemonThreads.start("jshmem-rendezvous", this::awaitJoining);
    }

    /** A name may mean another address to other hosts, as a host's own name does on Debian, or a forwarded one. */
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

    /** Returns where PE 0 itself calls. */
    InetSocketAddress address() {
        return address;
    }

    private synchronized void runLocked(Runnable task) {
        task.run();
    }

    /** Holds a listener back until the hub has told every PE, because PE 0's JVM may exit right after. */
    Bootstrap.Listener afterBroadcast(Bootstrap.Listener listener) {
        return new Bootstrap.Listener() {
            @Override
            public void onAbort(String reason) {
                runLocked(() -> ended = true);
                listener.onAbort(reason);
            }

            @Override
            public void onGlobalExit(int pe, int status) {
                runLocked(() -> ended = true);
                listener.onGlobalExit(pe, status);
            }
        };
    }

    private void awaitJoining() {
        if (!await(joined, limit)) {
            runLocked(() -> {
                List<Integer> missing = IntStream.range(0, nPes)
                        .filter(pe -> !hub.isConnected(pe))
                        .boxed()
                        .toList();
                if (!missing.isEmpty()) {
                    end(ControlFrame.abort(
                            missing.size() + " of " + nPes + " PEs did not come to the rendezvous within "
                                    + limit.toSeconds() + " s (control.timeout), among them "
                                    + missing.subList(0, Math.min(8, missing.size()))));
                }
            });
        }
    }

    /** Stops listening, so that a PE which finalizes and inits again quickly waits for PE 0's next hub. */
    void allJoined() {
        joined.countDown();
        server.stopAccepting();
    }

    /** Waits for the other PEs to leave first, or they would take the closing for a failure. */
    void close() {
        await(empty, ended || joined.getCount() > 0 ? FAILED_FAREWELL_LIMIT : limit);
        joined.countDown();
        server.close();
        DaemonThreads.join(timer, limit);
    }

    private static boolean await(CountDownLatch latch, Duration limit) {
        return Uninterruptibly.await(left -> latch.await(left.toMillis(), TimeUnit.MILLISECONDS), limit);
    }

    private void end(ControlFrame lastWord) {
        ended = true;
        hub.end(lastWord);
    }

    @Override
    public void onAbort(ControlConnection peer, String reason) {
        end(ControlFrame.abort(
                Coordinator.describeFailure(peer.number(), peer.address().getHostAddress(), reason)));
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        end(ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, pe, status));
    }

    @Override
    public void onDisconnect(ControlConnection peer, boolean finalized) {
        if (!finalized) {
            onAbort(peer, "it was killed, left without finalize, or lost its link");
        }
        if (hub.isEmpty()) {
            empty.countDown();
        }
    }

    @Override
    public void onExchangeBegun() {}
}
