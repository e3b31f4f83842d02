package io.jshmem.runtime.network.udp;

import io.aeron.driver.CongestionControl;
import io.aeron.driver.CongestionControlSupplier;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.UdpChannel;
import java.net.InetSocketAddress;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.status.CountersManager;

/**
 * Congestion control, by the window that a receiver grants each sender. A window doubles until the first loss, shrinks at
 * each loss and grows slowly in between, as TCP's does. The senders that are active also share the one socket buffer.
 */
final class CongestionWindows implements CongestionControlSupplier {
    /** A sender that has been quiet for this long no longer counts, and starts again from a small window. */
    private static final long ACTIVE_NS = 50_000_000;

    private static final int FIRST_WINDOW = 32 << 10;

    private final int largest;
    private final int shared;
    private int senders;
    private int active;
    private int gaps;

    /**
     * Creates the windows of one receiver.
     *
     * @param largest the most for one sender
     * @param shared the most for all that are active
     */
    CongestionWindows(int largest, int shared) {
        this.largest = largest;
        this.shared = shared;
    }

    /** Tells whether some stream was missing a datagram when the driver last ran. */
    boolean hasGaps() {
        return gaps > 0;
    }

    @Override
    public CongestionControl newInstance(
            long registrationId,
            UdpChannel channel,
            int streamId,
            int sessionId,
            int termLength,
            int mtu,
            InetSocketAddress control,
            InetSocketAddress source,
            NanoClock clock,
            MediaDriver.Context context,
            CountersManager counters) {
        return open(mtu, termLength);
    }

    CongestionControl open(int mtu, int termLength) {
        senders++;
        return new Window(mtu, Math.min(largest, termLength / 2));
    }

    private final class Window implements CongestionControl {
        private final int mtu;
        private final int min;
        private final int max;
        private final int first;

        /** The estimated capacity of the path (the congestion window), and the slow-start threshold. */
        private int size;

        private int slowStartThreshold;
        private long grownAt;

        /** Losses before this position come from the flight that has shrunk the window already. */
        private long shrunkUpTo;

        private long highest;
        private long heardNs;
        private boolean isActive;
        private boolean hasGap;

        Window(int mtu, int max) {
            this.mtu = mtu;
            this.max = max;
            this.min = Math.min(max, AeronBufferSizes.DATAGRAMS_PER_WINDOW * mtu);
            this.first = Math.clamp(FIRST_WINDOW, min, max);
            this.size = first;
            this.slowStartThreshold = max;
        }

        @Override
        public long onTrackRebuild(
                long nowNs, long consumed, long reported, long seen, long wasWhole, long whole, boolean loss) {
            noteActivity(nowNs, seen);
            gaps += (whole < seen ? 1 : 0) - (hasGap ? 1 : 0);
            hasGap = whole < seen;
            if (loss && whole >= shrunkUpTo) {
                size = Math.max(min, granted() / 2);
                slowStartThreshold = size;
                shrunkUpTo = seen;
                grownAt = seen;
            } else if (consumed - grownAt >= granted()) {
                grownAt = consumed;
                size = Math.min(
                        max, size < slowStartThreshold ? Math.min(slowStartThreshold, 2 * size) : size + step());
            }
            int window = granted();
            // Aeron reports only after a quarter of the window, by when a small one may have no room for a datagram.
            return CongestionControl.packOutcome(window, consumed > reported && consumed - reported > window - mtu);
        }

        private int step() {
            return Math.max(mtu, size / 64);
        }

        private void noteActivity(long nowNs, long seen) {
            if (seen != highest) {
                highest = seen;
                heardNs = nowNs;
                active += isActive ? 0 : 1;
                isActive = true;
            } else if (isActive && nowNs - heardNs > ACTIVE_NS) {
                active--;
                isActive = false;
                size = Math.min(size, first);
            }
        }

        /** Quiet senders may all start at once, so each of them has only its share of the whole. */
        private int granted() {
            return Math.max(mtu, Math.min(size, shared / (isActive ? active : senders)));
        }

        @Override
        public int initialWindowLength() {
            return granted();
        }

        @Override
        public int maxWindowLength() {
            return max;
        }

        @Override
        public boolean shouldMeasureRtt(long nowNs) {
            return false;
        }

        @Override
        public void onRttMeasurementSent(long nowNs) {}

        @Override
        public void onRttMeasurement(long nowNs, long rttNs, InetSocketAddress source) {}

        @Override
        public void close() {}
    }
}
