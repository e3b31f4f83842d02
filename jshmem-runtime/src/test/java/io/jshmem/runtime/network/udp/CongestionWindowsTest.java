package io.jshmem.runtime.network.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.driver.CongestionControl;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CongestionWindowsTest {
    private static final int MTU = 1472;
    private static final int LARGEST = 512 << 10;
    private static final int SHARED = 600 << 10;

    private final CongestionWindows windows = new CongestionWindows(LARGEST, SHARED);
    private long nowNs;

    /** A sender as its receiver sees it. */
    private final class Flow {
        private final CongestionControl control = windows.open(MTU, 2 * LARGEST);
        private long position;
        int window = control.initialWindowLength();

        /** Receives this many whole windows. */
        Flow receive(int flights) {
            for (int i = 0; i < flights; i++) {
                position += window;
                track(position, false);
            }
            return this;
        }

        Flow track(long seen, boolean loss) {
            window = CongestionControl.receiverWindowLength(
                    control.onTrackRebuild(nowNs, position, position, seen, position, position, loss));
            return this;
        }
    }

    @Test
    void aWindowStartsSmallAndDoublesUpToItsLimit() {
        Flow flow = new Flow();
        assertThat(List.of(flow.window, flow.receive(1).window, flow.receive(1).window, flow.receive(9).window))
                .containsExactly(32 << 10, 64 << 10, 128 << 10, LARGEST);
    }

    @Test
    void theLossesOfOneFlightHalveItOnceAndItThenGrowsSlowly() {
        Flow flow = new Flow().receive(9);
        long flightEnd = flow.position + LARGEST;
        flow.track(flightEnd, true).track(flightEnd, true);
        assertThat(flow.window).isEqualTo(LARGEST / 2);
        assertThat(windows.hasGaps()).isTrue();
        assertThat(flow.receive(6).window).isBetween(LARGEST / 2 + MTU, LARGEST * 6 / 10);
        assertThat(windows.hasGaps()).isFalse();
    }

    @Test
    void endlessLossLeavesRoomForFourDatagrams() {
        Flow flow = new Flow();
        for (int i = 0; i < 20; i++) {
            flow.receive(1).track(flow.position + MTU, true);
        }
        assertThat(flow.window).isEqualTo(4 * MTU);
    }

    @Test
    void activeSendersShareTheSocketBufferAndQuietOnesLeaveItToTheRest() {
        List<Flow> flows = Stream.generate(Flow::new).limit(3).toList();
        for (int round = 0; round < 10; round++) {
            flows.forEach(flow -> flow.receive(1));
        }
        assertThat(flows).allMatch(flow -> flow.window == SHARED / 3);

        nowNs += 1_000_000_000;
        flows.stream().skip(1).forEach(flow -> flow.track(flow.position, false));
        assertThat(flows.getFirst().receive(3).window).isEqualTo(LARGEST);
        assertThat(flows.getLast().window).isEqualTo(32 << 10);
    }
}
