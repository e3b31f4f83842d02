package io.jshmem.bench.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeLaunchTest {
    private static final HostLayout ONE_HOST =
            new HostLayout(List.of("a"), List.of(List.of(0, 1, 2)), "", HostLayout.Network.LOOPBACK, true);

    private static HostLayout twoHosts(boolean hasRdmaDevice) {
        return new HostLayout(
                List.of("b", "me@a"),
                List.of(List.of(0, 2), List.of(1)),
                "ssh -p 2222",
                new HostLayout.Network("10.1.0.0/16", "eth1"),
                hasRdmaDevice);
    }

    @Test
    void oneHostKeepsToSharedMemoryAndLoopbackAsShippedAndTuned() {
        List<NativeLaunch> launches = NativeLaunch.openMpi(ONE_HOST, "shm", Map.of(), List.of());

        assertThat(launches).allSatisfy(launch -> {
            assertThat(launch.label() + " " + launch.transport()).isEqualTo("native shm");
            assertThat(launch.arguments()).startsWith("-np", "3").doesNotContain("-H");
            assertThat(launch.environment()).containsEntry("UCX_TLS", "sm,self").containsEntry("UCX_NET_DEVICES", "lo");
        });
        assertThat(launches)
                .map(launch -> launch.environment().get("OMPI_MCA_scoll"))
                .containsExactly(null, "basic");
    }

    @ParameterizedTest
    @ValueSource(strings = {"udp", "tcp", "net"})
    void everyNetworkBecomesTcpForCollectivesToo(String transport) {
        NativeLaunch launch =
                NativeLaunch.openMpi(ONE_HOST, transport, Map.of(), List.of()).getFirst();

        assertThat(launch.transport()).isEqualTo("tcp");
        assertThat(launch.environment()).containsEntry("UCX_TLS", "tcp,self").containsEntry("OMPI_MCA_btl", "self,tcp");
    }

    @Test
    void severalHostsKeepTheirOrderAndCountsAndGetOurAgentAndInterface() {
        NativeLaunch launch = NativeLaunch.openMpi(twoHosts(false), "mixed", Map.of(), List.of())
                .getLast();

        assertThat(launch.arguments())
                .containsSequence("-np", "3")
                .containsSequence("-H", "b:2,me@a:1")
                .containsSequence("--mca", "plm_rsh_agent", "ssh -p 2222")
                .containsSequence("-x", "UCX_TCP_TX_SEG_SIZE");
        assertThat(launch.environment())
                .containsEntry("UCX_TLS", "tcp,sm,self")
                .containsEntry("UCX_NET_DEVICES", "eth1");
    }

    @Test
    void withAFabricTheLibraryAlsoRunsOnItsOwnPath() {
        List<NativeLaunch> launches = NativeLaunch.openMpi(twoHosts(true), "mixed", Map.of(), List.of());

        assertThat(launches.stream().map(NativeLaunch::label).distinct())
                .containsExactly("native on TCP", "native on its own path");
        assertThat(launches.getLast().environment()).doesNotContainKeys("UCX_TLS", "UCX_NET_DEVICES", "OMPI_MCA_pml");
    }

    @Test
    void besideLibfabricOnRdmaCardsItIsNotHeldToTcp() {
        assertThat(NativeLaunch.openMpi(twoHosts(true), "fabric", Map.of(), List.of()))
                .isNotEmpty()
                .allSatisfy(launch -> assertThat(launch.environment()).doesNotContainKey("UCX_TLS"));
    }

    @Test
    void theUsersOwnChoicesWinAndAreNotPassedOffAsOurs() {
        Map<String, String> own = Map.of("UCX_TLS", "rc", "OMPI_MCA_scoll", "mpi");

        assertThat(NativeLaunch.openMpi(twoHosts(true), "udp", own, List.of("--bind-to", "core")))
                .allSatisfy(launch -> {
                    assertThat(launch.environment()).containsAllEntriesOf(own);
                    assertThat(launch.transport()).isEqualTo("UCX_TLS=rc");
                    assertThat(launch.arguments()).doesNotContain("--bind-to");
                });
    }

    @Test
    void theInterfaceIsFoundByNameSubnetOrRoute() {
        assertThat(Stream.of(
                        HostLayout.network("ib0", ""),
                        HostLayout.network("127.0.0.0/16", ""),
                        HostLayout.network("", "me@127.0.0.1")))
                .map(HostLayout.Network::subnet)
                .containsExactly("ib0", "127.0.0.0/16", "127.0.0.0/8");
    }
}
