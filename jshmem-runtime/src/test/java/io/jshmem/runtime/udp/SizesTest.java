package io.jshmem.runtime.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "1472, 4194304, 1472, 524288",
        "8972, 4194304, 8960, 524288",
        "65508, 4194304, 65504, 524288",
        "65508, 212992, 26624, 106496"
    })
    void followTheLinkAndTheSocketBuffer(int linkPayload, int buffer, int mtu, int window) {
        Sizes sizes = choose(Map.of(), linkPayload, buffer);
        assertThat(sizes.mtu()).isEqualTo(mtu);
        assertThat(sizes.window()).isEqualTo(window);
    }

    @Test
    void aSettingMayExceedTheLink() {
        assertThat(choose(Map.of("udp.mtu", "32k"), 1472, 1 << 22).mtu()).isEqualTo(32768);
    }

    @ParameterizedTest
    @CsvSource({"udp.mtu, 64k", "udp.mtu, 100", "udp.window, 1m", "udp.term, 100k", "udp.term, 4k"})
    void impossibleSizesAreRefusedByName(String name, String value) {
        assertThatThrownBy(() -> choose(Map.of(name, value), 1472, 212992)).hasMessageContaining(name + "=" + value);
    }

    @Test
    void aPortRangeIsKeptTo() throws IOException {
        try (DatagramSocket taken = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            int port = Math.min(taken.getLocalPort(), 65000);
            ShmemConfig udp = ShmemConfig.defaults().withTransport("udp");
            ShmemConfig full = udp.with("udp.ports", taken.getLocalPort() + "-" + taken.getLocalPort());
            assertThatThrownBy(() -> Shmem.runThreads(2, full, Shmem::barrierAll))
                    .hasMessageContainingAll("no free UDP port", "udp.ports");
            Shmem.runThreads(2, udp.with("udp.ports", port + "-" + (port + 20)), Shmem::barrierAll);
        }
    }

    /** Beside TCP the default term is short, which must not refuse sizes that work without it. */
    @ParameterizedTest
    @CsvSource({"udp.mtu, 65504", "udp.window, 512k"})
    void sizesThatSuitUdpAloneAreTakenBesideTcp(String name, String value) {
        assertThat(Sizes.term(Settings.load(Map.of(name, value)), true))
                .isEqualTo(Sizes.term(Settings.load(Map.of()), false))
                .isGreaterThan(Sizes.term(Settings.load(Map.of()), true));
    }

    private static Sizes choose(Map<String, String> given, int linkPayload, int buffer) {
        Settings settings = Settings.load(given);
        return Sizes.choose(settings, Sizes.term(settings, false), linkPayload, buffer, buffer);
    }
}
