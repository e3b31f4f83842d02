package io.jshmem.runtime.profile;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.profile.TraceBatch.ClockOffset;
import io.jshmem.runtime.profile.TraceBatch.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends one PE's events to the collector while the job runs, so that little is lost however the PE ends. The PE has a
 * budget of events. Each time it has used half of what was left, it keeps only events that are longer, by a factor of 10.
 */
public final class TraceRecorder implements AutoCloseable {
    private static final long SEND_INTERVAL_NS = 100_000_000;
    private static final int FIRST_CLOCK_READINGS = 32;
    private static final long FIRST_THRESHOLD_NS = 10_000;
    private static final long LAST_THRESHOLD_NS = 1_000_000_000;
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(300);

    /** These limits, with that on a region's name, keep a batch within one control frame. */
    private static final int MAX_BATCH_EVENTS = 512;

    private static final int MAX_THREAD_NAME_CHARS = 64;

    private final ProfileChannel channel;
    private final TraceBatch.Source source;
    private List<ThreadProfile> threads = List.of();
    private List<Event> events = new ArrayList<>();
    private volatile ClockOffset offset;
    private volatile boolean closed;
    private volatile @Nullable Thread sender;
    private long eventsLeft;
    private long raiseThresholdAt;
    private long thresholdNs;
    private long dropped;
    private long longestDroppedNs;

    /** Compares the clocks, and introduces this PE to the collector. */
    public TraceRecorder(ProfileChannel channel, TraceBatch.Source source, long maxEvents) {
        this.channel = channel;
        this.source = source;
        this.eventsLeft = maxEvents;
        this.raiseThresholdAt = maxEvents / 2;
        ClockOffset best = compareClocks();
        for (int i = 1; i < FIRST_CLOCK_READINGS; i++) {
            ClockOffset next = compareClocks();
            best = next.atMostNs() - next.atLeastNs() < best.atMostNs() - best.atLeastNs() ? next : best;
        }
        this.offset = best;
        send();
    }

    synchronized void start(List<ThreadProfile> listedThreads) {
        threads = listedThreads;
        sender = DaemonThreads.start("jshmem-trace", this::sendPeriodically);
    }

    synchronized void record(Thread thread, ThreadSpan span, long endNs) {
        if (closed) {
            return;
        }
        if (eventsLeft == 0 || endNs - span.startNs < thresholdNs) {
            dropped++;
            longestDroppedNs = Math.max(longestDroppedNs, endNs - span.startNs);
            return;
        }
        events.add(eventOf(thread, span, endNs));
        if (--eventsLeft <= raiseThresholdAt) {
            raiseThresholdAt /= 2;
            thresholdNs = Math.clamp(10 * thresholdNs, FIRST_THRESHOLD_NS, LAST_THRESHOLD_NS);
        }
        if (events.size() == MAX_BATCH_EVENTS) {
            send();
        }
    }

    /** Sends what has been recorded, with all that is unfinished. */
    public synchronized void send() {
        if (closed) {
            return;
        }
        List<Event> unfinished = new ArrayList<>();
        for (ThreadProfile thread : threads) {
            List<ThreadSpan> open = thread.openSpans();
            long nowNs = System.nanoTime();
            for (ThreadSpan span : open) {
                Event event = span.traced ? eventOf(thread.thread, span, nowNs) : null;
                if (event != null && event.startNs() - nowNs < 0 && unfinished.size() < MAX_BATCH_EVENTS) {
                    unfinished.add(event);
                }
            }
        }
        channel.sendProfile(new TraceBatch(source, offset, events, unfinished, dropped, longestDroppedNs));
        events = new ArrayList<>();
        dropped = 0;
    }

    /** Sends the rest. Only the first call does anything. */
    @Override
    public void close() {
        synchronized (this) {
            send();
            closed = true;
        }
        Thread started = sender;
        if (started != null) {
            LockSupport.unpark(started);
            DaemonThreads.join(started, STOP_TIMEOUT);
        }
    }

    private void sendPeriodically() {
        while (!closed) {
            LockSupport.parkNanos(SEND_INTERVAL_NS);
            send();
            try {
                offset = closed ? offset : compareClocks();
            } catch (ShmemException jobHasEnded) {
                // The last comparison serves for the remaining events.
            }
        }
    }

    private ClockOffset compareClocks() {
        long beforeNs = System.nanoTime();
        long collectorNs = channel.readCollectorClock();
        long afterNs = System.nanoTime();
        return new ClockOffset(afterNs, collectorNs - afterNs, collectorNs - beforeNs);
    }

    private static Event eventOf(Thread thread, ThreadSpan span, long endNs) {
        String name = thread.getName();
        return new Event(
                requireNonNull(span.category),
                span.name,
                thread.threadId(),
                name.substring(0, Math.min(name.length(), MAX_THREAD_NAME_CHARS)),
                span.startNs,
                endNs,
                span.target,
                span.bytes);
    }
}
