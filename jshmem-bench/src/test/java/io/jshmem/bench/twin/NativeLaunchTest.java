package io.jshmem.bench.twin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NativeLaunchTest {
    @Test
    void oneHostKeepsToSharedMemoryAndLoopback() {
        NativeLaunch launch = NativeLaunch.openMpi(Map.of("a", 3), "shm", Map.of());

        assertThat(launch.transport()).isEqualTo("shm");
        assertThat(launch.arguments()).startsWith("-np", "3").doesNotContain("-H");
        assertThat(launch.environment()).containsEntry("UCX_TLS", "sm,self").containsEntry("UCX_NET_DEVICES", "lo");
    }

    @Test
    void udpBecomesTcpForCollectivesToo() {
        NativeLaunch launch = NativeLaunch.openMpi(Map.of("a", 2), "udp", Map.of());

        assertThat(launch.transport()).isEqualTo("tcp");
        assertThat(launch.environment()).containsEntry("UCX_TLS", "tcp,self").containsEntry("OMPI_MCA_btl", "self,tcp");
    }

    @Test
    void severalHostsKeepTheirOrderAndCountsAndGetTheSettings() {
        Map<String, Integer> hosts = new LinkedHashMap<>();
        hosts.put("b", 2);
        hosts.put("a", 1);

        NativeLaunch launch = NativeLaunch.openMpi(hosts, "mixed", Map.of());

        assertThat(launch.arguments())
                .containsSequence("-np", "3")
                .containsSequence("-H", "b:2,a:1")
                .containsSequence("-x", "UCX_TLS");
        assertThat(launch.environment()).containsEntry("UCX_TLS", "tcp,sm,self").doesNotContainKey("UCX_NET_DEVICES");
    }

    @Test
    void theUsersOwnTransportWinsAndIsNotPassedOffAsOurs() {
        NativeLaunch launch = NativeLaunch.openMpi(Map.of("a", 2), "udp", Map.of("UCX_TLS", "rc"));

        assertThat(launch.environment()).containsEntry("UCX_TLS", "rc");
        assertThat(launch.transport()).isEqualTo("UCX_TLS=rc");
    }
}
