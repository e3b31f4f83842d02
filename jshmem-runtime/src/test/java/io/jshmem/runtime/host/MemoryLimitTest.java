package io.jshmem.runtime.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a made-up host of 24 GiB. */
class MemoryLimitTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path root;

    @Test
    void theTightestLimitAboveAProcessCountsForAllUnderIt() throws IOException {
        write("sys/fs/cgroup/job/memory.max", "" + 2 * GIB);
        write("sys/fs/cgroup/job/a/memory.max", "max");
        write("sys/fs/cgroup/job/b/memory.max", "" + 3 * GIB);

        assertThat(limit("0::/job/a")).isEqualTo(limit("0::/job/b"));
        assertThat(limit("0::/job/a").bytes()).isEqualTo(2 * GIB);
        assertThat(limit("0::/other")).isEqualTo(new MemoryLimit("host", 24 * GIB));
    }

    @Test
    void aContainerSeesItsVersion1LimitAtTheRoot() throws IOException {
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "" + GIB);
        assertThat(limit("5:memory:/docker/x").bytes()).isEqualTo(GIB);

        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
        assertThat(limit("5:memory:/docker/x").bytes()).isEqualTo(24 * GIB);
    }

    @ParameterizedTest
    @CsvSource({"2, 1024, 5632", "8, 1024, 1024", "64, 128, 128"})
    void theHeapsOfAllPesLeaveRoom(int pes, long symmetricMiB, long javaMiB) throws IOException {
        MemoryLimit limit = limit("0::/");

        assertThat(limit.defaultHeapBytes(pes)).isEqualTo(symmetricMiB << 20);
        assertThat(limit.javaHeapBytes(pes, symmetricMiB << 20)).isEqualTo(javaMiB << 20);
    }

    private MemoryLimit limit(String groups) throws IOException {
        write("meminfo", "MemTotal:       25165824 kB");
        write("self/cgroup", groups);
        return MemoryLimit.read("host", root, root.resolve("sys"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
