package io.jshmem.runtime.pe;

import io.jshmem.GlobalExitException;
import io.jshmem.Region;
import io.jshmem.Shmem.Route;
import io.jshmem.runtime.core.DeliveryCounts;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.ExitStatusHook;
import io.jshmem.runtime.host.UserSignalListeners;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.team.ActiveSetTeams;
import io.jshmem.runtime.team.CollectiveAllocator;
import io.jshmem.runtime.team.TeamEngine;
import io.jshmem.runtime.team.TeamRegistry;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One PE between init and finalize. */
final class RunningPe implements PeCore {
    private final PeerTable peers;
    private final HeapFile file;
    private final Bootstrap bootstrap;
    private final NativeResources resources;
    private final String[] hostNames;
    private final DebugInstrumentation instruments;
    private final TeamRegistry teams;
    private final TeamEngine world;

    private final ActiveSetTeams activeSets;
    private final Parts parts;
    private final UserSignalListeners userSignal = new UserSignalListeners();

    RunningPe(
            PeerTable peers,
            HeapFile file,
            Bootstrap bootstrap,
            NativeResources resources,
            DebugInstrumentation instruments,
            String[] hostNames,
            int aggregateBytes) {
        this.instruments = instruments;
        this.peers = peers;
        this.file = file;
        this.bootstrap = bootstrap;
        this.resources = resources;
        this.hostNames = hostNames;
        int[] everyone = new int[peers.nPes()];
        int[] neighbours = new int[peers.nPes()];
        int neighbourCount = 0;
        int nodes = 0;
        for (int pe = 0; pe < everyone.length; pe++) {
            everyone[pe] = pe;
            nodes += peers.node(pe) == pe ? 1 : 0;
            if (peers.heap(pe) != null) {
                neighbours[neighbourCount++] = pe;
            }
        }
        String network = peers.transport == null ? "shm" : peers.transport.name();
        String transport = nodes == 1 || nodes == everyone.length || network.equals("fabric") ? network : "mixed";
        this.teams = new TeamRegistry(peers, instruments.start(peers), aggregateBytes);
        this.world = teams.predefined(everyone);
        TeamCore shared = teams.predefined(Arrays.copyOf(neighbours, neighbourCount));
        ContextCore defaultContext = world.createContext();
        this.activeSets = new ActiveSetTeams(teams, world);
        HeapCore heap = new CollectiveAllocator(world, defaultContext, activeSets, file, instruments.checker());
        this.parts = new Parts(world, shared, defaultContext, heap, peers.waiter, transport, instruments.checker());
    }

    @Override
    public Parts parts() {
        return parts;
    }

    @Override
    public TeamCore activeSet(int[] members, long syncOffset) {
        return activeSets.get(members, syncOffset);
    }

    @Override
    public @Nullable MemorySegment segment(int pe) {
        return peers.heap(pe);
    }

    @Override
    public ByteBuffer window(long offset, int bytes) {
        return file.window(offset, bytes);
    }

    @Override
    public Route route(int pe) {
        return peers.route(pe);
    }

    @Override
    public Map<String, String> networkDetails() {
        return peers.transport == null ? Map.of() : peers.transport.details();
    }

    @Override
    public String hostName(int pe) {
        return hostNames[pe];
    }

    @Override
    public void profile(int level) {
        peers.probes.wantEvents(level > 0);
    }

    @Override
    public Region region(String name) {
        return peers.probes.region(name);
    }

    @Override
    public void onUserSignal(Runnable listener) {
        userSignal.add(listener);
    }

    @Override
    public void globalExit(int status) {
        bootstrap.globalExit(status);
    }

    @Override
    public void finishAtExit(Runnable finish) {
        ExitStatusHook.install(
                () -> {
                    // A job that has ended has deleted its files, and the thread that was notified may be waiting for
                    // this hook.
                    if (peers.job.isRunning()) {
                        finish.run();
                    }
                },
                reason -> {
                    peers.job.fail(reason);
                    resources.onAbort(reason);
                });
        resources.keepFilesAtExit();
    }

    @Override
    public RuntimeException fail(String reason) {
        return peers.job.fail(reason);
    }

    @Override
    public boolean close(Throwable initSite, Runnable closing) {
        return peers.job.close(initSite, closing);
    }

    /** The last barrier goes through the bootstrap, so that a PE serves the network until no other PE needs it. */
    @Override
    public void finish(Runnable first) {
        try {
            peers.job.check();
            first.run();
            instruments.beforeFinalize();
            peers.quietAll();
            teams.finish(world);
            instruments.afterFinalize();
            instruments.sendStatistics(peers.transport);
            instruments.close();
            peers.quietAll();
            List<ByteBuffer> replies = bootstrap.exchange(peers.deliveries.encode()).stream()
                    .map(ByteBuffer::wrap)
                    .toList();
            Optional<String> loss = DeliveryCounts.findLoss(replies);
            loss.ifPresent(this::abortFor);
        } catch (RuntimeException e) {
            rethrowCause(e);
        } finally {
            release();
        }
    }

    /**
     * Aborts the job because of undelivered data that all PEs know of. If an exception is propagating through a PE's
     * close, it is reported as the cause.
     */
    private void abortFor(String loss) {
        List<byte[]> unwinding = bootstrap.exchange(new byte[peers.job.isUnwinding() ? 1 : 0]);
        int reporter = IntStream.range(0, peers.nPes())
                .filter(pe -> unwinding.get(pe).length > 0)
                .findFirst()
                .orElse(0);
        if (peers.myPe == reporter) {
            peers.job.abortIfUnwinding(reporter, true);
            throw peers.job.fail(loss);
        }
        // The reporting PE does not join this exchange, so its abort ends the wait.
        bootstrap.exchange(new byte[0]);
    }

    /**
     * Throws the cause of the job's end instead of the exception that resulted from it. After a global exit, which is
     * not a failure, it throws nothing.
     */
    private void rethrowCause(RuntimeException consequence) {
        try {
            peers.job.check();
        } catch (GlobalExitException exit) {
            return;
        }
        peers.job.fail(consequence.toString());
        throw consequence;
    }

    @Override
    public void abandon(String reason) {
        peers.job.fail(reason);
        release();
    }

    private void release() {
        peers.job.finalized();
        userSignal.close();
        teams.stop();
        instruments.close();
        peers.disableAll();
        resources.release(bootstrap);
    }
}
