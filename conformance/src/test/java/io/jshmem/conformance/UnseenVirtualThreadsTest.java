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
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check} in a JVM that cannot list its virtual threads, or would take too long. */
@Timeout(120)
@Tag("system")
class UnseenVirtualThreadsTest {
    private static final String EXPORT = "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED";

    @ParameterizedTest
    @ValueSource(strings = {"", EXPORT + " -Djdk.trackAllThreads=no", EXPORT + " -Dexecutors=30000"})
    void oneThatIsOverHidesNoDeadlockAndOneThatCanActMakesNone(String options, @TempDir Path folder) throws Exception {
        ProcessBuilder java = Jobs.plainJava(Program.class);
        java.environment().put("JDK_JAVA_OPTIONS", options);
        assertThat(Jobs.succeed(java, folder)).endsWith("ok\n");
    }

    static final class Program {
        private static final Duration LONGER_THAN_A_REPORT_TAKES = Duration.ofMillis(3500);

        public static void main(String[] args) throws Exception {
            List<ExecutorService> executors = Stream.generate(Executors::newVirtualThreadPerTaskExecutor)
                    .limit(Integer.getInteger("executors", 0))
                    .toList();
            assertThatThrownBy(() -> awaitVirtualThread(() -> 0L)).hasMessageContaining("deadlock");
            awaitVirtualThread(() -> {
                Thread.sleep(LONGER_THAN_A_REPORT_TAKES);
                return 1L;
            });
            awaitVirtualThread(Program::handOverWork);
            awaitVirtualThread(Program::readLateInput);
            executors.forEach(ExecutorService::close);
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
