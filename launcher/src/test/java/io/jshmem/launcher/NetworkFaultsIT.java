package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs between hosts behind firewalls and on narrow paths. */
class NetworkFaultsIT extends SshWorkbench {
    private static final String PORTS = "20000-20003";

    @AfterEach
    void mendTheNetwork() throws Exception {
        for (String host : TestCluster.HOSTS) {
            cluster.shell(host, "nft flush ruleset && ip link set eth0 mtu 1500 gso_max_segs 65535");
        }
    }

    @Test
    void aHealthyNetworkCarriesBothAndNothingIsSaid() throws Exception {
        LauncherRun run = job("-H alpha,beta,gamma", "route").exits(0);

        assertThat(run.lines()).hasSize(3).containsOnly("right by udp and tcp");
        assertThat(run.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"tcp, drop, udp, TCP", "tcp, reject, udp, TCP", "udp, drop, tcp, UDP"})
    void behindAFirewallTheOtherProtocolCarriesAllAndThatIsSaidOnce(
            String closed, String how, String left, String named) throws Exception {
        for (String host : TestCluster.HOSTS) {
            filter(host, closed + " dport " + PORTS + " " + how);
        }

        LauncherRun run = job("-H alpha,beta,gamma", "route").exits(0);

        assertThat(run.lines()).hasSize(3).containsOnly("right by " + left + " and " + left);
        assertThat(run.err())
                .startsWith("jshmem: " + named + " does not get through between ")
                .hasLineCount(1);
    }

    @Test
    void aFirewallThatLetsNoUdpBackToTheSendersPortIsFoundToo() throws Exception {
        for (String host : TestCluster.HOSTS) {
            filter(host, "udp dport != " + PORTS + " drop");
        }

        LauncherRun run = job("-H alpha,beta", "route").exits(0);

        assertThat(run.lines()).hasSize(2).containsOnly("right by tcp and tcp");
        assertThat(run.err()).startsWith("jshmem: UDP does not get through").hasLineCount(1);
    }

    @Test
    void checkTakesASlowTransferForNoDeadlock() throws Exception {
        cluster.shell("beta", "tc qdisc add dev eth0 root tbf rate 20mbit burst 64k limit 256k");
        try {
            assertThat(job("-H alpha,beta,gamma --check", "long-signal")
                            .exits(0)
                            .err())
                    .isEmpty();
        } finally {
            cluster.shell("beta", "tc qdisc delete dev eth0 root");
        }
    }

    @Test
    void tcpIsUsedWhereOnlyOneHostLetsItIn() throws Exception {
        filter("beta", "tcp dport " + PORTS + " drop");

        LauncherRun run = job("-H alpha,beta", "route").exits(0);

        assertThat(run.lines()).hasSize(2).containsOnly("right by udp and tcp");
        assertThat(run.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"auto, 1", "udp, 0"})
    void aPathThatDropsJumboFramesIsFoundAndWorkedAround(String transport, int notices) throws Exception {
        useJumboFramesOnTheHostsOnly();

        LauncherRun run = job("-H alpha,beta --transport " + transport, "route").exits(0);

        assertThat(run.lines()).hasSize(2).containsOnly("right by udp and udp");
        assertThat(run.err().lines()).hasSize(notices).allMatch(line -> line.contains("has a smaller MTU"));
    }

    @Test
    void tcpAloneNamesSuchAPath() throws Exception {
        useJumboFramesOnTheHostsOnly();
        environment.put("JSHMEM_UDP_TIMEOUT", "4");
        // The failure's stack trace silences an agent too, and the job's end must not wait this long for it.
        environment.put("JSHMEM_CONTROL_TIMEOUT", "3600");

        assertThat(job("-H alpha,beta --transport tcp", "route").exits(1).err())
                .contains("the path has a smaller MTU than the interfaces")
                .doesNotContain("firewall");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "auto"})
    void aLinkThatIsCutInTheMiddleOfATransferEndsTheJobNamingBothEnds(String transport) throws Exception {
        environment.put("JSHMEM_UDP_TIMEOUT", "3");
        LauncherRun run =
                job("-H alpha,beta --transport " + transport, "stream").printed(2);

        // The launcher's own connections stay.
        for (String host : TestCluster.HOSTS) {
            filter(host, "meta l4proto { tcp, udp } th dport " + PORTS + " drop");
        }

        assertThat(run.exits(1).err()).contains("has had no answer from PE", "on alpha", "on beta", "Check the link");
    }

    @Test
    void theNativeLibraryRunsAcrossHostsWithNoFlagOfItsOwn() throws Exception {
        LauncherRun run = jshmemrun(
                (ssh + " -J" + NO_C2 + " -H alpha,beta bench --bench put:latency,set_lock:handover --quick --native")
                        .split(" "));

        assertThat(run.exits(0).out())
                .contains("Running it as shipped", "Running it tuned")
                .doesNotContain("Leaving out");
        assertThat(run.out()).containsPattern("jshmem against native: \\d+ faster");
    }

    private LauncherRun job(String options, String name) throws Exception {
        return scenario(ssh + " --udp-ports " + PORTS + " " + options, name);
    }

    /** Applies a rule to what arrives at a host. */
    private void filter(String host, String rule) throws Exception {
        cluster.shell(host, """
                nft -f - <<'RULES'
                table inet fault {
                  chain arriving { type filter hook input priority 0; %s; }
                }
                RULES
                """.formatted(rule));
    }

    /** The switch stays at 1500. It would let oversized segments pass that the kernel has not yet cut into packets. */
    private void useJumboFramesOnTheHostsOnly() throws Exception {
        for (String host : TestCluster.HOSTS) {
            cluster.shell(host, "ip link set eth0 mtu 9000 gso_max_segs 1");
            // Or ssh itself would hang.
            filter(
                    host,
                    "tcp dport 22 tcp option maxseg size set 1400;" + " tcp sport 22 tcp option maxseg size set 1400");
        }
    }
}
