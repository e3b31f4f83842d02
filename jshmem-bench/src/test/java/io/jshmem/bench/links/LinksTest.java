package io.jshmem.bench.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.SlowLinkAnalysis;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinksTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 6, 128})
    void everyTwoHostsMeetOnceInRoundsOfDisjointPairs(int hosts) {
        Set<List<Integer>> met = new HashSet<>();
        for (int round = 0; round < RoundRobin.count(hosts); round++) {
            for (int host = 0; host < hosts; host++) {
                int other = RoundRobin.opponent(host, round, hosts);
                assertThat(RoundRobin.opponent(other, round, hosts)).isEqualTo(host);
                assertThat(other == host || met.add(List.of(host, other))).isTrue();
            }
        }
        assertThat(met).hasSize(hosts * (hosts - 1));
        assertThat(RoundRobin.count(128)).isEqualTo(127);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 128})
    void aSlowHostIsNamedAloneAndAHealthyClusterGetsNoLine(int hosts) {
        assertThat(findings(hosts, (from, to) -> 1, (from, to) -> 1)).isEmpty();
        for (IntBinaryOperator slowness : List.<IntBinaryOperator>of(
                (from, to) -> to == 1 ? 8 : 1,
                (from, to) -> from == 1 ? 8 : 1,
                (from, to) -> from == 1 || to == 1 ? 8 : 1)) {
            assertThat(findings(hosts, slowness, (from, to) -> 1)).containsExactly("slow host h1");
            assertThat(findings(hosts, (from, to) -> 1, slowness)).containsExactly("slow host h1");
        }
    }

    @Test
    void slowLinksAreToldFromSlowHosts() {
        assertThat(findings(6, (from, to) -> to == 1 || to == 4 || (from == 2 && to == 0) ? 8 : 1, (from, to) -> 1))
                .containsExactly("slow host h1", "slow host h4", "slow link h0 - h2");
        assertThat(findings(4, (from, to) -> Math.max(from, to) >= 2 ? 8 : 1, (from, to) -> 1))
                .containsExactly("slow host h2", "slow host h3");
        assertThat(findings(2, (from, to) -> to == 1 ? 8 : 1, (from, to) -> 1)).containsExactly("slow link h0 - h1");
    }

    /** Returns the start of each line, for links that are so many times behind, with noise of up to a half. */
    private static List<String> findings(int hosts, IntBinaryOperator narrower, IntBinaryOperator later) {
        Random random = new Random(hosts);
        return new SlowLinkAnalysis(new LinkMap(
                        IntStream.range(0, hosts).mapToObj(host -> "h" + host).toList(),
                        table(hosts, (from, to) -> later.applyAsInt(from, to) * random.nextInt(40_000, 60_000)),
                        table(hosts, (from, to) -> random.nextInt(800, 1200) / narrower.applyAsInt(from, to))))
                .findings().stream().map(line -> line.split(":")[0]).toList();
    }

    private static List<List<Double>> table(int hosts, IntBinaryOperator figure) {
        return IntStream.range(0, hosts)
                .mapToObj(from -> IntStream.range(0, hosts)
                        .mapToObj(to -> from == to ? 0.0 : figure.applyAsInt(from, to))
                        .toList())
                .toList();
    }
}
