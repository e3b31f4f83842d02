package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.SocketOwner;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * One PE's debugger port. Whoever attaches can run code as the job's owner, and a JVM's own debugger port is open to
 * every user of the host. So the JVM does not listen. It connects to this proxy, which forwards to the first debugger
 * of the same user.
 */
final class DebuggerProxy implements AutoCloseable {
    private static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes(US_ASCII);
    private static final int HANDSHAKE_TIMEOUT_MS = 10_000;

    private final ServerSocket forDebugger;
    private final ServerSocket forJvm;
    private final BiConsumer<OutputSink.Stream, String> user;

    /** Listens on a loopback port. The port and any refused connection are reported to {@code user}. */
    DebuggerProxy(int port, BiConsumer<OutputSink.Stream, String> user) throws IOException {
        if (!SocketOwner.isSupported()) {
            throw new IOException(
                    "--debug-port needs Linux's /proc to keep other users out; give -J-agentlib:jdwp=... instead");
        }
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        try {
            this.forDebugger = new ServerSocket(port, 0, loopback);
        } catch (BindException e) {
            throw new IOException("the debugger port " + port + " is taken; choose another --debug-port", e);
        }
        this.forJvm = new ServerSocket(0, 0, loopback);
        this.user = user;
        DaemonThreads.start("jshmem-debugger-" + port, this::serve);
    }

    String jvmOption() {
        return "-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=127.0.0.1:" + forJvm.getLocalPort();
    }

    private void serve() {
        try (Socket jvm = acceptOwn(forJvm)) {
            // IDEs look for this exact message of the JVM.
            user.accept(
                    OutputSink.Stream.OUT,
                    "Listening for transport dt_socket at address: " + forDebugger.getLocalPort());
            try (Socket debugger = acceptDebugger()) {
                close();
                jvm.getOutputStream().write(HANDSHAKE);
                DaemonThreads.start(Thread.currentThread().getName(), () -> copy(jvm, debugger));
                copy(debugger, jvm);
            }
        } catch (IOException closed) {
            // The job has ended before a debugger came.
        }
    }

    /** A client that only probes the port must not use up the PE's single debugging session. */
    private Socket acceptDebugger() throws IOException {
        while (true) {
            Socket client = acceptOwn(forDebugger);
            try {
                client.setSoTimeout(HANDSHAKE_TIMEOUT_MS);
                if (Arrays.equals(client.getInputStream().readNBytes(HANDSHAKE.length), HANDSHAKE)) {
                    client.setSoTimeout(0);
                    return client;
                }
            } catch (IOException noDebugger) {
                // The next client may be a debugger.
            }
            client.close();
        }
    }

    private Socket acceptOwn(ServerSocket listener) throws IOException {
        for (boolean reported = false; ; reported = true) {
            Socket client = listener.accept();
            if (SocketOwner.isThisUser(client)) {
                client.setTcpNoDelay(true);
                return client;
            }
            client.close();
            if (!reported) {
                user.accept(
                        OutputSink.Stream.ERR,
                        "jshmem: refused a connection to debugger port " + listener.getLocalPort()
                                + " that is not held by the job's user");
            }
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException detached) {
            // Either end may disconnect at any time, which the other sees as the end of its stream.
        }
    }

    /** Stops listening. A session continues until the debugger or the JVM disconnects. */
    @Override
    public void close() {
        try (forDebugger;
                forJvm) {
            // Both are closed.
        } catch (IOException ignored) {
            // The descriptors are released either way.
        }
    }
}
