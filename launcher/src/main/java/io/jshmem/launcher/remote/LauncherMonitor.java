package io.jshmem.launcher.remote;

import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.launch.ProcessSignal;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Tells a suspended launcher from a lost one, for an agent. A scheduler suspends a job with SIGSTOP, which the launcher
 * cannot pass on, so this host's PEs are suspended while the launcher is silent. Only the kernel decides that it is lost.
 */
final class LauncherMonitor {
    private static final Duration MAX_SILENCE = Duration.ofSeconds(5);

    private final Consumer<ProcessSignal> pes;
    private final HeartbeatTimer heartbeat;
    private boolean stopRequested;
    private boolean silent;

    /** The launcher's own PEs may have stopped with it, so those here must stop before {@code peerTimeout} runs out. */
    LauncherMonitor(Consumer<ProcessSignal> pes, Duration peerTimeout) {
        this.pes = pes;
        this.heartbeat = new HeartbeatTimer(MAX_SILENCE);
        heartbeat.lowerTo(peerTimeout.dividedBy(3));
    }

    /**
     * Starts the monitor's threads.
     *
     * @param idle a connection to the launcher with keepalive and no traffic, since TCP sends no probes while data is
     *     unacknowledged
     * @param onLost runs when the launcher has exited, or its host no longer answers
     */
    void start(ControlClient idle, Runnable onLost) {
        DaemonThreads.start("jshmem-keepalive", () -> {
            try (idle) {
                while (true) {
                    idle.receive();
                }
            } catch (IOException lost) {
                onLost.run();
            }
        });
        DaemonThreads.start("jshmem-watchdog", () -> {
            try {
                while (true) {
                    Thread.sleep(HeartbeatTimer.TICK);
                    tick();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    synchronized void tick() {
        if (heartbeat.tick() && !silent) {
            silent = true;
            pes.accept(ProcessSignal.STOP);
        }
    }

    /** The launcher has sent something. */
    synchronized void onFrame() {
        heartbeat.reset();
        if (silent && !stopRequested) {
            pes.accept(ProcessSignal.CONT);
        }
        silent = false;
    }

    /** Passes on a signal of the launcher's. */
    synchronized void signal(ProcessSignal signal) {
        stopRequested = signal == ProcessSignal.STOP || (stopRequested && signal != ProcessSignal.CONT);
        pes.accept(signal);
    }
}
