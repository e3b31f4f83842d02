package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jshmem.Codec;
import io.jshmem.Shmem;
import io.jshmem.ShmemProgram;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Items, calls and messages that nobody takes fail the job, with their counts. Nothing else does. */
@Timeout(60)
@Tag("system")
class LostItemsTest {
    private static final String[] NONE_OF_1000 = {
        "1000 of the 1000 items pushed to aggregators were never handled", "drain()"
    };

    static List<String> settings() {
        return List.of("transport=shm", "transport=shm check=true", "transport=net", "transport=net check=true");
    }

    private static void run(String settings, ShmemProgram program) {
        Shmem.runThreads(2, Jobs.config("heap.size=1m " + settings), program);
    }

    /** PE 1 is the last to come to the next collective, so it does not wait there, and runs no handler. */
    private static LongAggregator pushWithoutDrain(Shmem shmem) throws InterruptedException {
        LongAggregator items = LongAggregator.create(shmem.world(), (_, _) -> {});
        for (int i = 0; i < 1000 && shmem.myPe() == 0; i++) {
            items.push(i, 1);
        }
        Thread.sleep(300L * shmem.myPe());
        return items;
    }

    @ParameterizedTest
    @MethodSource("settings")
    void itemsThatAreLostAtACloseOrAtFinalizeFailTheJob(String settings) {
        assertThatThrownBy(() -> run(settings, LostItemsTest::pushWithoutDrain)).hasMessageContainingAll(NONE_OF_1000);
        assertThatThrownBy(() -> run(settings, shmem -> {
                    try (var _ = pushWithoutDrain(shmem)) {
                        shmem.barrierAll();
                    }
                }))
                .hasMessageContainingAll(NONE_OF_1000);
    }

    @ParameterizedTest
    @MethodSource("settings")
    void messagesThatAreNeverReceivedFailTheJob(String settings) {
        assertThatThrownBy(() -> run(settings, shmem -> {
                    Messenger messenger = Messenger.create(shmem);
                    messenger.send(Payload.of(new int[1]), 0, 0);
                    messenger.send(Payload.of(new int[1]), 1, 0);
                    if (shmem.myPe() == 0) {
                        messenger.receive(1, 1);
                    }
                }))
                .hasMessageContainingAll("3 of the 4 messages sent were never received", "receive()");
    }

    @Test
    void callsThatNeverRunFailTheJob() {
        assertThatThrownBy(() -> run("transport=shm", shmem -> {
                    try (var rpc = Rpc.create(shmem.world(), Codec.INT, Codec.INT, value -> value)) {
                        rpc.call(1, 0);
                    }
                }))
                .hasMessageContaining("2 of the 2 remote calls were never run");
    }

    @ParameterizedTest
    @MethodSource("settings")
    void whatEveryMemberDiscardsIsNotMissed(String settings) {
        assertThatCode(() -> run(settings, shmem -> {
                    LongAggregator items = pushWithoutDrain(shmem);
                    var rpc = Rpc.create(shmem.world(), Codec.INT, Codec.INT, value -> value);
                    Messenger messenger = Messenger.create(shmem);
                    rpc.call(1, 0);
                    items.push(1, 0);
                    messenger.send(Payload.of(new int[1]), 0, 0);
                    items.discard();
                    rpc.close();
                    rpc.discard();
                    messenger.discard();
                }))
                .doesNotThrowAnyException();
    }

    @Test
    void aDiscardHidesNoOtherAggregatorsLoss() {
        assertThatThrownBy(() -> run("transport=shm", shmem -> {
                    LongAggregator.create(shmem.world(), (_, _) -> {}).discard();
                    pushWithoutDrain(shmem);
                }))
                .hasMessageContainingAll(NONE_OF_1000);
    }

    @Test
    void anExceptionThatCausedTheLossIsTheOnlyNews() {
        Throwable thrown = catchThrowable(() -> Shmem.testThreads(3, shmem -> {
            try (shmem;
                    var items = LongAggregator.create(shmem.world(), (_, _) -> {})) {
                items.push(1, 0);
                items.push(Long.parseLong("n/a"), 0);
                items.drain();
            }
        }));

        assertThat(thrown).isInstanceOf(NumberFormatException.class);
        assertThat(thrown.getSuppressed()).noneMatch(other -> other.toString().contains("drain"));
    }

    @Test
    void anExceptionThatTheProgramCatchesHidesNoLoss() {
        assertThatThrownBy(() -> run("transport=shm", shmem -> {
                    try (shmem;
                            var items = LongAggregator.create(shmem.world(), (_, _) -> {})) {
                        items.push(1, 0);
                        throw new IOException("no input");
                    } catch (IOException caught) {
                        assertThat(caught).hasNoSuppressedExceptions();
                    }
                }))
                .hasMessageContaining("an exception left the block");
    }

    static final class Undrained {
        public static void main(String[] args) {
            try (var items = LongAggregator.create(Shmem.startPes().world(), (_, _) -> {})) {
                items.push(1, 0);
            }
        }
    }

    @Test
    void aLossThatTheFinalizeAtExitFindsSetsTheStatus() throws Exception {
        Process process = Jobs.plainJava(Undrained.class).start();

        assertThat(process.getInputStream().readAllBytes()).asString().contains("1 of the 1 items");
        assertThat(process.waitFor()).isOne();
    }

    /** The second thread may be in the middle of a batch when the first has seen its item handled, and closes. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itemsThatAnotherThreadHandlesAreNotMissed(boolean drains) {
        AtomicLong total = new AtomicLong();
        run("transport=shm", shmem -> {
            var service = Rpc.create(shmem.world(), Codec.LONG, Codec.LONG, value -> value);
            AtomicBoolean stop = new AtomicBoolean();
            Thread server = Thread.ofPlatform().start(() -> {
                while (!stop.get()) {
                    service.progress();
                    Thread.yield();
                }
            });
            for (int round = 0; round < 2000; round++) {
                AtomicBoolean handled = new AtomicBoolean();
                try (var items =
                        LongAggregator.create(shmem.world(), (_, _) -> handled.set(total.incrementAndGet() > 0))) {
                    items.push(1, 1 - shmem.myPe());
                    if (drains) {
                        items.drain();
                    } else {
                        items.progress();
                        shmem.waitUntil(handled::get);
                    }
                }
            }
            stop.set(true);
            server.join();
        });

        assertThat(total).hasValue(4000);
    }
}
