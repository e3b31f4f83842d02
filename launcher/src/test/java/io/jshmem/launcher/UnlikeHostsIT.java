package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hosts that differ from the launcher's in their networks and in their names for folders. */
class UnlikeHostsIT extends SshWorkbench {
    private void assertRoutesWork(String options) throws Exception {
        assertThat(scenario(ssh + " " + options, "route").exits(0).lines())
                .containsExactly("right by udp and tcp", "right by udp and tcp");
    }

    @Test
    void theDataNetworkMayBeOneThatTheLauncherLacks() throws Exception {
        cluster.wire("beta", "ib0", "gamma", "ibp1");
        cluster.shell("beta", "ip address add 10.88.0.2/24 dev ib0 && ip link set ib0 up");
        cluster.shell("gamma", "ip address add 10.88.0.3/24 dev ibp1 && ip link set ibp1 up");
        LauncherRun.await(
                () -> (cluster.shell("beta", "ip link show ib0") + cluster.shell("gamma", "ip link show ibp1"))
                                .split("state UP")
                                .length
                        == 3);
        Files.writeString(folder.resolve("hosts"), "beta ifhn=10.88.0.2\ngamma ifhn=10.88.0.3\n");

        for (String options :
                List.of("-H beta,gamma --iface ib0,ibp1", "-H beta,gamma --iface 10.88.0.0/24", "-f hosts")) {
            long before = receivedByBeta();
            assertRoutesWork(options);
            assertThat(receivedByBeta() - before).as(options).isGreaterThan(2 << 20);
        }
        assertThat(scenario(ssh + " -H beta,gamma --iface ib0", "ring").exits(2).err())
                .contains("on gamma: iface=ib0", "ibp1 10.88.0.3");
    }

    private long receivedByBeta() throws Exception {
        return Long.parseLong(
                cluster.shell("beta", "grep ib0: /proc/net/dev").strip().split("[:\\s]+")[1]);
    }

    @Test
    void hostsMayHaveIpv6Alone() throws Exception {
        try {
            for (int host = 1; host <= 3; host++) {
                cluster.shell(
                        TestCluster.HOSTS.get(host - 1),
                        "ip -4 address flush dev eth0 && ip address add fd77::" + host + "/64 dev eth0 nodad");
            }
            assertRoutesWork("-H fd77::2,[fd77::3]:1");
            assertRoutesWork("-H localhost,fd77::3 --iface fd77::/64");
        } finally {
            for (int host = 1; host <= 3; host++) {
                cluster.shell(
                        TestCluster.HOSTS.get(host - 1),
                        "ip address flush dev eth0 scope global && ip address add 10.77.0." + host + "/24 dev eth0");
            }
        }
    }

    /** Each host has its own /run. On alpha the typed name is a link, and beta has that name alone. */
    @Test
    void anotherHostMayHaveOnlyTheNamesThatWereTyped() throws Exception {
        cluster.shell(
                "alpha",
                "mkdir -p /run/real/tool && mount --bind " + ROOT + " /run/real/tool && ln -s real /run/typed");
        cluster.shell("beta", "mkdir -p /run/typed/tool && mount --bind " + ROOT + " /run/typed/tool");
        String command = "cd /run/typed && JSHMEMRUN_CACHE=off tool/jshmemrun " + ssh
                + " -H beta -cp tool/launcher/target/test-classes " + Scenarios.class.getName()
                + " echo property:user.dir";

        assertThat(start("sh", "-c", command).exits(0).lines()).containsExactly("/run/typed");
    }
}
