package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.HostName;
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
        return rank.nPes() == 1
                ? new ThreadBootstrap(1, HostName.local()).join(0, listener)
                : new RendezvousClient(rank, settings).join(listener);
    }

    private static Bootstrap joinLauncher(LaunchInfo ticket, Duration limit, Bootstrap.Listener listener) {
        JobSecret secret = LaunchInfo.readSecret();
        ControlClient client = CoordinatorBootstrap.connect(() -> {
            try {
                return ControlClient.connect(ticket.hub(), secret, ControlFrame.Type.PE_HELLO, ticket.pe(), limit);
            } catch (IOException e) {
                throw new ShmemException(
                        "PE " + ticket.pe() + " cannot reach its launcher at " + ticket.hub() + ": " + e, e);
            }
        });
        CoordinatorBootstrap bootstrap =
                new CoordinatorBootstrap(client, ticket.pe(), ticket.nPes(), "the launcher", true, listener);
        bootstrap.joined(ticket.hostName(), ticket.address(), secret, () -> {});
        return bootstrap;
    }
}
