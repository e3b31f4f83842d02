package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Codec;
import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.aggregate.Aggregator;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages, items and replies that have no taker yet hold their sender back, unless nothing else can move. */
@Timeout(100)
@Tag("system")
class BackPressureTest {
    private static final int MIB = 1 << 20;

    /** Each scenario moves several times the Java heap of a PE. */
    static final class Program {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                fromOnePeAfterAnother(shmem);
                largeReplies(shmem);
                handlersThatPush(shmem);
                neverReceived(shmem);
            });
        }

        private static void fromOnePeAfterAnother(Shmem shmem) throws InterruptedException {
            Messenger messenger = Messenger.create(shmem);
            Payload buffer = Payload.of(new byte[2 * MIB]);
            for (int pe = 1; pe < shmem.nPes(); pe++) {
                Thread.sleep(shmem.myPe() == 1 && pe == 1 ? 1000 : 0);
                for (int i = 0; i < 100; i++) {
                    if (shmem.myPe() == 0) {
                        messenger.receive(buffer, 0, pe);
                    } else if (shmem.myPe() == pe) {
                        messenger.send(buffer, 0, 0);
                    }
                }
            }
            messenger.destroy();
        }

        /** PEs 0 and 1 call each other, and PE 2 calls itself. */
        private static void largeReplies(Shmem shmem) {
            byte[] block = new byte[MIB];
            try (var fetch = Rpc.create(shmem.world(), Codec.INT, Codec.BYTE_ARRAY, _ -> block)) {
                ArrayDeque<Pending<byte[]>> calls = new ArrayDeque<>();
                for (int i = 0; i < 300; i++) {
                    calls.add(fetch.call(i, shmem.myPe() == 2 ? 2 : 1 - shmem.myPe()));
                }
                while (!calls.isEmpty()) {
                    Expect.equal(MIB, calls.remove().await().length, "a reply");
                }
                fetch.drain();
            }
        }

        private static void handlersThatPush(Shmem shmem) throws InterruptedException {
            long[] handled = {0};
            try (var items = LongAggregator.create(shmem.world(), (self, count) -> {
                handled[0]++;
                for (long i = 0; i < count; i++) {
                    self.push(0, 1);
                }
            })) {
                for (int i = 0; i < 200 && shmem.myPe() == 0; i++) {
                    items.push(100_000, 0);
                }
                Thread.sleep(shmem.myPe() == 1 ? 1000 : 0);
                items.drain();
            }
            Expect.equal(20_000_200, shmem.world().reduce(ReduceOp.SUM, handled[0]), "the items");
        }

        private static void neverReceived(Shmem shmem) {
            Messenger messenger = Messenger.create(shmem);
            Payload buffer = Payload.of(new byte[2 * MIB]);
            for (int i = 0; i < 100 && shmem.myPe() == 1; i++) {
                messenger.send(buffer, 0, 0);
            }
            messenger.discard();
        }
    }

    @Tag("system")
    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net"})
    void aSmallJavaHeapIsEnough(String settings) {
        assertThat(Jobs.succeed(Jobs.processes(3, Program.class, settings).jvmOptions("-Xmx96m")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net", "check=true"})
    void sendsThatCrossOrComeBeforeABarrierFinish(String settings) {
        Shmem.runThreads(3, Jobs.config(settings), shmem -> {
            Messenger messenger = Messenger.create(shmem);
            int other = shmem.myPe() == 2 ? 2 : 1 - shmem.myPe();
            Payload buffer = Payload.of(new byte[40 * MIB]);
            messenger.send(buffer, 0, other);
            messenger.send(buffer, 1, other);
            shmem.barrierAll();
            assertThat(messenger.receive(buffer, 1, other).tag()).isOne();
            assertThat(messenger.receive(buffer, 0, other).tag()).isZero();
        });
    }

    @Test
    void aPeThatOnlyPollsSeesAHeldMessageAndGetsPastIt() {
        Shmem.runThreads(2, shmem -> {
            Messenger messenger = Messenger.create(shmem);
            if (shmem.myPe() == 1) {
                messenger.send(Payload.of(new byte[40 * MIB]), 0, 0);
                messenger.send(Payload.of(new byte[1]), 1, 0);
                return;
            }
            long start = System.nanoTime();
            while (messenger.probe(0, 1).isEmpty()) {
                Thread.sleep(1);
            }
            long seen = System.nanoTime();
            while (messenger.probe(1, 1).isEmpty()) {
                Thread.sleep(1);
            }
            assertThat(seen - start).as("the time until the held message shows").isLessThan(System.nanoTime() - seen);
            assertThat(messenger.receive(0, 1).payload().length()).isEqualTo(40 * MIB);
            messenger.receive(1, 1);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net", "check=true"})
    void aCollectiveRunsHandlersWhenNothingElseCanMove(String settings) {
        AtomicLong handled = new AtomicLong();
        Shmem.runThreads(3, Jobs.config(settings), shmem -> {
            Team team = shmem.world();
            try (var rpc = Rpc.create(team, Codec.INT, Codec.INT, value -> -value);
                    var items = LongAggregator.create(team, (_, _) -> handled.incrementAndGet())) {
                for (int i = 0; i < 1000 && shmem.myPe() == 0; i++) {
                    assertThat(rpc.call(i, 1).await()).isEqualTo(-i);
                }
                team.reduce(ReduceOp.SUM, 1);
                for (int i = 0; i < 5_000_000 && shmem.myPe() == 0; i++) {
                    items.push(i, 1);
                }
                team.reduce(ReduceOp.SUM, 1);
                items.drain();
            }
        });

        assertThat(handled).hasValue(5_000_000);
    }

    /** Each PE's handlers make more for the other than the two may buffer, and both wait for room. */
    @Test
    void handlersThatFloodEachOtherFinish() {
        AtomicLong handled = new AtomicLong();
        Shmem.runThreads(2, shmem -> {
            try (Aggregator<byte[]> items = Aggregator.create(shmem.world(), Codec.BYTE_ARRAY, (self, item) -> {
                handled.incrementAndGet();
                for (int i = 0; i < 100 && item.length == 0; i++) {
                    self.push(new byte[MIB], 1 - shmem.myPe());
                }
            })) {
                items.push(new byte[0], shmem.myPe());
                items.drain();
            }
        });

        assertThat(handled).hasValue(202);
    }
}
