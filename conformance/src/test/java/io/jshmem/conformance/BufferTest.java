package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricLongArray;
import java.nio.file.Path;
import java.util.List;
import org.agrona.concurrent.AtomicBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agrona buffers on the heap. */
class BufferTest {
    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=udp"})
    void aBufferIsTheSameMemoryAsItsSlice(String settings) {
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            CasePe pe = new CasePe(shmem);
            SymmetricLongArray array = pe.longs(4);
            AtomicBuffer buffer = array.slice(1, 2).asBuffer();
            buffer.verifyAlignment();
            buffer.putLongVolatile(0, 10L + pe.me);
            array.atomicAdd(2, 5, pe.next);
            buffer.getAndAddLong(Long.BYTES, 1);
            pe.barrier();
            assertThat(array.get(1, pe.next)).isEqualTo(10L + pe.next);
            assertThat(array.toArray()).containsExactly(0, 10L + pe.me, 6, 0);
            assertThat(buffer.capacity()).isEqualTo(16);
            assertThatThrownBy(() -> buffer.getLong(16)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThat(array.slice(4, 0).asBuffer().capacity()).isZero();
        });
    }

    @Test
    void aBufferUsedAfterFinalizeDoesNotCrashTheJvm() {
        AtomicBuffer buffer;
        try (Shmem shmem = Shmem.init()) {
            buffer = shmem.heap().allocateLongs(1).asBuffer();
            buffer.putLong(0, 3);
        }
        System.gc();
        assertThat(buffer.getLong(0)).isEqualTo(3);
    }

    @Test
    void withoutAgronasJvmFlagTheErrorNamesIt(@TempDir Path folder) throws Exception {
        assertThat(Jobs.succeed(Jobs.plainJava(NoFlag.class), folder).lines())
                .hasSize(2)
                .allMatch(line -> line.contains("--add-opens java.base/jdk.internal.misc=ALL-UNNAMED"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=tcp", "shm.groups=1,1"})
    void tcpNeedsNoJvmFlagAndAutoMakesDoWithIt(String settings, @TempDir Path folder) throws Exception {
        assertThat(Jobs.succeed(Jobs.plainJava(Routes.class, settings), folder).lines())
                .containsExactly("Route[small=tcp, bulk=tcp]", "Route[small=tcp, bulk=tcp]");
    }

    static final class Routes {
        public static void main(String[] args) {
            Shmem.runThreads(2, Jobs.config(args[0]), shmem -> {
                Jobs.ring(shmem);
                IO.println(shmem.route(1 - shmem.myPe()));
            });
        }
    }

    static final class NoFlag {
        public static void main(String[] args) {
            List<Runnable> needAgrona = List.of(
                    () -> Shmem.run(shmem -> shmem.heap().allocateLongs(1).asBuffer()),
                    () -> Shmem.runThreads(2, ShmemConfig.defaults().withTransport("udp"), Jobs::ring));
            for (Runnable use : needAgrona) {
                IO.println(catchThrowableOfType(ShmemException.class, use::run).getMessage());
            }
        }
    }
}
