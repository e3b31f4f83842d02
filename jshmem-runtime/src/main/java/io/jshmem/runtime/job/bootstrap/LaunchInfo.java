package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What the launcher tells a PE about itself. It is passed in a system property, which a PE's child processes do not
 * inherit. Another property names a file with the secret, which only the user can read. The environment is not used,
 * because Flight Recorder and other tools copy it into their reports.
 *
 * @param coordinator the address of the launcher, or of the agent on the PE's host
 * @param address an address of the PE's host that other hosts can reach
 */
public record LaunchInfo(int pe, int nPes, InetSocketAddress coordinator, InetAddress address, String hostName) {
    public static final String PROPERTY = Settings.LAUNCH_INFO_PROPERTY;
    public static final String SECRET_FILE_PROPERTY = "jshmemrun.secret.file";

    static LaunchInfo parse(String text) {
        String[] parts = text.split(",", 6);
        InetSocketAddress coordinator =
                new InetSocketAddress(InetAddress.ofLiteral(parts[2]), Integer.parseInt(parts[3]));
        return new LaunchInfo(
                Integer.parseInt(parts[0]),
                Integer.parseInt(parts[1]),
                coordinator,
                InetAddress.ofLiteral(parts[4]),
                parts[5]);
    }

    /** Returns the secret of the job that has launched this JVM. */
    public static JobSecret readSecret() {
        try {
            return new JobSecret(Files.readString(Path.of(System.getProperty(SECRET_FILE_PROPERTY, ""))));
        } catch (IOException e) {
            throw new ShmemException("cannot read the job's secret from the launcher's file: " + e, e);
        }
    }

    public String jvmOption() {
        return "-D" + PROPERTY + "=" + pe + "," + nPes + ","
                + coordinator.getAddress().getHostAddress() + "," + coordinator.getPort() + ","
                + address.getHostAddress() + "," + hostName;
    }
}
