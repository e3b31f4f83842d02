package io.jshmem.runtime.network.udp;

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

class AeronBufferSizesTest {
    @ParameterizedTest
    @CsvSource({
        "1472, 4194304, 1472, 524288",
        "8972, 4194304, 8960, 524288",
        "65508, 4194304, 65504, 524288",
        "65508, 212992, 26624, 106496"
    })
    void followTheLinkAndTheSocketBuffer(int linkPayload, int buffer, int mtu, int window) {
        AeronBufferSizes sizes = choose(Map.of(), linkPayload, buffer);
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

    /** The default term is short beside TCP and among many peers, which must not refuse sizes that the user chose. */
    @ParameterizedTest
    @CsvSource({"udp.mtu, 65504, 524288", "udp.window, 512k, 1048576", "udp.mtu, 1408, 131072"})
    void aTermIsAsLongAsTheChosenSizesNeed(String name, String value, int term) {
        Settings settings = Settings.load(Map.of(name, value));
        assertThat(AeronBufferSizes.term(settings, 1000, true)).isEqualTo(term);
        assertThat(AeronBufferSizes.term(settings, 16, false)).isEqualTo(term);
        assertThat(AeronBufferSizes.choose(settings, term, 1472, 1 << 22, 1 << 22)
                        .term())
                .isEqualTo(term);
    }

    @Test
    void udpAloneKeepsToItsBudgetOrSaysWhatItWouldTake() {
        Settings udp = Settings.load(Map.of("transport", "udp"));
        for (int peers = 1; peers <= 32; peers++) {
            assertThat((long) peers * AeronBufferSizes.TERMS_PER_PEER * AeronBufferSizes.term(udp, peers, false))
                    .isBetween(AeronBufferSizes.TERMS_BUDGET / 2L, (long) AeronBufferSizes.TERMS_BUDGET);
        }
        assertThatThrownBy(() -> AeronBufferSizes.term(udp, 95, false))
                .hasMessageContainingAll("transport=udp", "33 PEs", "95 peers", "35 MiB", "auto", "udp.term=64k");
        assertThat(AeronBufferSizes.term(Settings.load(Map.of("udp.term", "64k")), 95, false))
                .isEqualTo(64 << 10);
    }

    private static AeronBufferSizes choose(Map<String, String> given, int linkPayload, int buffer) {
        Settings settings = Settings.load(given);
        return AeronBufferSizes.choose(
                settings, AeronBufferSizes.term(settings, 1, false), linkPayload, buffer, buffer);
    }
}
