package io.jshmem.runtime.network.udp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathMtuDiscoveryTest {
    @ParameterizedTest
    @CsvSource({
        "8960, 8972, 0, 8960",
        "8960, 1472, 0, 1472",
        "8960, 1400, 0, 1376",
        "1472, 600, 0, 512",
        "8960, 8972, 0.1, 8960"
    })
    void findsTheLargestUsualSizeThatGetsThrough(int largest, int path, double loss, int expected) {
        Random random = new Random(1);
        for (int attempt = 0; attempt < 200; attempt++) {
            PathMtuDiscovery search = new PathMtuDiscovery(largest);
            int found = 0;
            for (long nowNs = 0; found == 0 && nowNs < 1_000_000_000; nowNs += 1_000_000) {
                List<Integer> asked = new ArrayList<>();
                search.ask(nowNs, asked::add);
                for (int size : asked) {
                    found = found == 0 && size <= path && random.nextDouble() >= loss ? search.onAnswer(size) : found;
                }
            }
            assertThat(found).isEqualTo(expected);
        }
    }
}
