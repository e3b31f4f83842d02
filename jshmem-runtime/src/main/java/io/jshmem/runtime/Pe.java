package io.jshmem.runtime;

import io.jshmem.GlobalExitException;
import io.jshmem.Shmem;
import io.jshmem.SignalOp;
import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.collective.ActiveSets;
import io.jshmem.runtime.collective.CollectiveHeap;
import io.jshmem.runtime.collective.TeamEngine;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One PE between init and finalize. */
final class Pe implements PeCore {
    private final Fabric fabric;
    private final HeapFile file;
    private final Bootstrap bootstrap;
    private final Resources resources;
    private final String[] hostNames;
    private final Instruments instruments;
    private final TeamEngine worldEngine;
    private final TeamCore world;
    private final TeamCore shared;
    private final ContextCore defaultContext;
    private final ActiveSets activeSets;
    private final HeapCore heap;
    private final String transport;

    /** Where the PE before this one writes, when it finalizes, one more than the world collectives that it entered. */
    private final long farewell;

    Pe(
            Fabric fabric,
            HeapFile file,
            Bootstrap bootstrap,
            Resources resources,
            Instruments instruments,
            String[] hostNames) {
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
        this.farewell = fabric.system().allocate(Long.BYTES, Long.BYTES);
        instruments.start(fabric);
        this.worldEngine = TeamEngine.predefined(fabric, everyone);
        this.world = instruments.observe(worldEngine);
        this.shared = instruments.observe(TeamEngine.predefined(fabric, Arrays.copyOf(neighbours, neighbourCount)));
        this.defaultContext = world.createContext();
        this.activeSets = new ActiveSets(fabric);
        this.heap = new CollectiveHeap(world, defaultContext, activeSets, file);
        worldEngine.watchWith(this::checkNobodyLeft);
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
        return instruments.observe(activeSets.get(members, syncOffset));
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
    public Shmem.Route route(int pe) {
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
    public void globalExit(int status) {
        bootstrap.globalExit(status);
    }

    @Override
    public void expectFinishAtExit() {
        resources.keepFilesAtExit();
    }

    @Override
    public boolean isRunning() {
        return fabric.job().isRunning();
    }

    /** The barrier is the bootstrap's: a PE serves the network until it knows that nobody needs it any more. */
    @Override
    public void finish() {
        try {
            fabric.job().check();
            instruments.beforeFinalize(worldEngine);
            fabric.quietAll();
            ContextCore last = worldEngine.createContext();
            long heard = Memory.load(fabric.ownHeap(), farewell, Long.BYTES);
            long mark = Math.min(worldEngine.calls() + 1, heard == 0 ? Long.MAX_VALUE : heard);
            last.signal(farewell, SignalOp.SET, mark, (fabric.myPe() + 1) % fabric.nPes());
            last.close();
            instruments.report(fabric.myPe(), bootstrap.exchange(instruments.summary(fabric)));
        } catch (RuntimeException e) {
            explain(e);
        } finally {
            release();
        }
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
        instruments.stop();
        fabric.disableAll();
        resources.release(bootstrap);
    }

    /** Without this, a PE that skips a collective and finalizes would leave the job hanging. */
    private void checkNobodyLeft(long call) {
        long mark = Memory.load(fabric.ownHeap(), farewell, Long.BYTES);
        if (mark != 0 && call >= mark) {
            int leaver = Math.floorMod(fabric.myPe() - 1, fabric.nPes());
            throw fabric.job()
                    .fail("PE " + leaver + " finalized while PE " + fabric.myPe()
                            + " waits for it in a collective; every PE must make the same collective calls");
        }
    }
}
