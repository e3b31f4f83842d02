package io.jshmem.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Context;
import io.jshmem.PeFailedException;
import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Init and finalize: counted, repeatable, and leaving nothing behind. */
class LifecycleTest {
    @Test
    void initIsCountedAndWorksAgainAfterTheLastClose() {
        for (int life = 0; life < 2; life++) {
            assertThat(Shmem.isInitialized()).isFalse();
            try (Shmem outer = Shmem.init()) {
                assertThat(outer.nPes()).isOne();
                Shmem.run(inner -> assertThat(inner).isSameAs(outer));
                assertThat(Shmem.isInitialized()).isTrue();
                Jobs.ring(outer);
            }
        }
        assertThat(Shmem.isInitialized()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net"})
    void everythingThrowsAfterFinalize(String settings) {
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            CasePe pe = new CasePe(shmem);
            SymmetricLongArray array = pe.longs(4);
            SymmetricLock lock = pe.heap.allocateLock();
            Context context = shmem.createContext();
            MemorySegment segment = array.localSegment();
            List<Runnable> calls = new ArrayList<>(MisuseCases.remoteCalls(array, 0, pe.next));
            shmem.close();
            shmem.close();
            context.close();
            calls.addAll(List.of(
                    shmem::barrierAll,
                    shmem::syncAll,
                    shmem::quiet,
                    shmem::fence,
                    shmem::heap,
                    shmem::createContext,
                    context::quiet,
                    lock::lock,
                    pe.world::sync,
                    array::toArray,
                    pe.heap::available,
                    () -> pe.heap.allocateInts(1),
                    () -> pe.heap.free(array),
                    () -> shmem.globalExit(1)));
            calls.forEach(call -> Expect.refused(IllegalStateException.class, call, "finalize"));
            Expect.refused(IllegalStateException.class, () -> segment.get(JAVA_LONG, 0));
            assertThat(Shmem.isInitialized()).isFalse();
        });
    }

    /** The program looks for leftovers itself, in a JVM that has done nothing else. */
    @ParameterizedTest
    @CsvSource({"1, transport=shm", "2, transport=shm", "2, transport=net"})
    void aPeLeavesNoThreadMappingOrFile(int nPes, String settings, @TempDir Path folder) {
        ShmemJob job = ShmemJob.of(nPes, InitOnAWorker.class)
                .config(Jobs.config(settings).with("shm.dir", folder.toString()))
                .args(folder.toString())
                .timeout(Duration.ofSeconds(100));
        assertThat(Jobs.succeed(job).lines()).hasSize(nPes).containsOnly("clean");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aProgramStartedWithPlainJavaPrintsNothingUnaskedAndExits(@TempDir Path folder) throws Exception {
        ProcessBuilder java = Jobs.plainJava(InitOnAWorker.class, folder.toString());
        java.environment().put("JSHMEM_SHM_DIR", folder.toString());
        assertThat(Jobs.succeed(java, folder)).isEqualTo("clean\n");
    }

    @ParameterizedTest
    @CsvSource({"transport=shm, false", "transport=shm, true", "transport=net, false", "transport=net, true"})
    void threadJobsLeaveNothingWhetherOrNotTheyFail(String settings, boolean fail, @TempDir Path folder)
            throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Runnable job = () -> Shmem.runThreads(3, Jobs.config(settings).with("shm.dir", folder.toString()), shmem -> {
            Jobs.ring(shmem);
            Expect.that(!fail || shmem.myPe() != 1, "PE 1 goes on");
        });
        if (fail) {
            Expect.refused(PeFailedException.class, job, "PE 1");
        } else {
            job.run();
        }
        assertThat(leftovers(before, folder)).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net"})
    void twoThreadJobsRunAtOnce(String settings) throws Exception {
        CyclicBarrier allRunning = new CyclicBarrier(2 + 3);
        CasePe.inThreads(
                2,
                job -> Shmem.runThreads(2 + job, Jobs.config(settings), shmem -> {
                    allRunning.await();
                    assertThat(shmem.nPes()).isEqualTo(2 + job);
                    Suite.run(
                            shmem,
                            Suite.select(List.of("setup.countedInit", "atomic.tickets", "collective.scalars")),
                            line -> {});
                }));
    }

    @Test
    void anArrayOfAnotherPeIsRefused() {
        Map<Integer, SymmetricLongArray> arrays = new ConcurrentHashMap<>();
        Shmem.runThreads(2, shmem -> {
            SymmetricLongArray mine = shmem.heap().allocateLongs(1);
            arrays.put(shmem.myPe(), mine);
            shmem.barrierAll();
            SymmetricLongArray theirs = arrays.get(1 - shmem.myPe());
            Expect.refused(IllegalArgumentException.class, () -> mine.put(0, theirs, 0, 1, 0), "another PE");
            Expect.refused(IllegalArgumentException.class, () -> shmem.heap().free(theirs), "another PE");
            shmem.barrierAll();
        });
    }

    @Test
    void startPesFinalizesWhenTheJvmExits() {
        assertThat(Jobs.succeed(Jobs.processes(2, StartPes.class, "transport=shm"))
                        .lines())
                .containsExactlyInAnyOrder("0", "1");
    }

    /** Returns the new threads, and the mappings and open files under a folder. A thread may take a moment to die. */
    private static List<String> leftovers(Set<Thread> before, Path folder) throws IOException, InterruptedException {
        List<String> found = new ArrayList<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread) && !thread.join(Duration.ofSeconds(3))) {
                found.add("thread " + thread.getName());
            }
        }
        Path self = Path.of("/proc/self");
        if (Files.isDirectory(self)) {
            List<String> held = new ArrayList<>(Files.readAllLines(self.resolve("maps")));
            for (File descriptor : self.resolve("fd").toFile().listFiles()) {
                try {
                    held.add("open file " + Files.readSymbolicLink(descriptor.toPath()));
                } catch (NoSuchFileException closedSince) {
                    // The listing's own descriptor.
                }
            }
            held.stream().filter(line -> line.contains(folder + "/jshmem")).forEach(found::add);
        }
        return found;
    }

    static final class InitOnAWorker {
        public static void main(String[] args) throws Exception {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            for (int life = 0; life < 2; life++) {
                CasePe.inThreads(Thread.ofPlatform(), 1, thread -> Shmem.run(Jobs::ring));
            }
            List<String> found = leftovers(before, Path.of(args[0]));
            IO.println(found.isEmpty() ? "clean" : found);
        }
    }

    static final class StartPes {
        public static void main(String[] args) {
            Jobs.ring(Shmem.startPes());
            IO.println(Shmem.startPes().myPe());
        }
    }
}
