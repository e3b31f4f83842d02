package io.jshmem.runtime.pe;

import io.jshmem.GlobalExitException;
import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.collective.ActiveSets;
import io.jshmem.runtime.collective.CollectiveHeap;
import io.jshmem.runtime.collective.TeamEngine;
import io.jshmem.runtime.collective.Teams;
import io.jshmem.runtime.core.DeliveryCounts;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.ExitHook;
import io.jshmem.runtime.host.UserSignal;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.PeerRoute;
import io.jshmem.spi.ReadWatch;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One PE between init and finalize. */
final class RunningPe implements PeCore {
    private final Fabric fabric;
    private final HeapFile file;
    private final Bootstrap bootstrap;
    private final Resources resources;
    private final String[] hostNames;
    private final Instruments instruments;
    private final Teams teams;
    private final TeamEngine world;
    private final TeamCore shared;
    private final ContextCore defaultContext;
    private final ActiveSets activeSets;
    private final HeapCore heap;
    private final String transport;
    private final UserSignal userSignal = new UserSignal();

    RunningPe(
            Fabric fabric,
            HeapFile file,
            Bootstrap bootstrap,
            Resources resources,
            Instruments instruments,
            String[] hostNames,
            int aggregateBytes) {
        this.instruments = instruments;
        this.fabric = fabric;
        this.file = file;
        this.bootstrap = bootstrap;
        this.resources = resources;
        this.hostNames = hostNames;
        int[] everyone = new int[fabric.nPes()];
        int[] neighbours = new int[fabric.nPes()];
        int neighbourCount = 0;
        int nodes = 0;
        for (int pe = 0; pe < everyone.length; pe++) {
            everyone[pe] = pe;
            nodes += fabric.node(pe) == pe ? 1 : 0;
            if (fabric.heap(pe) != null) {
                neighbours[neighbourCount++] = pe;
            }
        }
        this.transport = nodes == 1 ? "shm" : nodes == everyone.length ? "udp" : "mixed";
        this.teams = new Teams(fabric, instruments.start(fabric), aggregateBytes);
        this.world = teams.predefined(everyone);
        this.shared = teams.predefined(Arrays.copyOf(neighbours, neighbourCount));
        this.defaultContext = world.createContext();
        this.activeSets = new ActiveSets(teams, world);
        this.heap = new CollectiveHeap(world, defaultContext, activeSets, file, instruments.checker());
    }

    @Override
    public TeamCore world() {
        return world;
    }

    @Override
    public TeamCore shared() {
        return shared;
    }

    @Override
    public TeamCore activeSet(int[] members, long syncOffset) {
        return activeSets.get(members, syncOffset);
    }

    @Override
    public ContextCore defaultContext() {
        return defaultContext;
    }

    @Override
    public HeapCore heap() {
        return heap;
    }

    @Override
    public Waiter waiter() {
        return fabric.waiter();
    }

    @Override
    public @Nullable MemorySegment segment(int pe) {
        return fabric.heap(pe);
    }

    @Override
    public ByteBuffer window(long offset, int bytes) {
        return file.window(offset, bytes);
    }

    @Override
    public String transport() {
        return transport;
    }

    @Override
    public PeerRoute route(int pe) {
        return fabric.route(pe);
    }

    @Override
    public String hostName(int pe) {
        return hostNames[pe];
    }

    @Override
    public void profile(int level) {
        fabric.trace().want(level > 0);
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
        ExitHook.install(
                () -> {
                    // An ended job has deleted its files, and the thread that heard of it may be waiting for this hook.
                    if (fabric.job().isRunning()) {
                        finish.run();
                    }
                },
                reason -> {
                    fabric.job().fail(reason);
                    resources.onAbort(reason);
                });
        resources.keepFilesAtExit();
    }

    @Override
    public @Nullable ReadWatch readWatch() {
        return instruments.checker();
    }

    @Override
    public RuntimeException fail(String reason) {
        return fabric.job().fail(reason);
    }

    @Override
    public boolean close(Throwable initSite, Runnable closing) {
        return fabric.job().close(initSite, closing);
    }

    /** The last barrier is the bootstrap's: a PE serves the network until it knows that nobody needs it any more. */
    @Override
    public void finish(Runnable first) {
        try {
            fabric.job().check();
            first.run();
            instruments.beforeFinalize();
            fabric.quietAll();
            teams.finish(world);
            instruments.afterFinalize();
            instruments.close();
            fabric.quietAll();
            byte[] summary = instruments.summary(fabric);
            List<ByteBuffer> replies = bootstrap.exchange(fabric.deliveries().prependTo(summary)).stream()
                    .map(ByteBuffer::wrap)
                    .toList();
            Optional<String> loss = DeliveryCounts.findLoss(replies);
            instruments.report(fabric.myPe(), replies);
            loss.ifPresent(this::abortFor);
        } catch (RuntimeException e) {
            explain(e);
        } finally {
            release();
        }
    }

    /** Aborts the job for a loss that all PEs know of. An exception that is passing a PE's close is the cause to give. */
    private void abortFor(String loss) {
        List<byte[]> unwinding = bootstrap.exchange(new byte[fabric.job().isUnwinding() ? 1 : 0]);
        int reporter = IntStream.range(0, fabric.nPes())
                .filter(pe -> unwinding.get(pe).length > 0)
                .findFirst()
                .orElse(0);
        if (fabric.myPe() == reporter) {
            fabric.job().abortIfUnwinding(reporter, true);
            throw fabric.job().fail(loss);
        }
        // The reporter stays away from this exchange, so its abort ends it.
        bootstrap.exchange(new byte[0]);
    }

    /** Throws the job's own ending in place of its echo, and nothing after a global exit, which is no failure. */
    private void explain(RuntimeException echo) {
        try {
            fabric.job().check();
        } catch (GlobalExitException exit) {
            return;
        }
        fabric.job().fail(echo.toString());
        throw echo;
    }

    @Override
    public void abandon(String reason) {
        fabric.job().fail(reason);
        release();
    }

    private void release() {
        fabric.job().finalized();
        userSignal.close();
        teams.stop();
        instruments.close();
        fabric.disableAll();
        resources.release(bootstrap);
    }
}
