package io.jshmem.runtime.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.settings.Settings;
import java.net.InetAddress;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkInterfacesTest {
    @ParameterizedTest
    @ValueSource(strings = {"lo", "127.0.0.1", "127.0.0.0/8", "127.0.0.0/31"})
    void picksByNameAddressOrSubnet(String iface) {
        assertThat(NetworkInterfaces.addresses(Settings.load(Map.of("iface", iface))))
                .containsExactly(InetAddress.ofLiteral("127.0.0.1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"nosuch0", "127.0.0.2/31", "127.0.0.0/x"})
    void listsWhatThereIsWhenNothingMatches(String iface) {
        assertThatThrownBy(() -> NetworkInterfaces.addresses(Settings.load(Map.of("iface", iface))))
                .hasMessageContainingAll("iface=" + iface, "lo 127.0.0.1");
    }
}
