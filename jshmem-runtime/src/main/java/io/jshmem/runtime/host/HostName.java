package io.jshmem.runtime.host;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** This host's name. */
public final class HostName {
    private HostName() {}

    /**
     * Reads the name from the kernel if possible, because the JDK's method also queries the name service, which may
     * take seconds.
     */
    public static String local() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.isReadable(kernel)
                    ? Files.readAllLines(kernel).getFirst()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }
}
