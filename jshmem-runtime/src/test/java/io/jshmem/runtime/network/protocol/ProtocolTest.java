package io.jshmem.runtime.network.protocol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.network.protocol.Simulation.Member;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol on streams in memory: no socket, no thread and no sleep. */
class ProtocolTest {
    private static final int ROOMY = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        "1, 300, false",
        "2, 70000, false",
        "3, 1048576, false",
        "4, 300, true",
        "5, 70000, true",
        "6, 1048576, true"
    })
    void interleavedOperationsOfThreePesMatchTheModel(long seed, int capacity, boolean multiRail) {
        MemorySimulation job = new MemorySimulation(3, Model.heapBytes(3, 256 << 10), seed, capacity, multiRail);
        List<Model> models = new ArrayList<>();
        for (int pair = 0; pair < 6; pair++) {
            Member member = job.pe(pair / 2);
            models.add(new Model(member.context, member.heap, 3, pair / 2, (pair / 2 + 1 + pair % 2) % 3, seed));
        }
        Random random = new Random(seed);
        for (int call = 0; call < (capacity < 1000 ? 1500 : 10_000); call++) {
            models.get(random.nextInt(6)).step();
            if (random.nextInt(8) == 0) {
                job.step();
            }
        }
        for (int pair = 0; pair < 6; pair++) {
            models.get(pair).finish(job.pe((pair / 2 + 1 + pair % 2) % 3).heap);
        }
        assertThat(job.udp.sentBytes() > 0).isEqualTo(multiRail);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSignalNeverOvertakesItsDataOrEarlierPuts(boolean multiRail) {
        int size = 100_000;
        MemorySimulation job = new MemorySimulation(2, 8 + 2 * size, 7, 20_000, multiRail);
        MemorySegment target = job.pe(1).heap;
        job.afterStep = () -> {
            long signal = target.get(JAVA_LONG, 0);
            assertThat(target.get(JAVA_BYTE, 8 + size - 1)).isGreaterThanOrEqualTo((byte) signal);
            assertThat(target.get(JAVA_BYTE, 8 + 2 * size - 1)).isGreaterThanOrEqualTo((byte) signal);
        };
        Random random = new Random(7);
        for (int round = 1; round <= 100; round++) {
            MemorySegment source = job.pe(0).heap.fill((byte) round);
            int first = 1 + random.nextInt(random.nextBoolean() ? size : 100);
            int second = 1 + random.nextInt(random.nextBoolean() ? size : 100);
            job.pe(0).context.put(8 + size - first, source, 0, first, 1);
            job.pe(0).context.putSignal(8 + 2 * size - second, source, 0, second, 0, AtomicOp.ADD, 1, 1, true);
        }
        job.runUntil(() -> target.get(JAVA_LONG, 0) == 100);
    }

    @Test
    void largeNonblockingCallsReturnWithoutWaitingAndFinishWithNoFurtherCall() {
        int size = 64 << 20;
        MemorySimulation job = new MemorySimulation(2, 2L * size, 8, ROOMY, true);
        Member caller = job.pe(0);
        MemorySegment other = job.pe(1).heap;
        caller.heap.asSlice(0, size).fill((byte) 1);
        other.asSlice(size, size).fill((byte) 2);

        caller.context.put(0, caller.heap, 0, size, 1, false);
        caller.context.get(size, caller.heap, size, size, 1, false);

        assertThat(caller.idleRounds).isZero();
        assertThat(job.tcp.sentBytes()).isLessThanOrEqualTo(ROOMY);
        job.runUntil(() -> caller.heap.get(JAVA_BYTE, 2L * size - 1) == 2);
        assertThat(caller.heap.mismatch(other)).isEqualTo(-1);
    }

    @Test
    void aNonblockingGetBehindASlowPutReturnsWithoutWaiting() {
        int size = 1 << 20;
        MemorySimulation job = new MemorySimulation(2, size, 28, 1000, false);
        job.stepNs = 1_000_000;
        Member caller = job.pe(0);
        caller.context.put(0, caller.heap, 0, size, 1, false);
        job.runUntil(() -> job.tcp.sentBytes(0) > size * 3 / 4);
        caller.context.get(0, new long[1], 0, Long.BYTES, 1, false);

        assertThat(caller.idleRounds).isZero();
    }

    @Test
    void aPatchOfManyPlanesIsOneMessage() {
        MemorySimulation job = new MemorySimulation(2, 1 << 20, 24, ROOMY, false);
        ContextCore context = job.pe(0).context;
        context.load(0, Long.BYTES, 1);
        long before = job.tcp.sentBytes();
        StridedShape cube = new StridedShape().reset(256).repeat(32, 512, 256).repeat(32, 1 << 15, 8192);
        long[] ones = new long[32 * 32 * 32];
        Arrays.fill(ones, 1);
        long[] sums = new long[ones.length];
        context.putStrided(0, ones, 0, cube, 1, false);
        context.accumulate(AtomicOp.ADD, Long.BYTES, 0, ones, 0, cube, 1);
        context.getStrided(0, sums, 0, cube, 1, true);
        assertThat(sums).containsOnly(2);
        assertThat(job.tcp.sentBytes() - before - 3 * cube.bytes())
                .as("the bytes of all headers")
                .isBetween(1L, 400L);
    }

    @ParameterizedTest
    @CsvSource({"128, 1", "256, 2", "1024, 9"})
    void aLongPutIsWrittenInPieces(int kibibytes, int writes) {
        int size = kibibytes << 10;
        MemorySimulation job = new MemorySimulation(2, size, 8, 2 * ROOMY, false);
        job.tcp.stopCutting();
        job.pe(0).context.put(0, job.pe(0).heap.fill((byte) 1), 0, size, 1, false);
        job.runUntil(() -> job.pe(1).heap.get(JAVA_BYTE, size - 1) == 1);
        assertThat(job.tcp.writes(0)).isEqualTo(writes);
    }

    @ParameterizedTest
    @CsvSource({"1500, 122", "9000, 122", "65536, 512"})
    void thePiecesFollowTheMtu(int mtu, int kibibytes) {
        BufferPool buffers = new BufferPool(Arena.ofAuto().allocate(ROOMY), mtu, 30 << 10);
        assertThat(buffers.spanToWrite(0, ROOMY).remaining()).isEqualTo(kibibytes << 10);
    }

    @Test
    void aSmallPutLeavesWithNoFurtherCallAndItsArrivalWakesWaiters() {
        MemorySimulation job = new MemorySimulation(2, 64, 9, ROOMY, true);
        for (long value = 1; value <= 50; value++) {
            // Long enough for both progress threads to fall asleep.
            job.runFor(Duration.ofMillis(5));
            int wakings = job.pe(1).wakings;
            long awaited = value;
            job.pe(0).context.store(0, Long.BYTES, value, 1);
            job.runUntil(() -> job.pe(1).heap.get(JAVA_LONG, 0) == awaited);
            assertThat(job.pe(1).wakings).isGreaterThan(wakings);
        }
    }

    @Test
    void pesThatFloodEachOtherWithRequestsThroughFullStreamsAllGetTheirAnswers() {
        int calls = 5 * PendingRequests.CAPACITY;
        MemorySimulation job = new MemorySimulation(2, 64, 10, 50, false);
        long[][] fetched = new long[2][calls];
        for (int call = 0; call < 2 * calls; call++) {
            int pe = call % 2;
            job.pe(pe).context.atomicNbi(AtomicOp.ADD, 0, Long.BYTES, 1, 0, fetched[pe], call / 2, 1 - pe);
        }
        job.pes.forEach(member -> member.context.quiet());
        assertThat(fetched[0])
                .isEqualTo(fetched[1])
                .isEqualTo(LongStream.range(0, calls).toArray());
    }

    @Test
    void morePeersThanBuffersAllGetTheirPuts() {
        int nPes = BufferPool.MAX_BUFFERS + 20;
        MemorySimulation job = new MemorySimulation(nPes, BufferPool.SMALL_BYTES, 11, 10, false);
        for (int pe = 1; pe < nPes; pe++) {
            long[] values = new long[BufferPool.SMALL_BYTES / Long.BYTES];
            values[0] = pe;
            job.pe(0).context.put(0, values, 0, BufferPool.SMALL_BYTES, pe);
        }
        assertThat(job.pe(0).idleRounds).as("rounds spent waiting for a buffer").isPositive();
        job.pe(0).context.quiet();
        for (int pe = 1; pe < nPes; pe++) {
            assertThat(job.pe(pe).heap.get(JAVA_LONG, 0)).isEqualTo(pe);
        }
    }

    @Test
    void longTransfersThatHoldAllBuffersKeepNoOtherPeerWaiting() {
        int last = BufferPool.MAX_BUFFERS + 1;
        int bytes = 256 << 10;
        MemorySimulation job = new MemorySimulation(last + 1, bytes, 21, 1000, false);
        Simulation.Member busy = job.pe(0);
        Simulation.Member other = job.pe(last);
        busy.heap.asSlice(0, bytes).fill((byte) 5);
        for (int pe = 1; pe < last; pe++) {
            job.pe(pe).stopped = true;
            busy.context.put(0, busy.heap, 0, bytes, pe, false);
            busy.context.store(0, Long.BYTES, pe, pe);
        }

        assertThat(busy.context.load(0, Long.BYTES, last)).isZero();
        other.context.get(0, other.heap, 0, 20_000, 0);
        assertThat(other.heap.mismatch(busy.heap)).isEqualTo(20_000);
        long[] indices = LongStream.range(0, 64).toArray();
        long[] gathered = new long[indices.length];
        other.context.gather(0, Long.BYTES, indices, gathered, 0);
        long bufferBytes = busy.engine.bufferBytes();
        other.context.gather(0, Long.BYTES, indices, gathered, 0);
        assertThat(gathered).containsOnly(busy.heap.get(JAVA_LONG, 0));
        assertThat(busy.engine.bufferBytes())
                .as("a second gather takes no new memory")
                .isEqualTo(bufferBytes);

        job.pes.forEach(member -> member.stopped = false);
        busy.context.quiet();
        for (int pe = 1; pe < last; pe++) {
            assertThat(job.pe(pe).heap.get(JAVA_LONG, 0)).isEqualTo(pe);
            assertThat(job.pe(pe).heap.asSlice(8).mismatch(busy.heap.asSlice(8)))
                    .isEqualTo(-1);
        }
    }

    /** On libfabric such bytes may have been granted a send slot, which the holders of the buffers need. */
    @Test
    void bytesAheadOfAnArrayThatWaitsForABufferAreSent() {
        int last = BufferPool.MAX_BUFFERS + 1;
        byte[] array = new byte[2 * SendQueue.INLINE_BYTES];
        MemorySimulation job = new MemorySimulation(last + 1, array.length, 25, 1000, false);
        ContextCore context = job.pe(0).context;
        for (int pe = 1; pe < last; pe++) {
            job.pe(pe).stopped = true;
            context.put(0, array, 0, array.length, pe, false);
        }
        context.store(0, Long.BYTES, 7, last);
        context.put(8, array, 0, array.length - 8, last, false);
        job.runFor(Duration.ofMillis(20));

        assertThat(job.pe(last).heap.get(JAVA_LONG, 0)).isEqualTo(7);
    }

    @Test
    void aPeerThatWaitsForABufferBehindLongTransfersIsNotTakenForSilent() {
        int last = BufferPool.MAX_BUFFERS + 1;
        byte[] array = new byte[512 << 10];
        MemorySimulation job = new MemorySimulation(last + 1, array.length, 26, 8 << 10, false);
        job.tcp.stopCutting();
        job.stepNs = 4_000_000;
        ContextCore context = job.pe(0).context;
        for (int pe = 1; pe < last; pe++) {
            context.put(0, array, 0, array.length, pe, false);
        }
        context.put(0, array, 0, 2 * SendQueue.INLINE_BYTES, last, false);
        context.quiet(last);

        assertThat(job.elapsed()).isLessThan(Simulation.TIMEOUT);
    }

    @Test
    void aFloodOfStoresDoesNotStarveTheAnswersToItsTarget() {
        MemorySimulation job = new MemorySimulation(2, 1 << 16, 22, 1000, false);
        job.pe(0).heap.fill((byte) 5);
        for (int i = 0; i < 50_000; i++) {
            job.pe(0).context.store(40_000, Long.BYTES, i, 1);
            if (i == 5000) {
                job.pe(1).context.get(0, job.pe(1).heap, 0, 20_000, 0, false);
            }
        }
        assertThat(job.pe(1).heap.mismatch(job.pe(0).heap)).isEqualTo(20_000);
    }

    @ParameterizedTest
    @CsvSource({"1024, 1000", "1024, 16384", "1024, 65536", "8, 1000", "8, 50"})
    void aFloodOfGetsDoesNotStarveThePutsAndQuietsOfItsTarget(int getBytes, int capacity) {
        MemorySimulation job = new MemorySimulation(2, 1 << 16, 23, capacity, false);
        job.tcp.stopCutting();
        Member putter = job.pe(0);
        Member getter = job.pe(1);
        PeerLink link = getter.engine.link(0);
        job.afterStep = () -> {
            assertThat(putter.idleRounds).as("rounds spent waiting").isLessThan(100_000);
            while (link.requests.hasRoom(false) && link.sendQueue.bufferedBytes() < 20_000) {
                getter.context.get(0, getter.heap, 8192, getBytes, 0, false);
            }
        };
        job.runFor(Duration.ofMillis(20));
        for (byte value = 1; value <= 3; value++) {
            putter.context.put(0, putter.heap.fill(value), 0, 4096, 1);
            putter.context.quiet();
            assertThat(getter.heap.get(JAVA_BYTE, 4095)).isEqualTo(value);
        }
    }

    @Test
    void aQuietWaitsOnlyForItsOwnContextsPeers() {
        MemorySimulation job = new MemorySimulation(3, 64, 12, ROOMY, false);
        ContextCore second = job.pe(0).engine.createContext(job.pe(0));
        job.pe(2).stopped = true;
        job.pe(0).context.store(0, Long.BYTES, 1, 2);
        second.store(0, Long.BYTES, 1, 1);
        second.quiet();
        assertThat(job.pe(1).heap.get(JAVA_LONG, 0)).isOne();
        assertThat(job.elapsed()).isLessThan(Simulation.TIMEOUT);
    }

    @Test
    void aSilentPeerAbortsTheJobAfterTheTimeOut() {
        MemorySimulation job = new MemorySimulation(2, 64, 13, ROOMY, true);
        job.stepNs = 1_000_000;
        job.pe(1).stopped = true;
        assertThatThrownBy(() -> job.pe(0).context.load(0, Long.BYTES, 1))
                .hasMessageContainingAll("PE 0 on host0", "no answer from PE 1 on host1", "10.0 s", "udp.timeout");
        assertThat(job.elapsed()).isBetween(Simulation.TIMEOUT, Simulation.TIMEOUT.plusSeconds(1));
    }

    @Test
    void aTransferThatOutlastsTheTimeOutIsNoSilence() {
        MemorySimulation job = new MemorySimulation(2, 1 << 20, 14, 1000, false);
        job.stepNs = 10_000_000;
        job.pe(0).context.put(0, job.pe(0).heap.fill((byte) 5), 0, 1 << 20, 1);
        job.pe(0).context.quiet();
        assertThat(job.elapsed()).isGreaterThan(Simulation.TIMEOUT.multipliedBy(2));
        assertThat(job.pe(1).heap.mismatch(job.pe(0).heap)).isEqualTo(1 << 20);
    }

    @Test
    void norIsOneWhosePeerReadsFasterThanItIsSent() {
        int size = 8 << 20;
        MemorySimulation job = new MemorySimulation(2, size, 27, Integer.MAX_VALUE, false);
        job.tcp.stopCutting();
        job.pe(0).context.load(0, Long.BYTES, 1);
        job.runUntil(job.pe(1).engine::isSettled);
        job.stepNs = 200_000_000;
        for (int put = 0; put < 6; put++) {
            job.pe(0).context.put(0, job.pe(0).heap, 0, size, 1, false);
        }
        // A quiet would poll in every step, and so send faster than the peer reads.
        job.afterStep = job.pe(0).job::check;
        job.runUntil(job.pe(0).context::tryQuiet);

        assertThat(job.elapsed()).isGreaterThan(Simulation.TIMEOUT);
    }

    @Test
    void aPesOwnPauseIsNotItsPeersSilence() {
        MemorySimulation job = new MemorySimulation(2, 64, 15, ROOMY, false);
        job.pe(1).stopped = true;
        job.pe(0).context.store(0, Long.BYTES, 1, 1);
        job.runFor(Duration.ofMillis(5));
        job.pe(0).stopped = true;
        job.stepNs = Duration.ofHours(1).toNanos();
        job.step();
        job.stepNs = 5_000;
        job.pe(0).stopped = false;
        job.runFor(Duration.ofMillis(5));
        job.pe(1).stopped = false;
        assertThat(job.pe(0).context.load(0, Long.BYTES, 1)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"MTU_BLACK_HOLE, 10, smaller MTU", "BLOCKED, 10, firewall", "BROKEN, 5, connection has ended"})
    void theEndOfAJobNamesWhatIsWrongWithTheStream(ConnectionState state, int seconds, String cause) {
        MemorySimulation job = new MemorySimulation(2, 64, 16, ROOMY, false);
        job.stepNs = 1_000_000;
        job.tcp.set(state);
        assertThatThrownBy(() -> job.pe(0).context.load(0, Long.BYTES, 1))
                .hasMessageContainingAll("for " + seconds + ".0 s", cause);
    }

    @Test
    void anErrorInsideTheEngineIsKeptAsTheCauseAndFreesTheLock() {
        MemorySimulation job = new MemorySimulation(2, 64, 17, ROOMY, false);
        StackOverflowError error = new StackOverflowError();
        job.tcp.onWrite(() -> {
            throw error;
        });
        ProtocolEngine engine = job.pe(0).engine;
        assertThatThrownBy(() -> job.pe(0).context.load(0, Long.BYTES, 1)).isSameAs(error);
        assertThat(engine.failure()).isSameAs(error);
        assertThat(engine.locked).isFalse();
        assertThat(engine.progress(1)).isFalse();
    }

    @Test
    void aPutFromAClosedSegmentThrowsAndHarmsNothing() {
        MemorySimulation job = new MemorySimulation(2, 1 << 20, 18, ROOMY, false);
        MemorySegment closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(1 << 20);
        }
        ContextCore context = job.pe(0).context;
        for (int bytes : new int[] {8, 1 << 20}) {
            assertThatThrownBy(() -> context.put(0, closed, 0, bytes, 1)).isInstanceOf(IllegalStateException.class);
        }
        context.store(0, Long.BYTES, 4, 1);
        assertThat(context.load(0, Long.BYTES, 1)).isEqualTo(4);
    }

    @Test
    void aBufferClosedBeforeItsQuietAbortsTheJobAndIsNamed() {
        MemorySimulation job = new MemorySimulation(2, 1 << 20, 19, 1000, false);
        try (Arena arena = Arena.ofShared()) {
            job.pe(0).context.put(0, arena.allocate(1 << 20), 0, 1 << 20, 1, false);
        }
        assertThatThrownBy(job.pe(0).context::quiet).hasMessageContaining("buffer closed before its quiet");
    }
}
