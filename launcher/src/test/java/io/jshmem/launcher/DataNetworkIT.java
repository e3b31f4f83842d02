package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts with a cable between each two of them, and with two cards in the subnet that they share. */
class DataNetworkIT extends SshWorkbench {
    private static final String CABLES = "10.1.0.0/16";

    @Override
    void startServices() throws Exception {
        for (int one = 1; one <= 3; one++) {
            for (int other = one + 1; other <= 3; other++) {
                cluster.wire(host(one), "cable" + other, host(other), "cable" + one);
                String plug = "ip address add 10.1.%d%d.%d/24 dev cable%d && ip link set cable%4$d up";
                cluster.shell(host(one), plug.formatted(one, other, one, other));
                cluster.shell(host(other), plug.formatted(one, other, other, one));
            }
            cluster.wire(host(one), "eth1", TestCluster.SWITCH, "second" + one);
            cluster.shell(TestCluster.SWITCH, "ip link set second" + one + " master wires up");
            cluster.shell(host(one), """
                    set -e
                    echo 1 >/proc/sys/net/ipv4/conf/all/arp_ignore
                    ip address add 10.77.0.1%d/24 dev eth1 metric 9
                    ip link set eth1 up
                    ip route add 10.77.0.0/24 dev eth1 table 7
                    ip rule add from 10.77.0.1%1$d table 7
                    """.formatted(one));
        }
        for (String host : TestCluster.HOSTS) {
            LauncherRun.await(() -> cluster.shell(host, "ip link show type veth | grep -c 'state UP' || true")
                    .equals("4\n"));
        }
        super.startServices();
    }

    private static String host(int number) {
        return TestCluster.HOSTS.get(number - 1);
    }

    @AfterEach
    void restoreHosts() throws Exception {
        for (String host : TestCluster.HOSTS) {
            cluster.shell(host, "mount -o remount,size=2g /dev/shm; ip address flush to 192.168.122.0/24");
        }
    }

    @ParameterizedTest
    @CsvSource({"auto, udp and tcp", "fabric -J-Djshmem.fabric.provider=tcp, fabric and fabric"})
    void hostsThatReachTheLauncherByCablesUseTheNetworkThatTheyShare(String transport, String route) throws Exception {
        // This subnet comes before the shared one, and connects nothing.
        for (int one = 1; one <= 3 && transport.equals("auto"); one++) {
            cluster.shell(host(one), "ip address add 192.168.122." + one + "/24 dev docker0");
        }
        LauncherRun run =
                scenario(ssh + " -H alpha,beta,gamma --control-iface " + CABLES + " --transport " + transport, "route");
        assertThat(run.exits(0).lines()).hasSize(3).containsOnly("right by " + route);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void hostsThatShareNoNetworkAreToldAtOnce() throws Exception {
        environment.put("JSHMEM_UDP_TIMEOUT", "3600");
        assertThat(scenario(ssh + " -H alpha,beta,gamma --iface " + CABLES, "route")
                        .exits(1)
                        .err())
                .contains("the hosts share no network", "no route to")
                .doesNotContain("firewall");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "udp"})
    void dataLeavesByTheCardThatIsNamed(String transport) throws Exception {
        long first = sentBy("eth0");
        long second = sentBy("eth1");
        scenario(ssh + " -H alpha,beta --iface eth1 --transport " + transport, "route")
                .exits(0);
        assertThat(sentBy("eth0") - first).isLessThan(1 << 19);
        assertThat(sentBy("eth1") - second).isGreaterThan(4 << 20);
    }

    private long sentBy(String card) throws Exception {
        long bytes = 0;
        for (String host : List.of("alpha", "beta")) {
            bytes += Long.parseLong(cluster.shell(host, "grep " + card + ": /proc/net/dev")
                    .strip()
                    .split("[:\\s]+")[9]);
        }
        return bytes;
    }

    @Test
    void oneHostWithoutRoomForUdpPutsTheJobOnTcp() throws Exception {
        cluster.shell("beta", "mount -o remount,size=12m /dev/shm");
        LauncherRun run = scenario(ssh + " -H alpha,beta", "route").exits(0);
        assertThat(run.lines()).containsExactly("right by tcp and tcp", "right by tcp and tcp");
        assertThat(run.err()).isEmpty();
    }
}
