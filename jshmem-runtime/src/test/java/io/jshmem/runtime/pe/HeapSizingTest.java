package io.jshmem.runtime.pe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.network.NetworkTransport;
import io.jshmem.runtime.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two hosts, of which the second has a small shared-memory directory. */
class HeapSizingTest {
    private static final PeHostInfo HERE = PeHostInfo.ofThisPe("here", Settings.load(Map.of()));

    private static HeapSizing.Choice choose(int pesEach, long freeMiB, Map<String, String> values) {
        Settings settings = Settings.load(values);
        List<List<PeHostInfo>> hosts = List.of(host("large", pesEach, 8192), host("small", pesEach, freeMiB));
        return HeapSizing.choose(settings, hosts, hosts, NetworkTransport.fileBytes(settings, 2 * pesEach));
    }

    private static List<PeHostInfo> host(String name, int pes, long freeMiB) {
        return Collections.nCopies(
                pes, new PeHostInfo(name, "", freeMiB << 20, 1, HERE.limits(), HERE.cores(), HERE.memory()));
    }

    @ParameterizedTest
    @CsvSource({
        "4, 64, '', false, 8064",
        "2, 64, '', false, 16256",
        "1, 64, '', true, 25600",
        "1, 64, 50m, false, 51200"
    })
    void autoLeavesOutUdpWhereItWouldCrowdTheHeaps(int pesEach, long freeMiB, String heap, boolean udp, long heapKiB) {
        HeapSizing.Choice choice = choose(pesEach, freeMiB, Map.of("heap.size", heap));
        assertThat(choice.roomForUdp()).isEqualTo(udp);
        assertThat(choice.regions().user() >> 10).isEqualTo(heapKiB);
        assertThat(choice.warning()).isEmpty();
    }

    @Test
    void aHeapThatDoesNotFitIsToldASizeThatDoes() {
        assertThatThrownBy(() -> choose(4, 64, Map.of("heap.size", "1g")))
                .hasMessageContainingAll("on small", " to 15m with --heap")
                .hasMessageNotContainingAny("udp.term", "--transport");
        assertThat(choose(4, 64, Map.of("heap.size", "15m")).regions().user()).isEqualTo(15 << 20);
    }

    @Test
    void aTransportThatDoesNotFitIsToldOneThatDoes() {
        assertThatThrownBy(() -> choose(4, 64, Map.of("transport", "net", "heap.size", "1m")))
                .hasMessageContaining("--transport auto or tcp")
                .hasMessageNotContainingAny("udp.term", "--heap");
        assertThat(choose(4, 64, Map.of("transport", "tcp")).warning()).isEmpty();
    }

    @Test
    void aTinyDefaultHeapIsReported() {
        assertThat(choose(4, 64, Map.of("transport", "net", "udp.term", "64k"))
                        .warning()
                        .orElseThrow())
                .contains("has only 256 KiB", "--transport auto or tcp", "--shm-size");
        assertThat(choose(32, 64, Map.of()).warning().orElseThrow()).contains("has only 896 KiB", "--shm-size");
    }
}
