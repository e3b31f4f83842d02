package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.Signal;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code check} in a JVM with no flag, which cannot list its virtual threads. */
@Timeout(120)
@Tag("system")
class UnseenVirtualThreadsTest {
    @Test
    void oneThatIsOverHidesNoDeadlockAndOneThatCanActMakesNone(@TempDir Path folder) throws Exception {
        assertThat(Jobs.succeed(Jobs.plainJava(Program.class), folder)).endsWith("ok\n");
    }

    static final class Program {
        private static final Duration LONGER_THAN_A_REPORT_TAKES = Duration.ofMillis(3500);

        public static void main(String[] args) throws Exception {
            assertThatThrownBy(() -> awaitVirtualThread(() -> 0L)).hasMessageContaining("deadlock");
            awaitVirtualThread(() -> {
                Thread.sleep(LONGER_THAN_A_REPORT_TAKES);
                return 1L;
            });
            awaitVirtualThread(Program::handOverWork);
            awaitVirtualThread(Program::readLateInput);
            IO.println("ok");
        }

        private static long handOverWork() {
            try (ExecutorService pool =
                    Executors.newSingleThreadExecutor(Thread.ofVirtual().factory())) {
                for (long end = System.nanoTime() + LONGER_THAN_A_REPORT_TAKES.toNanos();
                        System.nanoTime() - end < 0; ) {
                    CompletableFuture.runAsync(() -> {}, pool).join();
                }
            }
            return 1;
        }

        /** The writer has a name that the census passes over, so it stands for another process. */
        private static long readLateInput() throws Exception {
            Pipe pipe = Pipe.open();
            Thread.ofPlatform().name("junit-writer").start(new FutureTask<>(() -> {
                Thread.sleep(LONGER_THAN_A_REPORT_TAKES);
                return pipe.sink().write(ByteBuffer.allocate(1));
            }));
            return pipe.source().read(ByteBuffer.allocate(1));
        }

        /** Waits for the task to give something other than 0. */
        private static void awaitVirtualThread(Callable<Long> task) {
            Shmem.runThreads(1, ShmemConfig.defaults().withCheck(true), shmem -> {
                Signal result = shmem.heap().allocateSignal();
                Thread.ofVirtual().start(new FutureTask<>(() -> {
                    result.set(task.call(), 0);
                    return null;
                }));
                result.waitUntil(Cmp.NE, 0);
            });
        }
    }
}
