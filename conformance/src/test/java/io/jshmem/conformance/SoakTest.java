package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs random programs and churns teams, contexts and blocks on a mixed layout with loss, and demands flat memory:
 * {@code mvn -pl conformance -am test -Dtests.excluded=none -Dgroups=soak -Dsoak.seconds=600}.
 */
@Tag("soak")
class SoakTest {
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void memoryStaysFlat() {
        long seconds = Long.getLong("soak.seconds", 600);
        ShmemJob job = Jobs.processes(4, Soak.class, "shm.groups=2,1,1 udp.loss=0.001")
                .jvmOptions("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
                .args(Long.toString(seconds))
                .timeout(Duration.ofSeconds(seconds + 120));
        String output = Jobs.succeed(job);
        IO.println(output);
        assertThat(output.lines()).hasSize(4);
    }

    record Usage(long javaHeapKiB, long residentKiB, long openFiles, long threads) {
        static Usage now() throws IOException {
            System.gc();
            String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmRSS"))
                    .findFirst()
                    .orElseThrow();
            return new Usage(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10,
                    Long.parseLong(resident.replaceAll("\\D", "")),
                    new File("/proc/self/fd").list().length,
                    ManagementFactory.getThreadMXBean().getThreadCount());
        }
    }

    static final class Soak {
        private static final List<String> CHURN = List.of(
                "team.churn",
                "heap.churn",
                "context.many",
                "lock.counter",
                "thread.ownContexts",
                "team.activeSets",
                "collective.randomSeries",
                "rma.large");

        public static void main(String[] args) {
            Duration half = Duration.ofSeconds(Long.parseLong(args[0])).dividedBy(2);
            Shmem.run(shmem -> {
                long warmUp = work(shmem, half, 0);
                Usage warm = Usage.now();
                long rounds = work(shmem, half, warmUp);
                Usage end = Usage.now();
                IO.println("PE " + shmem.myPe() + ": " + warm + " after " + warmUp + " rounds, " + end + " after "
                        + rounds);
                // The margins are for the JIT compiler's memory and for threads that are just ending.
                assertThat(end.javaHeapKiB()).isLessThan(warm.javaHeapKiB() + 2048);
                assertThat(end.residentKiB()).isLessThan(warm.residentKiB() + 48 * 1024);
                assertThat(end.openFiles()).isLessThanOrEqualTo(warm.openFiles() + 2);
                assertThat(end.threads()).isLessThanOrEqualTo(warm.threads() + 2);
            });
        }

        private static long work(Shmem shmem, Duration duration, long firstSeed) {
            long deadline = System.nanoTime() + duration.toNanos();
            long next = firstSeed;
            do {
                long seed = next++;
                List<Case> cases = new ArrayList<>(Suite.select(CHURN));
                cases.add(Case.of("random", pe -> RandomProgram.run(pe, seed, 50)));
                Suite.run(shmem, cases, line -> {});
            } while (shmem.world().reduce(ReduceOp.MIN, deadline - System.nanoTime()) > 0);
            return next;
        }
    }
}
