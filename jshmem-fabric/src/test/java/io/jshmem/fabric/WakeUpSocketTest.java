package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WakeUpSocketTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Duration NAPS_ARE_OVER = Duration.ofMillis(5);

    @Test
    void aSenderWakesASleeperUnlessItHasJustHeardFromIt() throws IOException, InterruptedException {
        Settings settings = Settings.load(Map.of());
        try (WakeUpSocket sender = new WakeUpSocket(settings, LOOPBACK, 0);
                WakeUpSocket sleeper = new WakeUpSocket(settings, LOOPBACK, 1)) {
            List<EndpointAddress> addresses = Stream.of(sender, sleeper)
                    .map(socket -> new EndpointAddress(LOOPBACK, socket.port(), 0, 0, 0, 0, "00", "host"))
                    .toList();
            sender.start(addresses);
            Thread.sleep(NAPS_ARE_OVER);
            long nowNs = System.nanoTime();

            sender.onHeard(1, nowNs);
            sender.onSend(1, nowNs + 900_000);
            assertThat(sleeper.await(50)).isFalse();

            sender.onSend(1, nowNs + 1_100_000);
            assertThat(sleeper.await(Duration.ofHours(1).toMillis())).isTrue();
        }
    }
}
