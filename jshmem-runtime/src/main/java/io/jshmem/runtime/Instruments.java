package io.jshmem.runtime;

import io.jshmem.runtime.collective.Observer;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.debug.Checker;
import io.jshmem.runtime.debug.DeadlockWatch;
import io.jshmem.runtime.debug.Stats;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.Waiter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the wrappers that {@code check} and {@code stats} ask for around a PE's parts. With both off it adds nothing. */
final class Instruments {
    /** How the transport waits: timed, but never taken for a deadlock. */
    final Waiter networkWaiter;

    final Waiter waiter;
    private final @Nullable Stats stats;
    private final @Nullable DeadlockWatch watch;
    private @Nullable Checker checker;

    Instruments(Settings settings, int myPe, int nPes, Waiter plain) {
        this.stats = settings.flag(Setting.STATS) ? new Stats(myPe, nPes) : null;
        this.networkWaiter = stats == null ? plain : stats.timing(plain);
        this.watch = settings.flag(Setting.CHECK) ? new DeadlockWatch(networkWaiter) : null;
        this.waiter = watch == null ? networkWaiter : watch;
    }

    /** Starts the checker, and returns what watches the PE's calls. */
    List<Observer> start(Fabric fabric) {
        List<Observer> observers = new ArrayList<>();
        if (watch != null) {
            checker = new Checker(fabric, watch);
            observers.add(checker);
        }
        if (stats != null) {
            observers.add(stats);
        }
        return observers;
    }

    void beforeFinalize() {
        if (checker != null) {
            checker.finish();
        }
    }

    /** Returns this PE's part of the last exchange. */
    byte[] summary(Fabric fabric) {
        return stats == null ? new byte[0] : stats.summary(fabric.traffic());
    }

    void report(int myPe, List<byte[]> summaries) {
        if (stats != null && myPe == 0) {
            System.err.println(Stats.report(summaries));
        }
    }

    /** Call it when all PEs finalize or the job has ended, so that the checker's thread waits for nobody. */
    void stop() {
        if (checker != null) {
            checker.close();
        }
    }
}
