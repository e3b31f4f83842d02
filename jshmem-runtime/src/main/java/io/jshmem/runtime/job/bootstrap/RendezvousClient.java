package io.jshmem.runtime.job.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jdk.jfr.FlightRecorder;

/** Joins a job that another launcher started, by connecting to the address where PE 0 listens. */
final class RendezvousClient {
    private static final int MIN_SECRET_CHARS = 16;
    private static final int MAX_SECRET_BYTES = 4096;
    private static final Duration RETRY_DELAY = Duration.ofMillis(50);

    private final ExternalLauncherRank rank;
    private final Settings settings;
    private final String host;
    private final int port;
    private final JobSecret secret;
    private final Duration timeout;

    RendezvousClient(ExternalLauncherRank rank, Settings settings) {
        if (!settings.isSet(Setting.RENDEZVOUS)) {
            throw new ShmemException("another launcher started this JVM (" + rank.source()
                    + "), so the PEs need a rendezvous address: set JSHMEM_RENDEZVOUS to PE 0's host:port and JSHMEM_SECRET_FILE"
                    + " to a file that contains random text. To run alone, set JSHMEM_PE=0 and JSHMEM_NPES=1");
        }
        String endpoint = settings.text(Setting.RENDEZVOUS);
        this.rank = rank;
        this.settings = settings;
        this.host = endpoint.substring(0, endpoint.lastIndexOf(':'));
        this.port = Integer.parseInt(endpoint.substring(host.length() + 1));
        this.secret = readSecret(settings);
        this.timeout = settings.duration(Setting.CONTROL_TIMEOUT);
        if (port < 1 || port > 65_535) {
            throw new ShmemException(settings.describe(Setting.RENDEZVOUS) + " needs a port from 1 to 65535");
        }
    }

    private static JobSecret readSecret(Settings settings) {
        String text = settings.text(Setting.SECRET);
        if (!text.isEmpty() && FlightRecorder.isInitialized() && !settings.isFromCode(Setting.SECRET)) {
            throw new ShmemException("Flight Recorder copies " + settings.describe(Setting.SECRET) + " into its files;"
                    + " unset it, and put a new secret in the file that JSHMEM_SECRET_FILE names");
        }
        if (text.isEmpty() && settings.isSet(Setting.SECRET_FILE)) {
            try (InputStream file = Files.newInputStream(Path.of(settings.text(Setting.SECRET_FILE)))) {
                text = new String(file.readNBytes(MAX_SECRET_BYTES), UTF_8).strip();
            } catch (IOException e) {
                throw new ShmemException("cannot read " + settings.describe(Setting.SECRET_FILE) + ": " + e, e);
            }
        }
        if (text.length() < MIN_SECRET_CHARS) {
            throw new ShmemException("the job's secret has " + text.length() + " characters, but needs "
                    + MIN_SECRET_CHARS + "; give every PE the same one in JSHMEM_SECRET or JSHMEM_SECRET_FILE");
        }
        return new JobSecret(text);
    }

    Bootstrap join(Bootstrap.Listener listener) {
        Optional<RendezvousServer> server = rank.pe() == 0
                ? Optional.of(new RendezvousServer(host, port, rank.nPes(), secret, timeout))
                : Optional.empty();
        Runnable closeServer = () -> server.ifPresent(RendezvousServer::close);
        CoordinatorBootstrap bootstrap = null;
        try {
            ControlClient client = CoordinatorBootstrap.connect(() -> connectWithRetry(server.map(own -> own.address)));
            Runnable awaitBroadcast = () -> server.ifPresent(RendezvousServer::awaitBroadcast);
            bootstrap = new CoordinatorBootstrap(
                    client, rank.pe(), rank.nPes(), "PE 0 at " + host, rank.launched(), listener, awaitBroadcast);
            // PE 0 adds a random value, so that jobs with the same secret still have different file names and keys.
            String mine = rank.pe() == 0
                    ? JobSecret.newJobId()
                    : client.serverAddress().getHostAddress();
            List<String> all = bootstrap.exchange(mine.getBytes(UTF_8)).stream()
                    .map(value -> new String(value, UTF_8))
                    .toList();
            server.ifPresent(RendezvousServer::allJoined);
            InetAddress address = reachable(client.localAddress(), all.subList(1, all.size()));
            String jobId = all.getFirst();
            bootstrap.joined(HostName.local(), address, jobId, new JobSecret(secret.text() + jobId), closeServer);
            return bootstrap;
        } catch (RuntimeException e) {
            if (bootstrap != null) {
                bootstrap.close();
            }
            closeServer.run();
            throw e;
        }
    }

    /**
     * A PE on PE 0's host may have connected over loopback. Other hosts then reach it at the address where they reached
     * PE 0.
     */
    private static InetAddress reachable(InetAddress own, List<String> addressesOfPe0) {
        if (!own.isLoopbackAddress()) {
            return own;
        }
        return addressesOfPe0.stream()
                .map(InetAddress::ofLiteral)
                .filter(address -> !address.isLoopbackAddress())
                .findFirst()
                .orElse(own);
    }

    /** Retries until the timeout, because PE 0 may start last, and a container's name may resolve only once it runs. */
    private ControlClient connectWithRetry(Optional<InetSocketAddress> ownServer) throws InterruptedException {
        long startNs = System.nanoTime();
        while (true) {
            InetSocketAddress address = ownServer.orElseGet(() -> new InetSocketAddress(host, port));
            try {
                ControlClient client = ControlClient.connectForwarded(address, secret, rank.pe(), timeout);
                client.keepAlive(timeout);
                return client;
            } catch (IOException e) {
                if (e instanceof ProtocolException
                        || Duration.ofNanos(System.nanoTime() - startNs).compareTo(timeout) > 0) {
                    throw new ShmemException(
                            "PE " + rank.pe() + " cannot join PE 0 at " + address + ": " + e
                                    + ". Check " + settings.describe(Setting.RENDEZVOUS)
                                    + ", the secret and the firewall, or raise "
                                    + settings.describe(Setting.CONTROL_TIMEOUT),
                            e);
                }
                Thread.sleep(RETRY_DELAY);
            }
        }
    }
}
