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
     * Joins the job for which jshmem's launcher started this JVM. If there is none, it joins the job that the settings
     * and another launcher's variables describe. Otherwise it creates a job of one PE.
     *
     * @throws ShmemException if the job cannot be reached, or its description is incomplete
     */
    public static Bootstrap open(Settings settings, Bootstrap.Listener listener) {
        String launchInfo = System.getProperty(LaunchInfo.PROPERTY);
        if (launchInfo != null) {
            return joinLauncher(LaunchInfo.parse(launchInfo), settings.duration(Setting.CONTROL_TIMEOUT), listener);
        }
        ExternalLauncherRank rank = ExternalLauncherRank.find(settings, System.getenv());
        return rank.nPes() == 1
                ? new ThreadBootstrap(1, HostName.local()).join(0, listener)
                : new RendezvousClient(rank, settings).join(listener);
    }

    private static Bootstrap joinLauncher(LaunchInfo launchInfo, Duration timeout, Bootstrap.Listener listener) {
        JobSecret secret = LaunchInfo.readSecret();
        ControlClient client = CoordinatorBootstrap.connect(() -> {
            try {
                return ControlClient.connect(
                        launchInfo.coordinator(), secret, ControlFrame.Type.PE_HELLO, launchInfo.pe(), timeout);
            } catch (IOException e) {
                throw new ShmemException(
                        "PE " + launchInfo.pe() + " cannot reach its launcher at " + launchInfo.coordinator() + ": "
                                + e,
                        e);
            }
        });
        CoordinatorBootstrap bootstrap = new CoordinatorBootstrap(
                client, launchInfo.pe(), launchInfo.nPes(), "the launcher", true, listener, () -> {});
        bootstrap.joined(launchInfo.hostName(), launchInfo.address(), launchInfo.jobId(), secret, () -> {});
        return bootstrap;
    }
}
