package io.jshmem.runtime.network;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.network.protocol.ProtocolEngine;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The thread that makes the transport one-sided: it serves peers and sends stranded operations while the program computes.
 * While a program's thread drives the network, it only looks in now and then. Otherwise it sleeps on the sockets, so it
 * answers at once and costs nothing when nothing arrives. It never yields, which beside a computing thread would give away
 * a whole time slice.
 */
final class ProgressThread implements AutoCloseable {
    /** A program's thread that ran a round this recently is taken to be still at it. */
    private static final long ATTENDED_NS = 50_000;

    private static final long LOOK_IN_NS = 500_000;

    /** How long small operations may gather while the program keeps adding to them. */
    private static final long GATHER_NS = 100_000;

    private static final long CHORES_INTERVAL_NS = 1_000_000_000;

    /** How often the PEs of one core wake for their timers, all together. */
    private static final int NAPS_A_MILLISECOND = 4;

    /** A sleep lasts a hundred naps, but no longer than this, since each wake may repeat a lost status message. */
    private static final long MAX_SLEEP_MS = 400;

    private static final long NAPS_A_SLEEP = 100;

    /** A socket can stay ready with bytes whose turn has not come. After this many wakes for nothing, it is left a while. */
    private static final int FRUITLESS_WAKES = 8;

    private final Thread thread;
    private final ProtocolEngine engine;
    private final JobState job;
    private final Selector selector;
    private final long napMs;
    private final Consumer<Throwable> onFailure;
    private volatile boolean stopping;
    private volatile boolean lookingIn;

    /** When the program last said that it leaves the network to this thread. */
    private volatile long handedOverNs = System.nanoTime();

    private long choresNs = System.nanoTime();
    private int fruitless;

    ProgressThread(
            ProtocolEngine engine,
            JobState job,
            Selector selector,
            int myPe,
            int pesPerCore,
            Consumer<Throwable> onFailure) {
        this.engine = engine;
        this.job = job;
        this.napMs = Math.ceilDiv(pesPerCore, NAPS_A_MILLISECOND);
        this.selector = selector;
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
        selector.wakeup();
        LockSupport.unpark(thread);
    }

    /** Says that a thread which drove the network has stopped, so that this one need not wait to find out. */
    void takeOver() {
        if (engine.attendedNs() - handedOverNs > 0) {
            handedOverNs = System.nanoTime();
            if (lookingIn) {
                LockSupport.unpark(thread);
            }
        }
    }

    private void run() {
        try {
            while (!stopping && job.isRunning() && engine.breakage() == null) {
                step();
            }
        } catch (IOException | RuntimeException | Error e) {
            onFailure.accept(e);
        }
        Throwable breakage = engine.breakage();
        if (breakage != null) {
            onFailure.accept(breakage);
        }
    }

    private void step() throws IOException {
        long nowNs = System.nanoTime();
        if (nowNs - choresNs > CHORES_INTERVAL_NS) {
            choresNs = nowNs;
            engine.onChores();
        }
        lookingIn = true;
        long attendedNs = engine.attendedNs();
        if (!engine.hasChores() && nowNs - attendedNs < ATTENDED_NS && attendedNs - handedOverNs > 0) {
            LockSupport.parkNanos(LOOK_IN_NS);
            return;
        }
        lookingIn = false;
        switch (engine.serve(nowNs)) {
            case GO_ON -> fruitless = 0;
            case GATHER -> LockSupport.parkNanos(GATHER_NS);
            case NAP -> sleep(napMs);
            case SLEEP -> sleep(Math.min(MAX_SLEEP_MS, NAPS_A_SLEEP * napMs));
        }
    }

    private void sleep(long limitMs) throws IOException {
        if (fruitless >= FRUITLESS_WAKES) {
            LockSupport.parkNanos(GATHER_NS);
        }
        fruitless = selector.select(_ -> {}, limitMs) > 0 ? Math.min(FRUITLESS_WAKES, fruitless + 1) : 0;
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
