package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the exchange needs beyond the suite's usual jobs: more PEs, loss, and sizes past the heap. */
class ExchangeTest {
    private static final ShmemConfig SMALL = ShmemConfig.defaults().withHeapSize(8 << 20);

    private static void runCases(int pes, ShmemConfig config, String... filters) {
        List<Case> cases = Suite.select(List.of(filters));
        List<String> report = new ArrayList<>();
        Shmem.runThreads(pes, config, shmem -> Suite.run(shmem, cases, report::add));
        assertThat(report.getLast()).startsWith(cases.size() + " cases passed on " + pes + " PEs");
    }

    /** Past 16 PEs, senders ring different doorbells. {@link ConformanceTest} has the smallest jobs. */
    @Tag("system")
    @ParameterizedTest
    @ValueSource(ints = {5, 18})
    void everyPatternPassesOnSharedMemory(int pes) {
        runCases(pes, SMALL, "message.", "exchange.", "scatter.");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyPatternPassesOverUdpWithLoss(int pes) {
        runCases(pes, SMALL.withTransport("udp").with("udp.loss", "0.05"), "exchange.");
    }

    @Tag("system")
    @ParameterizedTest
    @ValueSource(ints = {5, 9})
    void everyPatternPassesOverUdpWithLossOnMorePes(int pes) {
        everyPatternPassesOverUdpWithLoss(pes);
    }

    @Test
    void aMessageMayBeLargerThanTheSymmetricHeap() {
        Shmem.runThreads(2, SMALL, shmem -> {
            Messenger messenger = Messenger.create(shmem);
            int other = 1 - shmem.myPe();
            byte[] sent = Bytes.pattern(32 << 20, shmem.myPe());
            List<Message> got = messenger.exchange(List.of(new Message(other, Payload.of(sent))));
            Expect.equal(
                    Bytes.pattern(32 << 20, other), got.getFirst().payload().bytes(), "32 MiB");
        });
    }

    /** In the exchange's barrier PE 3 hears of PE 0 only through PE 1. */
    @Test
    void aPeThatClosesDuringAnExchangeCostsTheOthersNoMessage() {
        Shmem.runThreads(4, SMALL, shmem -> {
            try (Messenger messenger = Messenger.create(shmem)) {
                if (shmem.myPe() == 0) {
                    Thread.sleep(200);
                    messenger.exchange(List.of(new Message(3, Payload.of(new int[] {7}))));
                } else if (shmem.myPe() == 1) {
                    messenger.startExchange(List.of());
                } else {
                    assertThat(messenger.exchange(List.of())).hasSize(shmem.myPe() == 3 ? 1 : 0);
                }
            }
        });
    }

    @Test
    void aSendThatIsStillQueuedWhenItsArrayIsExposedArrives() {
        Shmem.runThreads(2, SMALL, shmem -> {
            var array = shmem.heap().allocateLongs(4096);
            array.fill(7);
            try (Messenger messenger = Messenger.create(shmem)) {
                if (shmem.myPe() == 0) {
                    messenger.startSend(Payload.of(new byte[4 << 20]), 0, 1);
                    messenger.startSend(Payload.of(array), 1, 1);
                } else {
                    Thread.sleep(200);
                    long[] got = new long[4096];
                    messenger.receive(Payload.of(new byte[4 << 20]), 0, 0);
                    messenger.receive(Payload.of(got), 1, 0);
                    assertThat(got).containsOnly(7);
                }
                messenger.expose(array);
            }
        });
    }

    @Test
    void aThreadMaySendToAConfinedBufferOfItsOwnPe() {
        Shmem.runThreads(1, SMALL, shmem -> {
            try (Arena arena = Arena.ofConfined();
                    Messenger messenger = Messenger.create(shmem)) {
                MemorySegment buffer = arena.allocate(1);
                var receive = messenger.startReceive(Payload.of(buffer), 0, 0);
                CompletableFuture.runAsync(() -> messenger.send(Payload.of(new byte[] {7}), 0, 0))
                        .join();
                receive.await();
                assertThat(buffer.toArray(ValueLayout.JAVA_BYTE)).containsExactly(7);
            }
        });
    }

    /** Messages of this size leave at once, and each waits in the ring for a moment, in case its receive is about to come. */
    @Test
    @Timeout(60)
    void destroyReportsMessagesThatAreStillInTheRing() {
        Semaphore sent = new Semaphore(0);
        Shmem.runThreads(2, SMALL, shmem -> {
            Messenger messenger = Messenger.create(shmem);
            if (shmem.myPe() == 0) {
                for (int i = 0; i < 8; i++) {
                    messenger.send(Payload.of(new byte[32 << 10]), 0, 1);
                }
                sent.release();
                messenger.destroy();
            } else {
                sent.acquire();
                Thread.sleep(20);
                assertThatThrownBy(messenger::destroy).hasMessageContainingAll("never received", "nor 7 more");
            }
        });
    }

    /** It may be larger than the receiver's Java heap. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    @Timeout(60)
    void aMessageThatDoesNotFitItsBufferIsNotStored(int sender) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Payload large = Payload.of(new byte[16 << 20]);
        Shmem.runThreads(2, SMALL, shmem -> {
            Messenger messenger = Messenger.create(shmem);
            var receive = messenger.startReceive(Payload.of(new byte[1]), 0, sender);
            long before = threads.getCurrentThreadAllocatedBytes();
            shmem.barrierAll();
            if (shmem.myPe() == sender) {
                messenger.send(large, 0, 0);
                messenger.send(Payload.of(new byte[] {7}), 0, 0);
            }
            if (shmem.myPe() == 0) {
                assertThat(messenger.receive(0, sender).payload().bytes()).containsExactly(7);
                long allocated = threads.getCurrentThreadAllocatedBytes() - before;
                assertThat(allocated).isLessThan(large.byteSize());
                assertThatThrownBy(receive::await).hasMessageContaining("does not fit");
            }
            messenger.destroy();
        });
    }

    /** The first message is held back until another thread receives it, and that thread then meets the exchange's. */
    @Test
    @Timeout(60)
    void anExchangeWaitsForItsOwnMessageToAConfinedRoom() {
        Shmem.runThreads(1, SMALL, shmem -> {
            try (Arena arena = Arena.ofConfined();
                    Messenger messenger = Messenger.create(shmem)) {
                Payload large = Payload.of(new byte[33 << 20]);
                messenger.startSend(large, 0, 0);
                var exchange =
                        messenger.startExchange(List.of(new Message(0, Payload.of(new int[] {7}))), arena.allocate(8));
                CompletableFuture.runAsync(() -> messenger.receive(large, 0, 0)).join();
                List<Message> got = exchange.await();
                assertThat(got).hasSize(1);
                assertThat(got.getFirst().payload().ints()).containsExactly(7);
            }
        });
    }

    /** Were a receive to pass the other PE's messages one by one, this would take ten billion steps. */
    @Test
    void aReceiveByPeDoesNotSearchAmongOtherPesMessages() {
        int count = 100_000;
        Shmem.runThreads(3, SMALL, shmem -> {
            Messenger messenger = Messenger.create(shmem);
            for (int sender = 1; sender <= 2; sender++) {
                for (int i = 0; shmem.myPe() == sender && i < count; i++) {
                    messenger.send(Payload.of(new int[] {i}), i % 1000, 0);
                }
                shmem.barrierAll();
            }
            for (int i = 0; shmem.myPe() == 0 && i < 2 * count; i++) {
                Expect.equal(
                        i % count,
                        messenger
                                .receive(Messenger.ANY, 2 - i / count)
                                .payload()
                                .ints()[0],
                        "a message");
            }
            messenger.destroy();
        });
    }

    @Test
    void messagesLieInTheRoomThatWasGivenWhileTheyFit() {
        Shmem.runThreads(1, SMALL, shmem -> {
            int[] room = new int[5];
            List<Message> outgoing = List.of(
                    new Message(0, Payload.of(new int[] {1})),
                    new Message(0, Payload.of(new int[] {2, 3, 4, 5})),
                    new Message(0, Payload.of(new int[] {6, 7})));
            List<Message> got = Messenger.create(shmem).exchange(outgoing, MemorySegment.ofArray(room));
            assertThat(room).containsExactly(1, 0, 6, 7, 0);
            assertThat(got.get(1).payload().ints()).containsExactly(2, 3, 4, 5);
        });
    }

    @Test
    void pesThatCallDifferentFormsAreToldSoInsteadOfHanging() {
        assertThatThrownBy(() -> Shmem.runThreads(2, SMALL, shmem -> {
                    Messenger messenger = Messenger.create(shmem);
                    if (shmem.myPe() == 0) {
                        messenger.exchange(List.of());
                    } else {
                        messenger.exchange(List.of(), new int[] {0});
                    }
                }))
                .hasMessageContaining("all must use the same form");
    }

    @Test
    void aSenderThatWasNotNamedIsReported() {
        assertThatThrownBy(() -> Shmem.runThreads(
                        1,
                        SMALL,
                        shmem -> Messenger.create(shmem)
                                .exchange(List.of(new Message(0, Payload.of(new int[2]))), new int[0])))
                .hasMessageContaining("2 ints with tag 0 from world PE 0 was not expected");
    }
}
