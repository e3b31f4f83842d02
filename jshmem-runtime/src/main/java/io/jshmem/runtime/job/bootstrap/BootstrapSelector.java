package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.time.Duration;

/** Chooses the bootstrap that fits the way this JVM was started. */
public final class BootstrapSelector {
    private BootstrapSelector() {}

    /**
     * Joins the job that jshmem's launcher started this JVM in; or else the job that the settings and another
     * launcher's variables describe; or else makes a job of one PE.
     *
     * @throws ShmemException if the job cannot be reached, or is only half described
     */
    public static Bootstrap open(Settings settings, Bootstrap.Listener listener) {
        String ticket = System.getProperty(LaunchInfo.PROPERTY);
        if (ticket != null) {
            return joinLauncher(LaunchInfo.parse(ticket), settings.duration(Setting.CONTROL_TIMEOUT), listener);
        }
        ExternalLauncherRank rank = ExternalLauncherRank.find(settings, System.getenv());
        return rank.nPes() == 1 ? new LoneBootstrap(listener) : new RendezvousClient(rank, settings).join(listener);
    }

    private static Bootstrap joinLauncher(LaunchInfo ticket, Duration limit, Bootstrap.Listener listener) {
        JobSecret secret = LaunchInfo.readSecret();
        ControlClient client = CoordinatorSession.connect(() -> {
            try {
                return ControlClient.connect(ticket.hub(), secret, ControlFrame.Type.PE_HELLO, ticket.pe(), limit);
            } catch (IOException e) {
                throw new ShmemException(
                        "PE " + ticket.pe() + " cannot reach its launcher at " + ticket.hub() + ": " + e, e);
            }
        });
        CoordinatorSession session = new CoordinatorSession(client, ticket.nPes(), "the launcher", true, listener);
        return new CoordinatorBootstrap(ticket, secret, session, abortIfCallerDies(session));
    }

    /**
     * Without this, a PE that throws between init and close would hang the job for as long as another of its threads
     * kept the JVM alive. Returns what undoes it.
     */
    static Runnable abortIfCallerDies(CoordinatorSession session) {
        Thread caller = Thread.currentThread();
        Thread.UncaughtExceptionHandler usual = caller.getUncaughtExceptionHandler();
        Thread.UncaughtExceptionHandler aborting = (thread, failure) -> {
            session.abort(failure.toString());
            usual.uncaughtException(thread, failure);
        };
        caller.setUncaughtExceptionHandler(aborting);
        return () -> {
            if (aborting.equals(caller.getUncaughtExceptionHandler())) {
                caller.setUncaughtExceptionHandler(usual);
            }
        };
    }
}
