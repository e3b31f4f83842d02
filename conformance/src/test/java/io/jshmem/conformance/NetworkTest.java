package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jshmem.Context;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricLongArray;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The network under load and faults. All traffic stays on loopback. */
@Tag("system")
class NetworkTest {
    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp", "transport=net"})
    void fourPesThatFloodEachOtherFromFourThreadsEndWithRightData(String settings) {
        assertThat(Jobs.succeed(Jobs.withoutC2(4, Flood.class, settings)).lines())
                .hasSize(4)
                .containsOnly("ok");
    }

    @ParameterizedTest
    @ValueSource(strings = {"udp", "net"})
    @Execution(ExecutionMode.CONCURRENT)
    void manyFetchAddsUnderLossAreEachAppliedOnce(String transport) {
        String settings = "transport=" + transport + " udp.loss=0.05 udp.disorder=0.05 udp.mtu=1408";
        assertThat(Jobs.succeed(Jobs.withoutC2(2, FetchAdds.class, settings)).lines())
                .containsExactly("100000", "100000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp udp.loss=0.2", "transport=net udp.loss=0.2", "transport=tcp"})
    @Execution(ExecutionMode.CONCURRENT)
    void finalizeRightAfterPutsLosesNone(String settings) {
        assertThat(Jobs.succeed(Jobs.withoutC2(2, ShutdownRace.class, settings)).lines())
                .containsExactly("20 runs", "20 runs");
    }

    /** The three jobs run at once, since they only wait. */
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aPauseOf15SecondsIsSurvivedWithoutAWord() throws Exception {
        List<String> transports = List.of("udp", "tcp", "net");
        CasePe.inThreads(transports.size(), job -> {
            ShmemJob.Result result = Jobs.withoutC2(2, Pause.class, "transport=" + transports.get(job))
                    .args("15")
                    .run();
            assertThat(result.output().lines()).as("%s", result).containsExactly("ok", "ok");
            assertThat(result.errorOutput()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp", "transport=net"})
    @Execution(ExecutionMode.CONCURRENT)
    void aPeerThatStaysUnreachableEndsTheJobNamingBothEnds(String settings) {
        ShmemJob.Result result = Jobs.withoutC2(2, Pause.class, settings + " udp.timeout=2")
                .args("100")
                .run();
        assertThat(result.status()).as("%s", result).isNotIn(0, 124);
        assertThat(result.failure().orElseThrow()).contains("PE 0", "PE 1", "udp.timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp", "transport=net"})
    void aCaughtStackOverflowIsSurvivedOrEndsTheJobByName(String settings) {
        ShmemJob.Result result = Jobs.processes(2, Overflow.class, settings).run();
        if (result.status() == 0) {
            assertThat(result.output().lines()).containsExactly("ok", "ok");
        } else {
            assertThat(result.failure().orElseThrow()).contains("PE 1", "StackOverflowError", "-Xss");
        }
    }

    @Test
    void aCaughtOutOfMemoryErrorIsSurvivedOrEndsTheJobByName() {
        ShmemJob.Result result = Jobs.processes(2, Hoard.class, "transport=net")
                .jvmOptions("-Xmx48m")
                .run();
        if (result.status() == 0) {
            assertThat(result.output().lines()).containsExactly("ok", "ok");
        } else {
            assertThat(result.status()).as("%s", result).isNotEqualTo(124);
            assertThat(result.failure().orElseThrow() + result.errorOutput()).contains("OutOfMemoryError");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=net"})
    void largeNonblockingTransfersFinishWhileTheCallerStaysOutsideTheLibrary(String settings) {
        int size = 64 << 20;
        Shmem.runThreads(2, Jobs.config(settings + " heap.size=160m"), shmem -> {
            SymmetricByteArray first = shmem.heap().allocateBytes(size);
            SymmetricByteArray second = shmem.heap().allocateBytes(size);
            (shmem.myPe() == 0 ? first : second).localSegment().fill((byte) 1);
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                first.putNbi(0, first, 0, size, 1);
                second.getNbi(0, second, 0, size, 1);
            }
            SymmetricByteArray awaited = shmem.myPe() == 0 ? second : first;
            while (awaited.getLocal(size - 1) == 0) {
                Thread.sleep(1);
            }
            shmem.barrierAll();
            assertThat(first.localSegment().mismatch(second.localSegment())).isEqualTo(-1);
        });
    }

    /** PE 1 overflows its stack inside the library again and again, and goes on. */
    static final class Overflow {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongArray cell = shmem.heap().allocateLongs(1);
                for (int round = 0; round < 20; round++) {
                    if (shmem.myPe() == 1) {
                        assertThat(catchThrowable(() -> descend(cell))).isInstanceOf(StackOverflowError.class);
                    }
                    shmem.barrierAll();
                }
                IO.println("ok");
            });
        }

        private static int descend(SymmetricLongArray cell) {
            cell.put(0, 1, 0);
            return cell.length() == 1 ? descend(cell) + 1 : 0;
        }
    }

    /** PE 1 fills its Java heap between calls, lets go, and goes on. */
    static final class Hoard {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongArray cell = shmem.heap().allocateLongs(1);
                for (int round = 0; round < 3; round++) {
                    if (shmem.myPe() == 1) {
                        assertThat(catchThrowable(() -> hoard(cell))).isInstanceOf(OutOfMemoryError.class);
                    }
                    shmem.barrierAll();
                }
                IO.println("ok");
            });
        }

        private static void hoard(SymmetricLongArray cell) {
            List<long[]> kept = new ArrayList<>();
            while (kept.add(new long[4096])) {
                cell.getNbi(0, kept.getLast(), 0, 1, 0);
            }
        }
    }

    static final class Flood {
        private static final int THREADS = 4;
        private static final int BLOCK = (2 << 20) + 1;

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                CasePe pe = new CasePe(shmem);
                SymmetricByteArray offered = pe.allocate(ArrayKind.BYTE, BLOCK);
                SymmetricByteArray inbox = pe.allocate(ArrayKind.BYTE, (long) BLOCK * THREADS * pe.n);
                Bytes.fill(offered, pe.me);
                pe.barrier();
                CasePe.inThreads(THREADS, thread -> flood(pe, thread, offered, inbox));
                pe.barrier();
                for (long slot = 0; slot < (long) THREADS * pe.n; slot++) {
                    Expect.holds(Bytes.pattern(BLOCK, slot, 1), inbox.slice(slot * BLOCK, BLOCK), "what was put");
                }
                IO.println("ok");
            });
        }

        private static void flood(CasePe pe, int thread, SymmetricByteArray offered, SymmetricByteArray inbox) {
            Context context = thread % 2 == 0 ? pe.shmem.defaultContext() : pe.shmem.createContext();
            long slot = (long) pe.me * THREADS + thread;
            for (int round = 0; round <= 1; round++) {
                byte[] sent = Bytes.pattern(BLOCK, slot, round);
                byte[][] got = new byte[pe.n][BLOCK];
                for (int other = 0; other < pe.n; other++) {
                    offered.on(context).getNbi(0, got[other], 0, BLOCK, other);
                    inbox.on(context).putNbi(slot * BLOCK, sent, 0, BLOCK, other);
                }
                context.quiet();
                for (int other = 0; other < pe.n; other++) {
                    Expect.equal(Bytes.pattern(BLOCK, other), got[other], "what was got");
                }
            }
        }
    }

    /** One in 500 is blocking; the rest are in flight together, or the test would take minutes. */
    static final class FetchAdds {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                CasePe pe = new CasePe(shmem);
                SymmetricLongArray counter = pe.longs(1);
                long[] fetched = new long[100_000];
                for (int i = 0; i < fetched.length; i++) {
                    if (i % 500 == 0) {
                        fetched[i] = counter.atomicFetchAdd(0, 1, pe.next);
                    } else {
                        counter.atomicFetchAddNbi(0, 1, fetched, i, pe.next);
                    }
                }
                pe.barrier();
                Arrays.sort(fetched);
                Expect.equal(LongStream.range(0, fetched.length).toArray(), fetched, "the fetched values");
                IO.println(counter.getLocal(0));
            });
        }
    }

    /** A buffer outlives finalize, so it shows whether finalize waited for the last put. */
    static final class ShutdownRace {
        public static void main(String[] args) {
            int runs = 0;
            while (runs < 20) {
                Shmem shmem = Shmem.init(ShmemConfig.defaults().with("udp.seed", Integer.toString(++runs)));
                SymmetricLongArray cells = shmem.heap().allocateLongs(2000);
                var last = cells.slice(1999, 1).asBuffer();
                for (int i = 0; i < cells.length(); i++) {
                    cells.put(i, runs, 1 - shmem.myPe());
                }
                shmem.close();
                Expect.equal(runs, last.getLong(0), "the last put");
            }
            IO.println(runs + " runs");
        }
    }

    /** PE 0 stops the process of PE 1 for a number of seconds, and needs an answer from it meanwhile. */
    static final class Pause {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongArray pids = shmem.heap().allocateLongs(1);
                pids.setLocal(0, ProcessHandle.current().pid());
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    long pid = pids.get(0, 1);
                    signal("-STOP", pid);
                    CasePe.inThreads(2, thread -> {
                        if (thread == 0) {
                            Expect.equal(pid, pids.atomicFetch(0, 1), "the answer");
                        } else {
                            Thread.sleep(Duration.ofSeconds(Long.parseLong(args[0])));
                            signal("-CONT", pid);
                        }
                    });
                }
                Jobs.ring(shmem);
                IO.println("ok");
            });
        }

        private static void signal(String name, long pid) throws IOException, InterruptedException {
            Expect.equal(
                    0,
                    new ProcessBuilder("kill", name, Long.toString(pid)).start().waitFor(),
                    "kill's status");
        }
    }
}
