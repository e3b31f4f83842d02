package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Cmp;
import io.jshmem.RunningJob;
import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import io.jshmem.Signal;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.LogManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that would hang in another library, as processes and with no setting. */
@Timeout(180)
@Tag("system")
@Execution(ExecutionMode.CONCURRENT)
class HangTest {
    /** Runs the scenario that its argument names. */
    static final class Program {
        public static void main(String[] args) throws Exception {
            switch (args[0]) {
                case "throw" -> leaveTry(true);
                case "finishEarly" -> leaveTry(false);
                case "finally", "helper" -> leaveFinally(args[0].equals("helper"));
                case "inCatch" -> runInCatch();
                case "caught" -> catchWhileOthersCompute();
                case "reset" -> {
                    Shmem.startPes();
                    LogManager.getLogManager().reset();
                    exit(3);
                }
                case "exit3" -> exit(3);
                case "exit0" -> exit(0);
                default -> Shmem.run(shmem -> run(args[0], shmem));
            }
        }

        /** PE 1 is slow, or waits for ever. */
        private static void leaveTry(boolean throwing) throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0 && throwing) {
                    throw new IllegalStateException("no input file");
                }
                if (shmem.myPe() == 1) {
                    Thread.sleep(throwing ? 100_000 : 3000);
                }
            }
        }

        private static void leaveFinally(boolean throughHelper) throws IOException {
            Shmem shmem = Shmem.init();
            try {
                Signal never = shmem.heap().allocateSignal();
                if (shmem.myPe() == 1) {
                    throw new IOException("no input file");
                }
                never.waitUntil(Cmp.EQ, 1);
            } finally {
                if (throughHelper) {
                    cleanUp(shmem);
                } else {
                    shmem.close();
                }
                IO.println("closed");
            }
        }

        private static void cleanUp(Shmem shmem) {
            shmem.close();
        }

        private static void catchWhileOthersCompute() {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    throw new EOFException("no more input");
                }
                compute();
            } catch (EOFException expected) {
                IO.println(expected.getMessage());
            }
        }

        /** The exception is older than the PE, so its close must wait for the slow one. */
        private static void runInCatch() throws InterruptedException {
            try {
                try {
                    throw new IOException("older");
                } catch (IOException older) {
                    leaveTry(false);
                    throw older;
                }
            } catch (IOException handled) {
                IO.println(handled.getMessage());
            }
        }

        private static void exit(int status) throws InterruptedException {
            if (Shmem.startPes().myPe() == 0) {
                System.exit(status);
            }
            Thread.sleep(status == 0 ? 500 : 100_000);
        }

        private static void run(String scenario, Shmem shmem) throws IOException {
            Signal go = shmem.heap().allocateSignal();
            SymmetricLongArray pSync = shmem.heap().allocateLongs(1);
            SymmetricLock lock = shmem.heap().allocateLock();
            boolean first = shmem.myPe() == 0;
            if (first) {
                lock.lock();
            }
            shmem.barrierAll();
            switch (scenario + (first ? "/0" : "/1")) {
                case "allocate/0" -> shmem.heap().allocateLongs(8);
                case "split/0" -> shmem.world().split(0, 0);
                case "allocate/1", "split/1", "worker/0", "computing/0" -> go.waitUntil(Cmp.EQ, 1);
                case "outside/0" -> shmem.heap().allocateLongs(1);
                case "outside/1" -> {
                    awaitConnection(go);
                    shmem.heap().allocateLongs(1);
                }
                case "activeSet/1" -> shmem.activeSet(0, 0, 2, pSync).barrier();
                case "tryNowAndThen/1" -> {
                    for (int i = 0; i < 30 && !lock.tryLock(); i++) {
                        LockSupport.parkNanos(100_000_000);
                    }
                }
                case "tryLock/1" -> shmem.waitUntil(lock::tryLock);
                case "worker/1" -> {
                    Thread.ofVirtual().start(() -> {
                        throw new IllegalStateException("worker died");
                    });
                    CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS).execute(() -> {
                        awaitGateFile();
                        go.set(1, 0);
                    });
                    go.waitUntil(Cmp.EQ, 1);
                }
                case "computing/1" -> {
                    compute();
                    go.set(1, 0);
                }
                default -> {}
            }
            if (scenario.equals("worker") && first) {
                go.set(1, 1);
            }
        }

        /** No thread of the program is at work until the JDK calls the handler. */
        private static void awaitConnection(Signal go) throws IOException {
            try (var server = AsynchronousServerSocketChannel.open()
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
                server.accept(go, new CompletionHandler<>() {
                    @Override
                    public void completed(AsynchronousSocketChannel client, Signal signal) {
                        signal.set(1, 1);
                    }

                    @Override
                    public void failed(Throwable cause, Signal signal) {
                        signal.set(2, 1);
                    }
                });
                int port = ((InetSocketAddress) server.getLocalAddress()).getPort();
                new ProcessBuilder("bash", "-c", "(sleep 3; echo >/dev/tcp/127.0.0.1/" + port + ") >/dev/null 2>&1 &")
                        .start();
                go.waitUntil(Cmp.EQ, 1);
            }
        }

        /** Waits until the file that the property {@code gate} names, if any, is deleted. */
        private static void awaitGateFile() {
            String gate = System.getProperty("gate");
            while (gate != null && Files.exists(Path.of(gate))) {
                LockSupport.parkNanos(100_000_000);
            }
        }

        private static void compute() {
            for (long start = System.nanoTime(); System.nanoTime() - start < 3_500_000_000L; ) {
                Thread.onSpinWait();
            }
        }
    }

    private static ShmemJob.Result run(String scenario, String settings) {
        return Jobs.withoutC2(2, Program.class, settings)
                .args(scenario)
                .timeout(Duration.ofSeconds(80))
                .run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            throw     | shm | 1 | java.lang.IllegalStateException: no input file
            exit3     | shm | 3 | it called System.exit(3)
            reset     | shm | 3 | it called System.exit(3)
            finally   | shm | 1 | java.io.IOException: no input file
            helper    | shm | 1 | java.io.IOException: no input file
            activeSet | shm | 1 | PE 0 finalized while PE 1 waits for it
            """)
    void theJobEndsAndSaysWhy(String scenario, String transport, int status, String message) {
        ShmemJob.Result result = run(scenario, "transport=" + transport);

        assertThat(result.status()).as("%s", result).isEqualTo(status);
        assertThat(result.errorOutput() + result.failure()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            throw     | net | 1 | java.lang.IllegalStateException: no input file
            exit3     | net | 3 | it called System.exit(3)
            finally   | net | 1 | java.io.IOException: no input file
            activeSet | net | 1 | PE 0 finalized while PE 1 waits for it
            tryLock   | shm | 1 | PE 0 finalized while it held a lock that PE 1 waits for
            """)
    void moreJobsEndAndSayWhy(String scenario, String transport, int status, String message) {
        theJobEndsAndSaysWhy(scenario, transport, status, message);
    }

    @ParameterizedTest
    @CsvSource({
        "finishEarly, 1",
        "exit0, 1",
        "computing, 1",
        "inCatch, 1",
        "caught, 1",
        "tryNowAndThen, 1",
        "outside, 10",
        "worker, 0"
    })
    void aSlowJobEndsWellWithNoNote(String scenario, int seconds) {
        ShmemJob.Result result = run(scenario, "stall.seconds=" + seconds);

        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.errorOutput()).doesNotContain("jshmem:");
    }

    @ParameterizedTest
    @CsvSource({"allocate, shm, SymmetricHeap.allocateLongs", "split, net, Team.split"})
    void aCallThatOnlyOnePeMakesIsNotedAndUnderTheCheckEndsTheJob(String scenario, String transport, String call) {
        String settings = "stall.seconds=1 transport=" + transport;
        List<String> places = List.of("PE 0 waits in " + call, "PE 1 waits in Signal.waitUntil at");
        CompletableFuture<String> noted = new CompletableFuture<>();
        ShmemJob unchecked = Jobs.withoutC2(2, Program.class, settings)
                .args(scenario)
                .onOutput((line, _) -> {
                    if (line.contains(places.getLast())) {
                        noted.complete(line);
                    }
                });
        try (RunningJob job = unchecked.start()) {
            noted.join();
            assertThat(job.errorOutput()).contains("The job goes on").contains(places);
        }

        assertThat(run(scenario, settings + " check=true").failure().orElseThrow())
                .contains("raise stall.seconds")
                .contains(places);
    }

    /** The stall lasts until the note has come, which takes longer on a busy machine. */
    @Test
    void aStallIsNotedOnceAndTheJobGoesOn(@TempDir Path folder) throws IOException {
        Path gate = Files.createFile(folder.resolve("gate"));
        ShmemJob.Result result = Jobs.withoutC2(2, Program.class, "stall.seconds=1")
                .jvmOptions("-Dgate=" + gate)
                .args("worker")
                .onOutput((line, _) -> {
                    if (line.contains("every PE has waited")) {
                        gate.toFile().delete();
                    }
                })
                .run();

        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.errorOutput())
                .containsOnlyOnce("every PE has waited for 1 s")
                .contains("PE 0 waits in Signal.waitUntil at", "for a value EQ 1; it is 0")
                .containsPattern("PE 1 had a thread, #\\d+, that died of java.lang.IllegalStateException: worker died");
    }
}
