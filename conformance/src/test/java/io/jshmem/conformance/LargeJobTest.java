package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.SymmetricLongArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Many PEs, as threads, in the memory and address space that a small machine has. */
@Timeout(180)
class LargeJobTest {
    private static final String SIX_GROUPS = "heap.size=1m shm.groups=16,16,16,16,16,16";

    /** The mount is in a namespace of its own, and ends with the process. */
    @Tag("system")
    @Test
    void ninetySixPesThatAllTalkTake32MiBEach(@TempDir Path folder) throws Exception {
        Path shm = Files.createDirectory(folder.resolve("shm"));
        ProcessBuilder java = Jobs.plainJava(AllTalk.class, shm.toString());
        java.command().addAll(1, List.of("-Xmx4g", "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED"));
        String mount = "mount -t tmpfs -o size=7g tmpfs \"$0\" && exec \"$@\"";
        java.command().addAll(0, List.of("unshare", "--mount", "sh", "-c", mount, shm.toString()));

        assertThat(Long.parseLong(Jobs.succeed(java, folder).strip())).isBetween(12L << 20, 32L << 20);
    }

    @Test
    void udpAloneRefusesSoManyAtInit() {
        assertThatThrownBy(() -> Shmem.runThreads(96, Jobs.config("heap.size=1m transport=udp"), Jobs::ring))
                .hasMessageContainingAll("95 peers", "35 MiB", "Use auto");
    }

    @Test
    void addressSpaceFollowsTheHeaps() {
        Shmem.runThreads(8, ShmemConfig.defaults().withHeapSize(1 << 20), shmem -> {
            List<Long> sizes = Pattern.compile("(?m)^(\\w+)-(\\w+) .*jshmem-.*-heap")
                    .matcher(Files.readString(Path.of("/proc/self/maps")))
                    .results()
                    .map(range -> Long.parseLong(range.group(2), 16) - Long.parseLong(range.group(1), 16))
                    .toList();
            assertThat(sizes)
                    .hasSizeGreaterThanOrEqualTo(64)
                    .filteredOn(size -> size < 400 << 20)
                    .hasSizeGreaterThanOrEqualTo(64);
            shmem.barrierAll();
        });
    }

    /** Prints what a PE takes of the folder. */
    static final class AllTalk {
        public static void main(String[] args) {
            Shmem.runThreads(96, Jobs.config(SIX_GROUPS).with("shm.dir", args[0]), shmem -> talk(shmem, args[0]));
        }

        private static void talk(Shmem shmem, String folder) throws IOException {
            int n = shmem.nPes();
            long me = shmem.myPe();
            SymmetricLongArray all = shmem.heap().allocateLongs(n);
            SymmetricLongArray result = shmem.heap().allocateLongs(n);
            for (int distance = 0; distance < n; distance++) {
                int other = (int) (me + distance) % n;
                all.put(me, me * n + other, other);
            }
            shmem.barrierAll();
            shmem.world().alltoall(result, all);
            for (int pe = 0; pe < n; pe++) {
                Expect.equal((long) pe * n + me, all.getLocal(pe), "a put");
                Expect.equal(me * n + pe, result.getLocal(pe), "a block of the all-to-all");
            }
            shmem.world().inclusiveScan(ReduceOp.SUM, result, all);
            Expect.equal(me * (me + 1) / 2, result.getLocal(0), "the scan");
            shmem.world().reduce(ReduceOp.MAX, result, all);
            Expect.equal(n - 1, result.getLocal(0), "the maximum");
            shmem.world().broadcast(result, all, 50);
            Expect.equal(n + 50, result.getLocal(1), "the broadcast");
            shmem.world().fcollect(result, all.slice(0, 1));
            Expect.equal(n - 1, result.getLocal(n - 1), "the fcollect");
            shmem.world().collect(result, all.slice(0, me % 2));
            Expect.equal(3, result.getLocal(1), "the collect");
            shmem.barrierAll();
            if (me == 0) {
                var store = Files.getFileStore(Path.of(folder));
                IO.println((store.getTotalSpace() - store.getUsableSpace()) / n);
            }
        }
    }
}
