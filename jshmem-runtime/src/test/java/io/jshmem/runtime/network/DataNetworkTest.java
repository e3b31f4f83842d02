package io.jshmem.runtime.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.host.HostAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DataNetworkTest {
    /** Takes each PE's host and addresses, with spaces between. */
    private static List<String> shared(String... pes) {
        return DataNetwork.sharedSubnets(
                        Stream.of(pes)
                                .map(pe -> Stream.of(pe.split(" "))
                                        .skip(1)
                                        .map(HostAddress::parse)
                                        .toList())
                                .toList(),
                        Stream.of(pes).map(pe -> pe.split(" ")[0]).toList())
                .stream()
                .map(Object::toString)
                .toList();
    }

    @Test
    void aCableBetweenTwoOfThreeHostsIsNotShared() {
        assertThat(shared(
                        "a 10.1.12.1/24 10.1.13.1/24 10.7.0.1/24",
                        "a 10.1.12.1/24 10.1.13.1/24 10.7.0.1/24",
                        "b 10.1.12.2/24 10.1.23.2/24 10.7.0.2/24",
                        "c 10.1.13.3/24 10.1.23.3/24 10.7.0.3/24"))
                .containsExactly("[10.7.0.1/24, 10.7.0.1/24, 10.7.0.2/24, 10.7.0.3/24]");
    }

    @Test
    void aBridgeWithTheSameAddressOnEachHostIsNotShared() {
        assertThat(shared("a 10.1.0.1/24 172.17.0.1/16", "b 10.2.0.1/24 172.17.0.1/16"))
                .isEmpty();
    }

    @Test
    void subnetsComeInTheOrderOfPe0() {
        assertThat(shared("a 10.9.0.1/16 fd00::1/64", "b fd00::2/64 10.9.1.2/16"))
                .containsExactly("[10.9.0.1/16, 10.9.1.2/16]", "[fd00:0:0:0:0:0:0:1/64, fd00:0:0:0:0:0:0:2/64]");
    }
}
