package io.jshmem.runtime.network;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.network.protocol.ProtocolEngine;
import io.jshmem.runtime.network.stream.WaitSet;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The thread that makes the transport one-sided: it serves peers and sends queued operations while the program computes.
 * While an application thread polls the network, this thread only checks now and then that it still does. Otherwise it
 * sleeps until something arrives, so it answers at once and costs nothing when nothing arrives. It never yields, because next to a
 * computing thread that would give away a whole time slice.
 */
final class ProgressThread implements AutoCloseable {
    /** An application thread that polled this recently is assumed to be still polling. */
    private static final long RECENT_POLL_NS = 50_000;

    private static final long STANDBY_NS = 500_000;

    /** How long small operations may be coalesced while the program keeps adding more. */
    private static final long COALESCE_NS = 100_000;

    private static final long HOUSEKEEPING_INTERVAL_NS = 1_000_000_000;

    /** How often all the PEs of one core together may wake up for their timers. */
    private static final int WAKE_UPS_PER_MS = 4;

    /** A long sleep equals 100 short ones, up to this limit, since each wake-up may resend a lost status message. */
    private static final long MAX_SLEEP_MS = 400;

    private static final long LONG_SLEEP_FACTOR = 100;

    /** A socket can stay readable with bytes that are not yet due. After this many useless wake-ups, the thread pauses. */
    private static final int MAX_IDLE_WAKE_UPS = 8;

    private final Thread thread;
    private final ProtocolEngine engine;
    private final JobState job;
    private final WaitSet waitSet;
    private final long shortSleepMs;
    private final Consumer<Throwable> onFailure;
    private volatile boolean stopping;
    private volatile boolean onStandby;

    /** When the program last said that it leaves the network to this thread. */
    private volatile long handedOverNs = System.nanoTime();

    private long housekeepingNs = System.nanoTime();
    private int idleWakeUps;

    ProgressThread(
            ProtocolEngine engine,
            JobState job,
            WaitSet waitSet,
            int myPe,
            int pesPerCore,
            Consumer<Throwable> onFailure) {
        this.engine = engine;
        this.job = job;
        this.shortSleepMs = Math.ceilDiv(pesPerCore, WAKE_UPS_PER_MS);
        this.waitSet = waitSet;
        this.onFailure = onFailure;
        this.thread = Thread.ofPlatform()
                .daemon()
                .inheritInheritableThreadLocals(false)
                .name("jshmem-network-" + myPe)
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void wake() {
        waitSet.wake();
        LockSupport.unpark(thread);
    }

    /** Signals that an application thread has stopped polling, so that this thread resumes without delay. */
    void takeOver() {
        if (engine.lastPollNs() - handedOverNs > 0) {
            handedOverNs = System.nanoTime();
            if (onStandby) {
                LockSupport.unpark(thread);
            }
        }
    }

    private void run() {
        try {
            while (!stopping && job.isRunning() && engine.failure() == null) {
                step();
            }
        } catch (IOException | RuntimeException | Error e) {
            onFailure.accept(e);
        }
        Throwable failure = engine.failure();
        if (failure != null) {
            onFailure.accept(failure);
        }
    }

    private void step() throws IOException {
        long nowNs = System.nanoTime();
        if (nowNs - housekeepingNs > HOUSEKEEPING_INTERVAL_NS) {
            housekeepingNs = nowNs;
            engine.requestHousekeeping();
        }
        onStandby = true;
        long lastPollNs = engine.lastPollNs();
        if (!engine.needsHousekeeping() && nowNs - lastPollNs < RECENT_POLL_NS && lastPollNs - handedOverNs > 0) {
            LockSupport.parkNanos(STANDBY_NS);
            return;
        }
        onStandby = false;
        switch (engine.serve(nowNs)) {
            case CONTINUE -> idleWakeUps = 0;
            case COALESCE -> LockSupport.parkNanos(COALESCE_NS);
            case SHORT_SLEEP -> sleep(shortSleepMs);
            case SLEEP -> sleep(Math.min(MAX_SLEEP_MS, LONG_SLEEP_FACTOR * shortSleepMs));
        }
    }

    private void sleep(long limitMs) throws IOException {
        if (idleWakeUps >= MAX_IDLE_WAKE_UPS) {
            LockSupport.parkNanos(COALESCE_NS);
        }
        idleWakeUps = waitSet.await(limitMs) ? Math.min(MAX_IDLE_WAKE_UPS, idleWakeUps + 1) : 0;
    }

    @Override
    public void close() {
        stopping = true;
        wake();
        if (thread.isAlive()) {
            DaemonThreads.join(thread);
        }
    }
}
