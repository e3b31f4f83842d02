package io.jshmem.fabric;

import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.NetworkEndpoint;
import io.jshmem.runtime.network.stream.NetworkWarning;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Shows that a thread really sleeps on a provider, and that a connection, a small message and a large one each wake it. It sleeps
 * for an hour at a time, so a missing wake-up is a hang. This is a program, so that it also runs in the emulated guest.
 */
public final class SleeperCheck implements StreamTransport.Listener, Bootstrap.Listener {
    private static final Duration QUIET = Duration.ofMillis(100);
    private static final List<Integer> SIZES = List.of(1, 1, 50_000, 1);

    private final AtomicLong received = new AtomicLong();
    private final AtomicInteger sleeps = new AtomicInteger();

    public static void main(String[] args) throws Exception {
        System.out.println(run(args[0]));
    }

    static String run(String provider) throws Exception {
        SleeperCheck check = new SleeperCheck();
        Settings settings = Settings.load(Map.of("fabric.provider", provider));
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        FutureTask<NetworkEndpoint> opening = start(() -> new LibfabricService()
                .open(settings, meeting.join(1, check), InetAddress.getLoopbackAddress(), _ -> {}));
        try (NetworkEndpoint sender = new LibfabricService()
                        .open(settings, meeting.join(0, check), InetAddress.getLoopbackAddress(), _ -> {});
                NetworkEndpoint sleeper = opening.get()) {
            List<EndpointAddress> addresses = List.of(sender.address(), sleeper.address());
            FutureTask<Long> sleeping = start(() -> check.sleepAndRead(sleeper, check.startOn(sleeper, addresses)));
            check.send(check.startOn(sender, addresses));
            return "a sleeper on " + sleeper.details().get("provider").split(";")[0] + " got " + sleeping.get()
                    + " bytes";
        }
    }

    private static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private StreamTransport startOn(NetworkEndpoint endpoint, List<EndpointAddress> addresses) throws IOException {
        StreamTransport transport = endpoint.choose(addresses, _ -> {});
        transport.start(addresses, this);
        return transport;
    }

    private long sleepAndRead(NetworkEndpoint endpoint, StreamTransport transport) throws IOException {
        ByteBuffer bytes =
                ByteBuffer.allocateDirect(SIZES.stream().mapToInt(size -> size).sum());
        while (bytes.hasRemaining()) {
            if (!transport.poll(System.nanoTime(), false)) {
                sleeps.incrementAndGet();
                endpoint.waitSet()
                        .await(
                                transport.prepareForSleep()
                                        ? 1
                                        : Duration.ofHours(1).toMillis());
            }
            transport.stream(0).read(bytes);
            received.set(bytes.position());
        }
        return received.get();
    }

    private void send(StreamTransport transport) throws InterruptedException {
        long sent = 0;
        for (int size : SIZES) {
            for (int before = -1; before != sleeps.get(); Thread.sleep(QUIET)) {
                before = sleeps.get();
            }
            ByteBuffer bytes = ByteBuffer.allocateDirect(size);
            sent += size;
            while (received.get() < sent) {
                transport.stream(1).write(bytes, ByteBuffer.allocate(0), 0);
                transport.poll(System.nanoTime(), true);
                Thread.yield();
            }
        }
    }

    @Override
    public void onReadable(int pe) {}

    @Override
    public void onWarning(NetworkWarning warning, int pe) {}

    @Override
    public void requestHousekeeping() {}

    @Override
    public void onAbort(String reason) {}

    @Override
    public void onGlobalExit(int pe, int status) {}
}
