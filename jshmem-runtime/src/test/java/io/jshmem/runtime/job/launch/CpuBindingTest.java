package io.jshmem.runtime.job.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuBindingTest {
    @Test
    void groupsTheAllowedCpusByCoreOrSocket(@TempDir Path system) throws IOException {
        // Two sockets of two cores, whose second threads are CPUs 4 to 7.
        for (int cpu = 0; cpu < 8; cpu++) {
            Path topology = Files.createDirectories(system.resolve("cpu" + cpu, "topology"));
            Files.writeString(topology.resolve("thread_siblings_list"), cpu % 4 + "," + (cpu % 4 + 4));
            Files.writeString(topology.resolve("core_siblings_list"), cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7");
        }
        Path status = Files.writeString(system.resolve("status"), "Name:\tjava\nCpus_allowed_list:\t0-2,4,6\n");

        assertThat(CpuBinding.CORE.cpuSets(0, status, system)).containsExactly("0,4", "1", "2,6");
        assertThat(CpuBinding.CORE.cpuSets(3, status, system)).containsExactly("0,4,1");
        assertThat(CpuBinding.CORE.cpuSets(9, status, system)).containsExactly("0,4,1,2,6");
        assertThat(CpuBinding.SOCKET.cpuSets(0, status, system)).containsExactly("0,1,4", "2,6");
    }
}
