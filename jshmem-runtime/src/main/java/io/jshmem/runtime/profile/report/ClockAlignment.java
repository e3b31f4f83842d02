package io.jshmem.runtime.profile.report;

import io.jshmem.runtime.profile.TraceBatch.ClockOffset;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Converts one host's times to the collector's clock. The offset follows the clocks' drift, but only gradually and only
 * for times that have not been converted yet, so events keep their order and their nesting.
 */
final class ClockAlignment {
    /** Two quartz clocks drift apart by less than one part in this many. */
    private static final long DRIFT_DIVISOR = 10_000;

    private static final long MIN_CORRECTION_NS = 1_000_000_000;

    /** The offset at some times, between which it changes linearly. */
    private final NavigableMap<Long, Long> offsets = new TreeMap<>();

    private ClockOffset bounds;
    private long latestNs;

    ClockAlignment(ClockOffset first) {
        this.bounds = first;
        this.latestNs = first.atNs();
    }

    /** Narrows the bounds with another comparison of the clocks. */
    void add(ClockOffset sample) {
        ClockOffset newer = sample.atNs() > bounds.atNs() ? sample : bounds;
        ClockOffset older = sample.atNs() > bounds.atNs() ? bounds : sample;
        long driftNs = (newer.atNs() - older.atNs()) / DRIFT_DIVISOR;
        long atLeastNs = Math.max(newer.atLeastNs(), older.atLeastNs() - driftNs);
        long atMostNs = Math.min(newer.atMostNs(), older.atMostNs() + driftNs);
        bounds = atLeastNs <= atMostNs ? new ClockOffset(newer.atNs(), atLeastNs, atMostNs) : newer;
        Map.Entry<Long, Long> last = offsets.lastEntry();
        long fromNs = Math.max(latestNs, bounds.atNs());
        if (last != null && last.getKey() < fromNs && !allows(last.getValue())) {
            offsets.put(fromNs, last.getValue());
            offsets.put(fromNs + MIN_CORRECTION_NS + 2 * Math.abs(middle() - last.getValue()), middle());
        }
    }

    long convert(long timeNs) {
        if (offsets.isEmpty()) {
            // If the clocks may be equal, they are one clock.
            offsets.put(Long.MIN_VALUE, allows(0) ? 0 : middle());
        }
        latestNs = Math.max(latestNs, timeNs);
        Map.Entry<Long, Long> before = offsets.floorEntry(timeNs);
        Map.Entry<Long, Long> after = offsets.higherEntry(timeNs);
        if (after == null || after.getValue().equals(before.getValue())) {
            return timeNs + before.getValue();
        }
        double part = (double) (timeNs - before.getKey()) / (after.getKey() - before.getKey());
        return timeNs + before.getValue() + Math.round(part * (after.getValue() - before.getValue()));
    }

    private boolean allows(long offsetNs) {
        return bounds.atLeastNs() <= offsetNs && offsetNs <= bounds.atMostNs();
    }

    private long middle() {
        return bounds.atLeastNs() + (bounds.atMostNs() - bounds.atLeastNs()) / 2;
    }
}
