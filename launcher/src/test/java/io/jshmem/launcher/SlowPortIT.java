package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark judges links by their speed, so no other test may run beside this one. */
@Tag("alone")
class SlowPortIT extends SshWorkbench {
    @Test
    void theBenchmarkNamesTheHostBehindASlowPortAndNoOther() throws Exception {
        for (String host : TestCluster.HOSTS) {
            limitPort("add", host, 400);
        }
        try {
            assertThat(linkFindings()).isEmpty();
            limitPort("change", "beta", 50);
            assertThat(linkFindings()).singleElement().asString().startsWith("slow host beta: ");
        } finally {
            for (String host : TestCluster.HOSTS) {
                cluster.shell(TestCluster.SWITCH, "tc qdisc delete dev to-" + host + " root");
            }
        }
    }

    private void limitPort(String verb, String host, int megabits) throws Exception {
        cluster.shell(
                TestCluster.SWITCH,
                "tc qdisc " + verb + " dev to-" + host + " root tbf rate " + megabits + "mbit burst 128k limit 256k");
    }

    private List<String> linkFindings() throws Exception {
        LauncherRun run = jshmemrun(ssh, "-H", "alpha,beta,gamma", "bench", "--test_links", "--quick")
                .exits(0);
        assertThat(run.out()).contains("Between 3 hosts");
        return run.lines().stream().filter(line -> line.startsWith("slow ")).toList();
    }
}
