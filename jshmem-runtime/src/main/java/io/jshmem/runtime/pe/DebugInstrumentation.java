package io.jshmem.runtime.pe;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.debug.StallDetector;
import io.jshmem.runtime.debug.UsageChecker;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.profile.StatisticsRecorder;
import io.jshmem.runtime.profile.TraceBatch;
import io.jshmem.runtime.profile.TraceRecorder;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.runtime.team.CallObserver;
import io.jshmem.spi.Waiter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates a PE's probes and stall detector, and what the settings {@code check}, {@code stats} and {@code trace} enable. */
final class DebugInstrumentation implements AutoCloseable {
    /** The transport's waiter. Its waits are timed, but never count as a stall. */
    final Waiter networkWaiter;

    final StallDetector waiter;
    final Probes probes;
    private final Bootstrap bootstrap;
    private final @Nullable StatisticsRecorder statistics;
    private final @Nullable TraceRecorder trace;
    private final boolean checking;
    private @Nullable UsageChecker checker;

    DebugInstrumentation(Settings settings, Bootstrap bootstrap, JobState job, Waiter plain, String kernel) {
        Bootstrap.Identity identity = bootstrap.identity();
        this.bootstrap = bootstrap;
        this.statistics = settings.flag(Setting.STATS) ? new StatisticsRecorder(identity.nPes()) : null;
        this.trace = settings.isSet(Setting.TRACE)
                ? new TraceRecorder(
                        bootstrap,
                        new TraceBatch.Source(
                                settings.text(Setting.TRACE), identity.hostName(), identity.hostName() + " " + kernel),
                        Math.ceilDiv(settings.number(Setting.TRACE_EVENTS), identity.nPes()))
                : null;
        this.probes = new Probes(identity.myPe(), statistics, trace);
        this.networkWaiter = probes.forNetwork(plain);
        this.checking = settings.flag(Setting.CHECK);
        this.waiter =
                new StallDetector(plain, bootstrap, job, probes, checking, settings.number(Setting.STALL_SECONDS));
    }

    /** Starts the stall detector, and returns the observers of the PE's calls. */
    List<CallObserver> start(PeerTable peers) {
        List<CallObserver> observers = new ArrayList<>();
        UsageChecker started = checking ? new UsageChecker(peers) : null;
        checker = started;
        if (started != null) {
            observers.add(started);
        }
        waiter.start(() -> peers.isSending() || (started != null && started.isHolding()));
        return observers;
    }

    @Nullable
    UsageChecker checker() {
        return checker;
    }

    void beforeFinalize() {
        if (checker != null) {
            checker.finish();
        }
    }

    /** Runs when every PE has completed its operations. */
    void afterFinalize() {
        if (checker != null) {
            checker.beforeReuse();
        }
    }

    /** Sends this PE's statistics, once it has completed its operations. */
    void sendStatistics(@Nullable Transport network) {
        if (statistics != null) {
            bootstrap.sendProfile(
                    network == null
                            ? statistics.finish(0, "")
                            : statistics.finish(network.retransmissions(), network.describeTraffic()));
        }
    }

    /** Sends what the trace has so far, because the job is ending and this PE may be killed. */
    void sendTrace() {
        if (trace != null) {
            trace.send();
        }
    }

    /**
     * Call this only when all PEs are finalizing or the job has ended, so that the checker's thread is not waiting for
     * another PE.
     */
    @Override
    public void close() {
        if (statistics != null) {
            statistics.close();
        }
        if (trace != null) {
            trace.close();
        }
        waiter.close();
        if (checker != null) {
            checker.close();
        }
    }
}
