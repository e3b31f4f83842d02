package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemProgram;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A free or a collective waits for the nonblocking operations whose memory it would disturb. */
@Timeout(60)
@ParameterizedClass
@ValueSource(strings = {"transport=shm", "transport=net"})
record OperandsInFlightTest(String settings) {
    private static final int LENGTH = 1 << 20;

    private void run(ShmemProgram program) {
        Shmem.runThreads(3, Jobs.config("heap.size=32m " + settings), program);
    }

    private static SymmetricLongArray filled(Shmem shmem, long value) {
        SymmetricLongArray array = shmem.heap().allocateLongs(LENGTH);
        array.fill(value);
        return array;
    }

    private static void expectAll(long value, long[] array) {
        assertThat(Arrays.stream(array).filter(element -> element != value).count())
                .as("elements other than %d", value)
                .isZero();
    }

    @Test
    void aFreeOrAReallocationWaitsForACollective() {
        run(shmem -> {
            SymmetricLongArray first = filled(shmem, 1);
            var sum = shmem.world().startReduce(ReduceOp.SUM, first);
            shmem.heap().free(first);
            SymmetricLongArray second = filled(shmem, 5);
            sum.await();
            expectAll(5, second.toArray());

            filled(shmem, 0);
            shmem.world().startReduce(ReduceOp.SUM, second);
            expectAll(
                    15,
                    shmem.heap().reallocate(second, LENGTH + 8).slice(0, LENGTH).toArray());
        });
    }

    @Test
    void collectivesOnOneArrayTakeEffectInTheOrderOfTheirCalls() {
        run(shmem -> {
            Team twin = shmem.world().split(0, 0);
            SymmetricLongArray symmetric = filled(shmem, 1);
            long[] plain = symmetric.toArray();
            shmem.world().startReduce(ReduceOp.SUM, symmetric);
            twin.startReduce(ReduceOp.SUM, symmetric);
            shmem.world().reduce(ReduceOp.SUM, symmetric, symmetric);
            shmem.world().startReduce(ReduceOp.SUM, plain);
            twin.startReduce(ReduceOp.SUM, plain);
            shmem.world().reduce(ReduceOp.SUM, plain);

            expectAll(27, symmetric.toArray());
            expectAll(27, plain);
        });
    }

    @Test
    void aFreeCompletesOtherContextsAndMessages() {
        run(shmem -> {
            Messenger messenger = Messenger.create(shmem);
            int next = (shmem.myPe() + 1) % 3;
            SymmetricLongArray sent = filled(shmem, 1);
            SymmetricLongArray written = filled(shmem, 0);
            Payload stale = Payload.of(written);
            var never = messenger.startReceive(stale, 1, next);
            messenger.startSend(Payload.of(sent), 0, next);
            written.on(shmem.createContext()).putNbi(0, sent.toArray(), 0, LENGTH, next);
            shmem.heap().free(written);
            shmem.heap().free(sent);

            expectAll(0, shmem.heap().allocateLongs(2L * LENGTH).toArray());
            expectAll(1, messenger.receive(0, Messenger.ANY).payload().longs());
            assertThatThrownBy(never::await).hasMessageContaining("was freed");
            assertThatThrownBy(() -> messenger.send(stale, 0, next)).hasMessageContaining("after it was freed");
        });
    }
}
