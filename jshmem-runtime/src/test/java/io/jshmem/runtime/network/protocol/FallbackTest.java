package io.jshmem.runtime.network.protocol;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.network.protocol.Simulation.Member;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.MemoryNetwork;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rail of a multi-rail transport carries what, and what happens when one does not get through. */
class FallbackTest {
    private static final int LARGE = 100_000;
    private static final long HEAP = Model.heapBytes(3, 128 << 10);

    private final MemorySimulation job = new MemorySimulation(3, HEAP, 1, 1 << 16, true);

    @Test
    void smallOperationsTakeUdpAndLargeOnesAndLongRunsTakeTcp() {
        Member member = job.pe(0);
        member.context.load(0, Long.BYTES, 1);
        assertThat(job.udp.sentBytes()).isPositive();
        assertThat(job.tcp.sentBytes()).isZero();

        member.context.put(0, member.heap, 0, LARGE, 1);
        for (int i = 0; i < LARGE / 24; i++) {
            member.context.store(0, Long.BYTES, i, 1);
        }
        member.context.quiet();
        assertThat(job.udp.sentBytes()).isLessThan(LARGE / 20);
        assertThat(member.engine.route(1)).isEqualTo(MemoryNetwork.BOTH);
    }

    @ParameterizedTest
    @CsvSource({
        "OPEN, BLOCKED, udp, TCP does not get through between host",
        "OPEN, MTU_BLACK_HOLE, udp, has a smaller MTU",
        "OVER_BUDGET, BLOCKED, udp, TCP does not get through between host",
        "BLOCKED, OPEN, tcp, UDP does not get through between host"
    })
    void withOneRailClosedTheOtherCarriesAllAndPe0SaysSoOnce(
            ConnectionState udp, ConnectionState tcp, String left, String warning) {
        job.udp.set(udp);
        job.tcp.set(tcp);

        // PE 0 takes no part, so it learns of the fault from the others.
        exchange(1, 2);
        job.stepNs = 100_000;
        job.runUntil(() -> job.pes.stream().allMatch(member -> member.engine.isSettled()));

        assertThat(job.pe(1).engine.route(2)).isEqualTo(new Route(left, left));
        assertThat(job.pe(0).warnings).singleElement().asString().contains(warning);
        assertThat(job.pe(1).warnings).isEmpty();
        assertThat(job.pe(2).warnings).isEmpty();
    }

    @Test
    void aFaultIsReportedWithinThreeSeconds() {
        job.tcp.set(ConnectionState.BLOCKED);
        job.stepNs = 100_000;
        job.pe(1).context.store(0, Long.BYTES, 1, 2);
        job.runUntil(() -> !job.pe(0).warnings.isEmpty());
        assertThat(job.elapsed()).isLessThan(Duration.ofSeconds(3));
    }

    @Test
    void aPeerBeyondTheBudgetTakesTcpWithoutAWarning() {
        job.udp.set(ConnectionState.OVER_BUDGET);
        exchange(0, 1);
        assertThat(job.pe(0).engine.route(1)).isEqualTo(MemoryNetwork.TCP);
        assertThat(job.udp.sentBytes()).isZero();
        assertThat(job.pe(0).warnings).isEmpty();
    }

    @Test
    void aRailThatOpensLateIsTakenUpInOrderWithoutAWarning() {
        job.tcp.set(ConnectionState.CONNECTING);
        job.stepNs = 1_000_000;
        Member member = job.pe(0);
        member.context.store(0, Long.BYTES, 1, 1);
        job.runFor(Duration.ofSeconds(8));
        member.heap.asSlice(0, HEAP).fill((byte) 1);
        member.context.put(0, member.heap, 0, HEAP, 1, false);
        member.context.store(0, Long.BYTES, 2, 1);
        job.tcp.set(ConnectionState.OPEN);
        member.context.quiet();

        assertThat(job.pe(1).heap.get(JAVA_LONG, 0)).isEqualTo(2);
        assertThat(job.pe(1).heap.asSlice(8).mismatch(member.heap.asSlice(8))).isEqualTo(-1);
        assertThat(job.tcp.sentBytes()).isGreaterThan(LARGE);
        assertThat(member.engine.route(1)).isEqualTo(MemoryNetwork.BOTH);
        assertThat(member.warnings).isEmpty();
    }

    @Test
    void aRailThatNeverFinishesConnectingIsGivenUpInTheEnd() {
        job.tcp.set(ConnectionState.CONNECTING);
        job.stepNs = 1_000_000;
        job.pe(0).context.load(0, Long.BYTES, 1);
        job.runUntil(job.pe(0).engine::isSettled);
        assertThat(job.pe(0).warnings).singleElement().asString().contains("TCP does not get through");
    }

    @Test
    void onceTcpHasFailedAPeerBeyondTheBudgetDoesNotWaitForItAgain() {
        job.udp.set(ConnectionState.OVER_BUDGET);
        job.tcp.set(ConnectionState.BLOCKED);
        job.pe(0).context.load(0, Long.BYTES, 1);
        job.tcp.set(ConnectionState.CONNECTING);
        job.pe(2).engine.route(0);
        job.udp.transport(2).stream(0).forceOpen();
        assertThat(job.pe(0).context.load(0, Long.BYTES, 2)).isZero();
        assertThat(job.elapsed()).isLessThan(Duration.ofSeconds(1));
    }

    @Test
    void aSlowHandshakeWithAHostThatTcpHasReachedIsWaitedFor() {
        job.udp.set(ConnectionState.OVER_BUDGET);
        job.stepNs = 1_000_000;
        job.pe(0).context.load(0, Long.BYTES, 1);
        job.tcp.set(ConnectionState.MTU_BLACK_HOLE);

        job.pe(0).context.store(0, Long.BYTES, 7, 2);
        job.runFor(Duration.ofSeconds(8));
        assertThat(job.udp.transport(0).stream(2).state()).isEqualTo(ConnectionState.OVER_BUDGET);
        job.tcp.set(ConnectionState.OPEN);

        assertThat(job.pe(0).context.load(0, Long.BYTES, 2)).isEqualTo(7);
        assertThat(job.pe(0).warnings).isEmpty();
    }

    @Test
    void aBrokenConnectionAbortsTheJobWhenBulkDataNeedsIt() {
        Member member = job.pe(0);
        member.context.load(0, Long.BYTES, 1);
        job.tcp.set(ConnectionState.BROKEN);
        job.stepNs = 1_000_000;
        assertThatThrownBy(() -> member.context.put(0, member.heap, 0, LARGE, 1))
                .hasMessageContainingAll("for 5.0 s", "connection has ended");
    }

    @Test
    void aRouteThatWasKnownStaysKnownWhenTheConnectionBreaks() {
        Member member = job.pe(0);
        job.tcp.set(ConnectionState.CONNECTING);
        member.context.load(0, Long.BYTES, 1);
        job.runFor(Duration.ofMillis(5));
        job.tcp.set(ConnectionState.OPEN);
        job.runUntil(member.engine::isSettled);

        job.tcp.set(ConnectionState.BROKEN);

        assertThat(member.engine.route(1)).isEqualTo(MemoryNetwork.UDP);
    }

    private void exchange(int one, int other) {
        Model there = new Model(job.pe(one).context, job.pe(one).heap, 3, one, other, 1);
        Model back = new Model(job.pe(other).context, job.pe(other).heap, 3, other, one, 1);
        for (int call = 0; call < 500; call++) {
            there.step();
            back.step();
        }
        there.finish(job.pe(other).heap);
        back.finish(job.pe(one).heap);
    }
}
