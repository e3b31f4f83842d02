package io.jshmem.runtime.host;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a made-up host of four cores, where CPU i and CPU i + 4 are threads of one core. */
class CpuTopologyTest {
    @TempDir
    Path root;

    @BeforeEach
    void describeTheHost() throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            write(
                    "sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings",
                    "00000000,%08x".formatted(0x11 << cpu % 4));
        }
    }

    @Test
    void hardwareThreadsAreNoCores() throws IOException {
        CpuTopology all = cores("ff", "0::/");
        assertThat(pesPerCore(nCopies(4, all))).isEqualTo(1);
        assertThat(pesPerCore(nCopies(5, all))).isEqualTo(2);
    }

    @Test
    void boundPesAreTooManyOnlyWhereTheyShareACore() throws IOException {
        assertThat(pesPerCore(List.of(cores("1", "0::/"), cores("2", "0::/")))).isEqualTo(1);
        assertThat(pesPerCore(List.of(cores("1", "0::/"), cores("10", "0::/"), cores("e", "0::/"))))
                .isEqualTo(2);
    }

    @Test
    void theTightestQuotaAboveAProcessCountsForAllUnderIt() throws IOException {
        write("sys/fs/cgroup/job/cpu.max", "250000 100000");
        write("sys/fs/cgroup/job/a/cpu.max", "max 100000");
        write("sys/fs/cgroup/job/b/cpu.max", "400000 100000");
        List<CpuTopology> two = List.of(cores("1", "0::/job/a"), cores("2", "0::/job/b"));

        assertThat(pesPerCore(two)).isEqualTo(1);
        assertThat(pesPerCore(List.of(two.getFirst(), two.getLast(), cores("4", "0::/job/b"))))
                .isEqualTo(2);
    }

    @Test
    void pesWithAQuotaEachDoNotShareIt() throws IOException {
        write("sys/fs/cgroup/a/cpu.max", "100000 100000");
        write("sys/fs/cgroup/b/cpu.max", "100000 100000");
        assertThat(pesPerCore(List.of(cores("ff", "0::/a"), cores("ff", "0::/b"))))
                .isEqualTo(1);
    }

    @Test
    void aContainerSeesItsVersion1QuotaAtTheRoot() throws IOException {
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
        assertThat(pesPerCore(nCopies(2, cores("ff", "5:memory:/docker/x\n3:cpu,cpuacct:/docker/x"))))
                .isEqualTo(2);

        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
        assertThat(pesPerCore(nCopies(2, cores("ff", "3:cpu,cpuacct:/docker/x"))))
                .isEqualTo(1);
    }

    @Test
    void hostsOnOneKernelShareItsCoresButNotTheirQuotas() throws IOException {
        write("sys/fs/cgroup/cpu.max", "100000 100000");
        write("sys/kernel/random/boot_id", "first");
        assertThat(pesPerCore(List.of(cores("a", "1", "0::/"), cores("b", "1", "0::/"))))
                .isEqualTo(2);
        assertThat(pesPerCore(List.of(cores("a", "1", "0::/"), cores("b", "2", "0::/"))))
                .isEqualTo(1);

        CpuTopology first = cores("a", "1", "0::/");
        write("sys/kernel/random/boot_id", "second");
        assertThat(pesPerCore(List.of(first, cores("b", "1", "0::/")))).isEqualTo(1);
    }

    @Test
    void withoutABootIdEachHostIsAMachine() throws IOException {
        assertThat(pesPerCore(List.of(cores("a", "1", "0::/"), cores("b", "1", "0::/"))))
                .isEqualTo(1);
    }

    private static int pesPerCore(List<CpuTopology> job) {
        return job.getFirst().pesPerCore(job);
    }

    private CpuTopology cores(String mask, String groups) throws IOException {
        return cores("host", mask, groups);
    }

    private CpuTopology cores(String host, String mask, String groups) throws IOException {
        write(
                "self/status",
                "Cpus_allowed:\t00000000," + "0".repeat(8 - mask.length()) + mask + "\nCpus_allowed_list:\t0");
        write("self/cgroup", groups);
        return CpuTopology.read(host, root, root.resolve("sys"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
