package io.jshmem.runtime.pe;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.debug.CallStatistics;
import io.jshmem.runtime.debug.StallDetector;
import io.jshmem.runtime.debug.UsageChecker;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.runtime.team.CallObserver;
import io.jshmem.spi.Waiter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a PE's components in the stall detector, and in the observers that the settings {@code check} and {@code stats}
 * enable.
 */
final class DebugInstrumentation implements AutoCloseable {
    /** The transport's waiter. Its waits are timed, but never count as a stall. */
    final Waiter networkWaiter;

    final StallDetector waiter;
    private final @Nullable CallStatistics stats;
    private final boolean checking;
    private @Nullable UsageChecker checker;

    DebugInstrumentation(Settings settings, Bootstrap bootstrap, JobState job, Waiter plain) {
        Bootstrap.Identity identity = bootstrap.identity();
        this.stats = settings.flag(Setting.STATS) ? new CallStatistics(identity.myPe(), identity.nPes()) : null;
        this.networkWaiter = stats == null ? plain : stats.timing(plain);
        this.checking = settings.flag(Setting.CHECK);
        this.waiter =
                new StallDetector(networkWaiter, bootstrap, job, checking, settings.number(Setting.STALL_SECONDS));
    }

    /** Starts the stall detector, and returns the observers of the PE's calls. */
    List<CallObserver> start(PeerTable peers) {
        List<CallObserver> observers = new ArrayList<>();
        UsageChecker started = checking ? new UsageChecker(peers) : null;
        checker = started;
        if (started != null) {
            observers.add(started);
        }
        if (stats != null) {
            observers.add(stats);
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

    /** Returns this PE's part of the last exchange. */
    byte[] summary(PeerTable peers) {
        return stats == null ? new byte[0] : stats.summary(peers.transport);
    }

    void report(int myPe, List<ByteBuffer> summaries) {
        if (stats != null && myPe == 0) {
            System.err.println(CallStatistics.report(summaries));
        }
    }

    /**
     * Call this only when all PEs are finalizing or the job has ended, so that the checker's thread is not waiting for
     * another PE.
     */
    @Override
    public void close() {
        waiter.close();
        if (checker != null) {
            checker.close();
        }
    }
}
