package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What the launcher tells a PE about itself. It is passed in system properties, which a PE's child processes do not
 * inherit. Another property names a file with the secret, which only the user can read. The environment is not used,
 * because Flight Recorder and other tools copy it into their reports.
 *
 * @param coordinator where the launcher, or the agent on the PE's host, listens
 * @param address an address of the PE's host that other hosts can reach
 */
public record LaunchInfo(
        int pe, int nPes, String jobId, SocketAddress coordinator, InetAddress address, String hostName) {
    public static final String PROPERTY = Settings.LAUNCH_INFO_PROPERTY;
    public static final String SECRET_FILE_PROPERTY = "jshmemrun.secret.file";

    /** An absolute path, or an address and a port. */
    private static final String COORDINATOR_PROPERTY = "jshmemrun.coordinator";

    static LaunchInfo parse(String text) {
        String[] parts = text.split(",", 5);
        return new LaunchInfo(
                Integer.parseInt(parts[0]),
                Integer.parseInt(parts[1]),
                parts[2],
                socketAddress(System.getProperty(COORDINATOR_PROPERTY, "")),
                InetAddress.ofLiteral(parts[3]),
                parts[4]);
    }

    private static SocketAddress socketAddress(String text) {
        if (text.startsWith("/")) {
            return UnixDomainSocketAddress.of(text);
        }
        String[] parts = text.split(",", 2);
        return new InetSocketAddress(InetAddress.ofLiteral(parts[0]), Integer.parseInt(parts[1]));
    }

    /** Returns the secret of the job that has launched this JVM. */
    public static JobSecret readSecret() {
        try {
            return new JobSecret(Files.readString(Path.of(System.getProperty(SECRET_FILE_PROPERTY, ""))));
        } catch (IOException e) {
            throw new ShmemException("cannot read the job's secret from the launcher's file: " + e, e);
        }
    }

    public List<String> jvmOptions() {
        String socket = coordinator instanceof InetSocketAddress tcp
                ? tcp.getAddress().getHostAddress() + "," + tcp.getPort()
                : coordinator.toString();
        return List.of(
                "-D" + PROPERTY + "=" + pe + "," + nPes + "," + jobId + "," + address.getHostAddress() + "," + hostName,
                "-D" + COORDINATOR_PROPERTY + "=" + socket);
    }
}
