package io.jshmem.fabric;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.fabric.FakeProvider.FakeEndpoint;
import io.jshmem.fabric.FakeProvider.Fault;
import io.jshmem.runtime.network.protocol.DamagedTraffic;
import io.jshmem.runtime.network.protocol.Model;
import io.jshmem.runtime.network.protocol.Simulation;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The protocol on a fake provider, with one thread and a simulated clock. */
class FabricTransportTest {
    private static final long NONCE = 77;

    private final StreamCredentials credentials = new StreamCredentials("the secret of this job".getBytes(UTF_8));
    private List<FakeEndpoint> endpoints = List.of();

    private Simulation job(int nPes, long heapBytes, long seed) {
        endpoints = new FakeProvider(nPes, seed).endpoints;
        List<EndpointAddress> addresses = IntStream.range(0, nPes)
                .mapToObj(pe -> new EndpointAddress(
                        InetAddress.getLoopbackAddress(),
                        0,
                        0,
                        0,
                        1500,
                        NONCE,
                        HexFormat.of().formatHex(endpoints.get(pe).name()),
                        "host" + pe))
                .toList();
        return new Simulation(
                addresses,
                heapBytes,
                new SplittableRandom(seed),
                pe -> new FabricTransport(pe, endpoints.get(pe), null, credentials, false, () -> "the fake card"),
                pe -> endpoints.get(pe).isReady());
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 1500", "2, 2, 1500", "3, 3, 400", "5, 4, 150"})
    void operationsBetweenAllPairsMatchTheModel(int nPes, long seed, int calls) {
        Simulation job = job(nPes, Model.heapBytes(nPes, 1 << 20), seed);
        List<Model> models = new ArrayList<>();
        List<Integer> targets = new ArrayList<>();
        for (int pe = 0; pe < nPes; pe++) {
            for (int distance = 1; distance < nPes; distance++) {
                targets.add((pe + distance) % nPes);
                models.add(new Model(job.pe(pe).context, job.pe(pe).heap, nPes, pe, targets.getLast(), seed));
            }
        }
        for (int call = 0; call < calls; call++) {
            models.forEach(Model::step);
        }
        for (int i = 0; i < models.size(); i++) {
            models.get(i).finish(job.pe(targets.get(i)).heap);
        }
    }

    @Test
    void messageNumbersWrapAround() {
        Simulation job = job(2, 4096, 5);
        for (int i = 0; i < 70_000; i++) {
            assertThat(job.pe(0).context.atomic(AtomicOp.ADD, 0, Long.BYTES, 1, 0, 1))
                    .isEqualTo(i);
        }
    }

    @Test
    void moreSendersThanSlotsAllGetThrough() {
        int nPes = SlotPool.RECEIVE_SLOTS + 5;
        int bytes = 1 << 20;
        Simulation job = job(nPes, bytes + 4096, 6);
        for (int pe = 1; pe < nPes; pe++) {
            job.pe(pe).context.putSignal(0, job.pe(pe).heap, 0, bytes, bytes, AtomicOp.ADD, 1, 0, false);
        }
        job.runUntil(() -> job.pe(0).heap.get(JAVA_LONG, bytes) == nPes - 1);

        assertThat(endpoints.get(0).mostUnexpected).isGreaterThan(SlotPool.RECEIVE_SLOTS);
        assertThat(endpoints.subList(1, nPes))
                .as("each has connected only to the peer that it uses")
                .allMatch(endpoint -> endpoint.inserted == 1);
    }

    @Test
    void aPeThatDoesNotPollIsSentOnlyOneWindow() {
        Simulation job = job(2, 4096, 7);
        job.pe(1).stopped = true;
        for (int i = 1; i <= 100; i++) {
            job.pe(0).context.signal(0, AtomicOp.SWAP, i, 1);
            job.runFor(Duration.ofMillis(1));
        }
        assertThat(endpoints.get(1).mostUnexpected).isEqualTo(16);

        job.pe(1).stopped = false;
        job.pe(0).context.quiet();
        assertThat(job.pe(1).heap.get(JAVA_LONG, 0)).isEqualTo(100);
    }

    @Test
    void longTransfersLeaveSendSlotsForOtherPeers() {
        int bytes = 16 << 20;
        Simulation job = job(5, bytes + 4096, 8);
        ContextCore context = job.pe(0).context;
        context.store(0, Long.BYTES, 1, 4);
        for (int pe = 1; pe < 4; pe++) {
            context.putSignal(0, job.pe(0).heap, 0, bytes, bytes, AtomicOp.SWAP, 1, pe, false);
        }
        context.put(0, job.pe(0).heap, 0, 200_000, 4, false);
        context.quiet(4);

        assertThat(job.pes.subList(1, 4)).allMatch(pe -> pe.heap.get(JAVA_LONG, bytes) == 0);
    }

    @ParameterizedTest
    @CsvSource({
        "REJECT, 8, cannot send: error 5",
        "FAIL_SEND, 8, a send failed: retries exceeded",
        "FAIL_SEND, 100000, a send failed: retries exceeded"
    })
    void aFailedPutSoonAbortsTheJobWithTheCause(Fault fault, int bytes, String cause) {
        Simulation job = job(2, 200_000, 9);
        job.stepNs = 100_000;
        endpoints.get(0).fault = fault;
        assertThatThrownBy(() -> {
                    job.pe(0).context.put(0, new byte[bytes], 0, bytes, 1);
                    job.pe(0).context.quiet();
                })
                .hasMessageContainingAll("no answer from PE 1 on host1", "the fake card: " + cause);
        assertThat(job.elapsed()).isLessThan(Simulation.TIMEOUT);
    }

    /** PE 1 answers a get, and so has nothing of its own to wait for. */
    @ParameterizedTest
    @CsvSource({"FAIL_SEND, 1, a send failed: retries exceeded", "FAIL_RECEIVE, 0, a receive failed: remote abort"})
    void aLostAnswerSoonAbortsTheJobWithTheCause(Fault fault, int noticing, String cause) {
        Simulation job = job(2, 200_000, 10);
        job.stepNs = 100_000;
        job.pe(0).context.load(0, Long.BYTES, 1);
        job.runFor(Duration.ofSeconds(1));
        endpoints.get(1).fault = fault;
        job.pe(0).context.get(0, job.pe(0).heap, 0, 100_000, 1, false);
        job.runUntil(() -> !job.pe(noticing).job.isRunning());

        assertThatThrownBy(job.pe(noticing).job::check).hasMessageContaining(cause);
        assertThat(job.elapsed()).isLessThan(Simulation.TIMEOUT);
    }

    @Test
    void messagesWithoutTheSecretChangeNothingAndHoldNoSlot() {
        Simulation job = job(3, 4096, 11);
        long genuine = credentials.token(1, 0, NONCE);
        long otherJob = new StreamCredentials("the secret of another".getBytes(UTF_8)).token(1, 0, NONCE);
        for (int round = 0; round < SlotPool.RECEIVE_SLOTS; round++) {
            endpoints.get(0).deliver(message(otherJob, 1, 64));
            endpoints.get(0).deliver(message(credentials.token(1, 0, NONCE + 1), 1, 64));
            endpoints.get(0).deliver(message(genuine, 2, 64));
            endpoints.get(0).deliver(message(genuine, 3, 64));
            endpoints.get(0).deliver(message(genuine, -2, 64));
            endpoints.get(0).deliver(message(genuine, 1, 64).slice(0, FabricHeader.BYTES - 1));
            endpoints.get(0).deliver(message(otherJob, 1, SlotPool.SLOT_BYTES + 1));
        }
        job.runUntil(() -> !endpoints.get(0).isReady());
        assertThat(endpoints.get(0).inserted).isZero();

        job.pe(1).context.store(8, Long.BYTES, 42, 0);
        job.pe(1).context.quiet();
        assertThat(job.pe(0).heap.get(JAVA_LONG, 8)).isEqualTo(42);
        assertThat(job.pe(0).job.isRunning()).isTrue();
    }

    @Test
    void theSameBytesWithTheSecretReachTheProtocol() {
        Simulation job = job(2, 4096, 12);
        endpoints.get(0).deliver(message(credentials.token(1, 0, NONCE), 1, 64));
        job.runUntil(() -> !job.pe(0).job.isRunning());

        assertThatThrownBy(job.pe(0).job::check).hasMessageContaining("rejected a message from PE 1");
    }

    @Test
    void damagedMessagesGiveTheTransportsOwnErrors() {
        DamagedTraffic.check(
                (seed, damage) -> {
                    Simulation job = job(2, DamagedTraffic.HEAP, seed);
                    endpoints.forEach(endpoint -> endpoint.damage = damage);
                    return job;
                },
                "rejected a message from PE",
                "has had no answer from PE",
                "came twice, or outside the window");
    }

    /** Returns a first message whose data is no valid operation. */
    private static ByteBuffer message(long token, int from, int bytes) {
        ByteBuffer message = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        while (message.hasRemaining()) {
            message.put((byte) -1);
        }
        FabricHeader.write(message, 0, token, from, 0, 0);
        return message.clear();
    }
}
