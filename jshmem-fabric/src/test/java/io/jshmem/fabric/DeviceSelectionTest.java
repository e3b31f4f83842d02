package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A made-up host with two sockets: a fast card on each, a slow card, and a fast one without a link. */
class DeviceSelectionTest {
    private static final String VERBS = "verbs;ofi_rxm";
    private static final BigInteger ALL_CPUS = BigInteger.valueOf(0xff);

    private final List<FabricDevice> devices = new ArrayList<>();

    @TempDir
    Path classes;

    @BeforeEach
    void makeHost() throws IOException {
        add("tcp;ofi_rxm", "eth0", "192.0.2.1", 0);
        add("tcp;ofi_rxm", "lo", "127.0.0.1", 0);
        add("tcp", "eth0", "fe80::1", 0);
        add("tcp", "eth0", "192.0.2.1", 0);
        add("tcp", "lo", "127.0.0.1", 0);
        add("verbs;ofi_rxd", "fast0", "", 200);
        add(VERBS, "slow", "", 25);
        add(VERBS, "fast0", "", 200);
        add(VERBS, "fast1", "", 200);
        devices.add(new FabricDevice(devices.size(), VERBS, "dead", "dead", "ib", null, 400, true, true));
        add("shm", "shm", "", 0);
        write("infiniband/fast0/device/local_cpus", "00000000,0000000f");
        write("infiniband/fast1/device/local_cpus", "00000000,000000f0");
        write("infiniband/fast1/device/net/ib1/operstate", "up");
    }

    private void add(String provider, String name, String address, long speed) {
        devices.add(new FabricDevice(
                devices.size(),
                provider,
                name,
                name,
                name.equals("slow") ? "ethernet" : "ib",
                address.isEmpty() ? null : InetAddress.ofLiteral(address),
                speed,
                false,
                provider.startsWith("verbs")));
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(classes.resolve(file).getParent());
        Files.writeString(classes.resolve(file), text + "\n");
    }

    private DeviceSelection select(String provider, String iface) {
        return new DeviceSelection(
                devices,
                Settings.load(Map.of("fabric.provider", provider, "iface", iface)),
                new CardFiles(classes),
                InetAddress.ofLiteral("192.0.2.1"));
    }

    @Test
    void cardsComeBeforeSocketsAndOtherProvidersMustBeNamed() {
        assertThat(select("", "").providers()).containsExactly(VERBS, "tcp", "tcp;ofi_rxm");
        assertThat(select("SHM", "eth0").providers()).containsExactly("shm");
        assertThat(select("tcp;ofi_rxm", "").providers()).containsExactly("tcp;ofi_rxm");
        assertThat(select("verbs", "").providers()).first().isEqualTo(VERBS);
    }

    @ParameterizedTest
    @CsvSource({
        "0x01, fast0 fast0 fast0",
        "0x30, fast1 fast1 fast1",
        "0xff, fast0 fast1 fast0",
        "0x100, fast0 fast1 fast0"
    })
    void aPeTakesAFastCardNearItsCpusAndOthersTakeTurns(int cpus, String names) {
        assertThat(IntStream.range(0, 3)
                        .mapToObj(turn -> select("", "")
                                .pick(VERBS, _ -> true, BigInteger.valueOf(cpus), turn)
                                .name()))
                .containsExactly(names.split(" "));
    }

    @Test
    void theJobsNetworkCountsForMoreThanSpeed() {
        assertThat(select("", "").networks(VERBS)).containsExactly("ib", "ethernet");
        assertThat(select("", "").pick(VERBS, "ethernet"::equals, ALL_CPUS, 0).name())
                .isEqualTo("slow");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp | ''          | eth0 192.0.2.1
            ''  | slow        | slow
            ''  | none,ib1    | fast1
            ''  | 127.0.0.0/8 | lo 127.0.0.1
            ''  | dead        | dead
            """)
    void ifaceNamesACardOrItsInterface(String provider, String iface, String device) {
        DeviceSelection selection = select(provider, iface);
        assertThat(selection.pick(selection.providers().getFirst(), _ -> false, ALL_CPUS, 1))
                .hasToString(device);
    }

    @Test
    void aWrongNameGetsTheRightOnes() {
        assertThatThrownBy(() -> select("cxi", "")).hasMessageContainingAll("no provider 'cxi'", "tcp, verbs, shm");
        assertThatThrownBy(() -> select("verbs", "mlx5_7"))
                .hasMessageContainingAll("iface=mlx5_7", "fast0, slow, fast1");
    }

    @Test
    void anOmniPathCardGetsAMonitorItsNumberAndTheJobsOwnId() throws IOException {
        Settings settings = Settings.load(Map.of("iface", "none, opa1, hfi1_0"));
        CardFiles cards = new CardFiles(classes);
        Map<String, String> without = LibraryVariables.of(settings, cards, new byte[] {1});
        write("infiniband/hfi1_0/device/net/opa0/operstate", "up");
        write("infiniband/hfi1_1/device/net/opa1/operstate", "up");
        Map<String, String> with = LibraryVariables.of(settings, cards, new byte[] {2});

        assertThat(without).containsEntry("FI_MR_CACHE_MONITOR", "disabled").doesNotContainKey("FI_OPX_HFI_SELECT");
        assertThat(with).containsEntry("FI_MR_CACHE_MONITOR", "userfaultfd").containsEntry("FI_OPX_HFI_SELECT", "1");
        assertThat(with.get("FI_OPX_UUID")).matches("[0-9a-f]{32}").isNotEqualTo(without.get("FI_OPX_UUID"));
    }

    @Test
    void aCardIsDownWhenNoPortIsActive() throws IOException {
        write("infiniband/fast0/ports/1/state", "1: DOWN");
        assertThat(new CardFiles(classes).isDown("fast0")).isTrue();
        write("infiniband/fast0/ports/2/state", "4: ACTIVE");
        assertThat(new CardFiles(classes).isDown("fast0")).isFalse();
    }
}
