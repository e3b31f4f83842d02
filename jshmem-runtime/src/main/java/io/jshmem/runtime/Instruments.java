package io.jshmem.runtime;

import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.debug.Checker;
import io.jshmem.runtime.debug.DeadlockWatch;
import io.jshmem.runtime.debug.Stats;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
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

    void start(Fabric fabric) {
        checker = watch == null ? null : new Checker(fabric, watch);
    }

    TeamCore observe(TeamCore team) {
        TeamCore checked = checker == null ? team : checker.observe(team);
        return stats == null ? checked : stats.observe(checked);
    }

    void beforeFinalize(TeamCore world) {
        if (checker != null) {
            checker.finish(world);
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

    /** Call it when the job has ended, so that the checker's thread is in no wait. */
    void stop() {
        if (checker != null) {
            checker.close();
        }
    }
}
