package io.jshmem.runtime.pe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.runtime.host.CpuTopology;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.job.control.ByteDamage;
import io.jshmem.runtime.settings.BuildId;
import io.jshmem.runtime.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeHostInfoTest {
    @Test
    void theBuildHasTheVersionOfTheApiAndADigest() {
        assertThat("jshmem " + BuildId.CURRENT)
                .startsWith(Shmem.name() + " ")
                .matches("jshmem \\d\\S+ \\(build \\p{XDigit}{12}\\)");
    }

    @Test
    void arrivesWhole() throws IOException {
        PeHostInfo info = PeHostInfo.ofThisPe("alpha", Settings.load(Map.of()));

        assertThat(PeHostInfo.decode(info.encode(), 1, "beta")).isEqualTo(info);
    }

    @Test
    void damagedDataGivesOnlyItsOwnErrors() throws IOException {
        PeHostInfo info = new PeHostInfo(
                "alpha",
                "check=false",
                1,
                2,
                new ProcessLimits(3, 4, 5),
                new CpuTopology("kernel", BigInteger.valueOf(0xfff0), 6, "cpus"),
                new MemoryLimit("memory", 7));

        ByteDamage.feed(info.encode(), bytes -> {
            try {
                PeHostInfo.decode(bytes, 1, "beta");
            } catch (ShmemException refusal) {
                assertThat(refusal).hasMessageContainingAll("PE 1", "install the same build");
            }
        });
    }

    @Test
    void anotherBuildIsRefusedWhateverFollowsItsHost() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF("0.2.0 (build 000000000000)");
        out.writeUTF("alpha");

        assertThatThrownBy(() -> PeHostInfo.decode(bytes.toByteArray(), 3, "beta"))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll(
                        "PE 3 on alpha has jshmem 0.2.0 (build 000000000000)",
                        "beta has " + BuildId.CURRENT,
                        "install the same build");
    }
}
