package io.jshmem.runtime.network.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a multi-rail transport uses TCP. PE 0 sends datagrams to PE 2, and PE 1 sends it bulk data. */
class MultiRailTest {
    private static final int BULK = 4096;
    private static final long STEP_NS = 10_000;

    private final MemoryNetwork udp = new MemoryNetwork(3, 1, 1 << 20, MemoryNetwork.UDP);
    private final MemoryNetwork tcp = new MemoryNetwork(3, 1, 1 << 20, MemoryNetwork.TCP);
    private final List<MultiRailTransport> transports = IntStream.range(0, 3)
            .mapToObj(pe -> new MultiRailTransport(udp.transport(pe), tcp.transport(pe), pe))
            .toList();
    private long nowNs;

    @BeforeEach
    void start() throws IOException {
        udp.stopCutting();
        tcp.stopCutting();
        List<EndpointAddress> addresses = IntStream.range(0, 3)
                .mapToObj(pe -> MemoryNetwork.address(pe, pe))
                .toList();
        for (MultiRailTransport transport : transports) {
            transport.start(addresses, new Reader(transport));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void datagramsMakePollsOfTcpRareButNeverStopThem(boolean spinning) {
        sendDatagrams(10_000, spinning);
        long longestNs = 0;
        for (int i = 0; i < 3; i++) {
            sendDatagrams(2000, spinning);
            send(1, BULK);
            long sentNs = nowNs;
            while (tcp.isReady(2) && nowNs - sentNs < 1_000_000) {
                sendDatagrams(1, spinning);
            }
            longestNs = Math.max(longestNs, nowNs - sentNs);
        }
        assertThat(longestNs).isBetween(4 * STEP_NS, 120_000L);
    }

    @Test
    void aThreadThatTcpHasWokenLooksThereAtOnce() {
        for (int datagrams = 2000; datagrams < 2020; datagrams++) {
            sendDatagrams(datagrams, false);
            // This poll finds nothing, so the thread sleeps.
            poll(false);
            send(1, BULK);
            assertThat(tcp.isReady(2)).isTrue();
            poll(false);
            assertThat(tcp.isReady(2)).as("after " + datagrams + " datagrams").isFalse();
        }
    }

    @Test
    void steadyBulkDataIsNotHeldUpByDatagrams() {
        for (int i = 0; i < 2000; i++) {
            send(1, BULK);
            sendDatagrams(1, false);
            assertThat(tcp.isReady(2)).as("in step " + i).isFalse();
        }
    }

    @Test
    void oneLongRunIsNotHeldUpByDatagrams() {
        for (int left = 2000; left > 0; left--) {
            transports.get(1).stream(2).write(ByteBuffer.allocate(0), ByteBuffer.allocate(BULK), (left - 1L) * BULK);
            sendDatagrams(1, false);
            assertThat(tcp.isReady(2)).as(left + " steps from its end").isFalse();
        }
    }

    @Test
    void smallRunsFollowBulkDataOnTcpUntilThePeerIsHeard() {
        send(1, BULK);
        poll(false);
        send(1, Long.BYTES);
        assertThat(tcp.isReady(2)).isTrue();
        assertThat(udp.isReady(2)).isFalse();
        poll(false);

        transports.get(2).stream(1).write(ByteBuffer.allocate(0), ByteBuffer.allocate(Long.BYTES), 0);
        transports.get(1).poll(nowNs, false);
        send(1, Long.BYTES);
        assertThat(tcp.isReady(2)).isFalse();
        assertThat(udp.isReady(2)).isTrue();
    }

    private void sendDatagrams(int count, boolean spinning) {
        for (int i = 0; i < count; i++) {
            send(0, Long.BYTES);
            poll(spinning);
        }
    }

    private void send(int from, int bytes) {
        ByteBuffer body = ByteBuffer.allocate(bytes);
        transports.get(from).stream(2).write(ByteBuffer.allocate(0), body, 0);
        assertThat(body.remaining()).isZero();
    }

    private void poll(boolean spinning) {
        nowNs += STEP_NS;
        transports.get(2).poll(nowNs, spinning);
    }

    private record Reader(MultiRailTransport transport) implements StreamTransport.Listener {
        @Override
        public void onReadable(int pe) {
            transport.stream(pe).read(ByteBuffer.allocate(BULK));
        }

        @Override
        public void onWarning(NetworkWarning warning, int pe) {
            throw new AssertionError(warning);
        }

        @Override
        public void requestHousekeeping() {}
    }
}
