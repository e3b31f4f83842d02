package io.jshmem.runtime.job.control;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** Configures TCP keepalive, which distinguishes a broken link from a process that is paused or in a debugger. */
public final class TcpKeepAlive {
    private static final int PROBES = 4;
    private static final int MAX_SECONDS = 32_767;

    private TcpKeepAlive() {}

    /** Ends the connection once its other host has not answered for about {@code timeout}. The host of a paused process still answers. */
    public static void enable(SocketChannel socket, Duration timeout) throws IOException {
        int stepSeconds = Math.clamp(Math.ceilDiv(timeout.toSeconds(), PROBES), 1, MAX_SECONDS);
        socket.socket().setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, stepSeconds);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, stepSeconds);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
        }
    }
}
