package io.jshmem.runtime.job.control;

import java.net.SocketOption;
import java.time.Duration;
import java.util.Map;
import jdk.net.ExtendedSocketOptions;

/** Configures TCP keepalive, which distinguishes a broken link from a process that is paused or in a debugger. */
public final class TcpKeepAlive {
    private static final int PROBES = 4;
    private static final int MAX_SECONDS = 32_767;

    private TcpKeepAlive() {}

    /** Returns the options that end a connection whose other host has not answered for about {@code timeout}. */
    public static Map<SocketOption<Integer>, Integer> options(Duration timeout) {
        int stepSeconds = Math.clamp(Math.ceilDiv(timeout.toSeconds(), PROBES), 1, MAX_SECONDS);
        return Map.of(
                ExtendedSocketOptions.TCP_KEEPIDLE, stepSeconds,
                ExtendedSocketOptions.TCP_KEEPINTERVAL, stepSeconds,
                ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
    }
}
