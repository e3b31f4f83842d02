package io.jshmem.runtime.udp;

import io.jshmem.runtime.control.Threads;
import io.jshmem.runtime.core.JobState;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that makes the transport one-sided: it serves peers and sends stranded operations while the program computes.
 * While a program's thread drives the network, it only looks in now and then. Otherwise it sleeps on the socket, so it
 * answers at once and costs nothing when nothing arrives. It never yields, which beside a computing thread would give away
 * a whole time slice.
 */
final class Background implements AutoCloseable {
    /** A program's thread that ran a round this recently is taken to be still at it. */
    private static final long ATTENDED_NS = 50_000;

    private static final long LOOK_IN_NS = 500_000;

    /** How long small operations may gather while the program keeps adding to them. */
    private static final long GATHER_NS = 100_000;

    private static final long CLIENT_INTERVAL_NS = 1_000_000_000;
    private static final long BUSY_SLEEP_MS = 1;
    private static final long IDLE_SLEEP_MS = 25;

    final Thread thread;
    private final Engine engine;
    private final JobState job;
    private final Selector selector;
    private volatile boolean stopping;
    private long ownRoundNs;
    private long seenStamp;
    private long clientServedNs = System.nanoTime();

    Background(Engine engine, JobState job, DatagramChannel socket, int myPe) throws IOException {
        this.engine = engine;
        this.job = job;
        this.selector = Selector.open();
        socket.register(selector, SelectionKey.OP_READ);
        this.thread = Thread.ofPlatform()
                .daemon()
                .inheritInheritableThreadLocals(false)
                .name("jshmem-udp-" + myPe)
                .unstarted(this::run);
        engine.wakeWith(this::wake);
    }

    private void wake() {
        selector.wakeup();
        LockSupport.unpark(thread);
    }

    private void run() {
        try {
            while (!stopping && job.isRunning()) {
                step();
            }
        } catch (IOException | RuntimeException | Error e) {
            engine.fail("lost its network thread: " + Driver.explain(e));
        }
    }

    private void step() throws IOException {
        long nowNs = System.nanoTime();
        boolean chores = engine.backgroundNeeded || nowNs - clientServedNs > CLIENT_INTERVAL_NS;
        long lastRoundNs = engine.lastRoundNs;
        if (chores) {
            engine.lock();
        } else if (lastRoundNs != ownRoundNs && nowNs - lastRoundNs < ATTENDED_NS) {
            LockSupport.parkNanos(LOOK_IN_NS);
            return;
        } else if (!engine.tryLock()) {
            LockSupport.parkNanos(GATHER_NS);
            return;
        }
        boolean worked;
        boolean gathering;
        boolean busy;
        try {
            if (chores) {
                clientServedNs = nowNs;
                engine.connect();
            }
            ownRoundNs = System.nanoTime();
            worked = engine.round(ownRoundNs);
            gathering = engine.stamp != seenStamp;
            seenStamp = engine.stamp;
            busy = engine.isBusy();
            engine.backgroundAsleep = !worked && !gathering;
        } finally {
            engine.unlock();
        }
        if (!worked && gathering) {
            LockSupport.parkNanos(GATHER_NS);
        } else if (!worked) {
            selector.select(_ -> {}, busy ? BUSY_SLEEP_MS : IDLE_SLEEP_MS);
        }
    }

    @Override
    public void close() throws IOException {
        stopping = true;
        wake();
        Threads.join(thread);
        selector.close();
    }
}
