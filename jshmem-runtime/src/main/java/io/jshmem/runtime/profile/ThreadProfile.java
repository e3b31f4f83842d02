package io.jshmem.runtime.profile;

import io.jshmem.Region;
import io.jshmem.runtime.profile.TraceBatch.Category;
import io.jshmem.spi.CallKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * What one thread is doing: its open regions and calls, and whether it waits. A wait belongs to the outermost open call,
 * which is the one that the program made. A wait for the network inside a wait for PEs counts as the latter.
 */
final class ThreadProfile {
    /** Deeper regions are not recorded, so that a program which closes none does not fill the memory. */
    private static final int MAX_DEPTH = 128;

    private static final int MAX_NAME_CHARS = 200;
    private static final int MAX_UNCOMMITTED_EVENTS = 16;

    /** The stack is walked once in about this much waiting, which is all credited to the call site found. */
    private static final long WAITING_PER_SAMPLE_NS = 8_000_000;

    final Thread thread = Thread.currentThread();
    boolean ofLibrary;
    long waitedForPesNs;
    long waitedForNetworkNs;

    /** Set for the thread whose time stands for the PE's. */
    @Nullable
    CoreWaitClock coreWaits;

    /** Set for that thread too. */
    @Nullable
    CallTally tally;

    final @Nullable CallCounters counters;
    private final Probes probes;
    private final ThreadSpan peWait = new ThreadSpan(this, Category.WAIT);
    private final ThreadSpan networkWait = new ThreadSpan(this, Category.NETWORK);
    private final ArrayDeque<Object> endedEvents = new ArrayDeque<>(0);
    private @Nullable ThreadSpan innermost;
    private @Nullable ThreadSpan call;
    private int depth;

    /** Whether the one-sided operations of this thread are the library's own. */
    private boolean inLock;

    private CallKind transferKind = CallKind.OTHER;
    private int transferTarget = Probes.NO_PE;
    private @Nullable Object transferEvent;

    /** When the round trip began whose wait is yet to begin, or 0. */
    private long requestedNs;

    private long unsampledWaitNs;
    private long sampleAfterNs = WAITING_PER_SAMPLE_NS;

    ThreadProfile(Probes probes, @Nullable CallCounters counters) {
        this.probes = probes;
        this.counters = counters;
    }

    void count(CallKind kind, int target, long bytes) {
        if (counters != null && !inLock) {
            counters.count(kind, target, bytes);
        }
    }

    void countEarlier(CallKind kind, int target, long calls, long bytes) {
        if (counters != null) {
            counters.add(kind, target, calls, bytes);
        }
    }

    void creditSite(CallKind kind, long calls) {
        if (counters != null) {
            counters.creditSite(kind, calls);
        }
    }

    Region beginRegion(String name) {
        ThreadSpan span = new ThreadSpan(this, Category.REGION);
        if (depth < MAX_DEPTH) {
            endWaitForPes();
            span.name = name.length() > MAX_NAME_CHARS ? name.substring(0, MAX_NAME_CHARS) : name;
            span.waitedForPesNs = waitedForPesNs;
            span.waitedForNetworkNs = waitedForNetworkNs;
            span.event = isFlightRecording() ? FlightRecorderEvents.region(probes.myPe, span.name) : null;
            span.startNs = System.nanoTime();
            push(span);
        }
        return span;
    }

    Region beginCall(CallKind kind, int target) {
        ThreadSpan span = new ThreadSpan(this, null);
        span.kind = kind;
        span.target = target;
        if (kind == CallKind.LOCK || kind == CallKind.UNLOCK) {
            count(kind, Probes.NO_PE, 0);
            setInLock(true);
        }
        return pushCall(span);
    }

    Region beginCollective(CallKind kind, int teamSize, long bytes) {
        endWaitForPes();
        ThreadSpan span = new ThreadSpan(this, Category.COLLECTIVE);
        span.kind = kind;
        span.name = kind.label;
        span.bytes = bytes;
        span.event = isFlightRecording() ? FlightRecorderEvents.collective(probes.myPe, kind, teamSize, bytes) : null;
        span.startNs = probes.trace != null ? System.nanoTime() : 0;
        return pushCall(span);
    }

    /** Ends a span, and all that are open inside it. */
    void end(ThreadSpan span) {
        endWaitForPes();
        while (span.open && innermost != null) {
            pop(innermost);
        }
    }

    ThreadProfile beginTransfer(CallKind kind, String routine, int target, long bytes) {
        transferKind = kind;
        transferTarget = target;
        requestedNs = 0;
        transferEvent = bytes >= FlightRecorderEvents.LARGE_TRANSFER && isFlightRecording()
                ? FlightRecorderEvents.transfer(probes.myPe, routine, target, bytes)
                : null;
        return this;
    }

    /** Sending the request takes much of a round trip's time, and counts as waiting for the network. */
    ThreadProfile beginRoundTrip(CallKind kind, int target) {
        beginTransfer(kind, kind.label, target, 0);
        requestedNs = System.nanoTime();
        return this;
    }

    void endTransfer() {
        requestedNs = 0;
        transferKind = CallKind.OTHER;
        transferTarget = Probes.NO_PE;
        if (transferEvent != null) {
            ((Event) transferEvent).commit();
            transferEvent = null;
        }
        for (Object ended; call == null && (ended = nextEndedEvent()) != null; ) {
            ((Event) ended).commit();
        }
    }

    void waitForPes() {
        if (!peWait.open) {
            beginWait(peWait, CallKind.WAIT_UNTIL, Probes.NO_PE);
        }
    }

    void endWaitForPes() {
        if (peWait.open) {
            waitedForPesNs += endWait(peWait, call != null);
        }
    }

    void waitForNetwork() {
        if (!peWait.open) {
            beginWait(networkWait, transferKind, transferTarget);
        }
    }

    void endWaitForNetwork() {
        if (networkWait.open) {
            waitedForNetworkNs += endWait(networkWait, call != null || transferKind != CallKind.OTHER);
        }
    }

    /** Removes a Flight Recorder event that has ended but is not committed. */
    @Nullable
    Object nextEndedEvent() {
        return endedEvents.poll();
    }

    /** Returns the spans that are open, outermost first. Another thread gets a recent state. */
    List<ThreadSpan> openSpans() {
        List<ThreadSpan> spans = new ArrayList<>(List.of(networkWait, peWait));
        for (ThreadSpan span = innermost; span != null; span = span.parent) {
            spans.add(span);
        }
        spans.removeIf(span -> !span.open);
        return spans.reversed();
    }

    private ThreadSpan pushCall(ThreadSpan span) {
        call = call == null ? span : call;
        push(span);
        return span;
    }

    private void push(ThreadSpan span) {
        span.traced = span.category != null && isTracing();
        span.parent = innermost;
        span.open = true;
        innermost = span;
        depth++;
    }

    private void pop(ThreadSpan span) {
        span.open = false;
        innermost = span.parent;
        depth--;
        call = call == span ? null : call;
        if (span.kind == CallKind.LOCK || span.kind == CallKind.UNLOCK) {
            setInLock(false);
        }
        if (span.event != null) {
            endedEvents.add(span.event);
        }
        if (span.category == Category.REGION) {
            endRegion(span);
        } else if (span.traced) {
            trace(span, System.nanoTime());
        }
    }

    private void setInLock(boolean inside) {
        inLock = inside;
        if (tally != null) {
            tally.thread = inside ? null : thread;
        }
    }

    private void endRegion(ThreadSpan region) {
        long nowNs = System.nanoTime();
        if (probes.statistics != null) {
            // The outer one of two regions of one name has the inner one's time already.
            int share = isInRegion(region.name) ? 0 : 1;
            probes.statistics.addRegion(
                    region.name,
                    share * (nowNs - region.startNs),
                    share * (waitedForPesNs - region.waitedForPesNs),
                    share * (waitedForNetworkNs - region.waitedForNetworkNs));
        }
        trace(region, nowNs);
    }

    private boolean isInRegion(String name) {
        for (ThreadSpan span = innermost; span != null; span = span.parent) {
            if (span.category == Category.REGION && span.name.equals(name)) {
                return true;
            }
        }
        return false;
    }

    private void beginWait(ThreadSpan wait, CallKind kindOutsideCalls, int targetOutsideCalls) {
        wait.kind = call != null ? call.kind : kindOutsideCalls;
        wait.target = call != null ? call.target : targetOutsideCalls;
        wait.name = wait.kind.label;
        wait.event = isFlightRecording()
                ? FlightRecorderEvents.waiting(probes.myPe, wait.kind, wait.target, wait == networkWait)
                : null;
        wait.startNs = wait == networkWait && requestedNs != 0 ? requestedNs : System.nanoTime();
        requestedNs = 0;
        wait.traced = isTracing();
        wait.open = true;
        if (coreWaits != null) {
            coreWaits.advance(wait.startNs, true);
        }
    }

    /** Returns the wait's length. Inside a call, its Flight Recorder event is committed only when that call ends. */
    private long endWait(ThreadSpan wait, boolean inCall) {
        long nowNs = System.nanoTime();
        long waitedNs = nowNs - wait.startNs;
        wait.open = false;
        if (coreWaits != null) {
            coreWaits.advance(nowNs, false);
        }
        if (counters != null && !ofLibrary) {
            counters.addWait(wait.kind, waitedNs, wait == networkWait);
            unsampledWaitNs += waitedNs;
            if (unsampledWaitNs >= sampleAfterNs) {
                counters.creditSiteWithWait(wait.kind, unsampledWaitNs);
                unsampledWaitNs = 0;
                sampleAfterNs = ThreadLocalRandom.current().nextLong(2 * WAITING_PER_SAMPLE_NS);
            }
        }
        trace(wait, nowNs);
        Object event = wait.event;
        if (event != null && FlightRecorderEvents.endWaiting(event)) {
            if (inCall && endedEvents.size() < MAX_UNCOMMITTED_EVENTS) {
                endedEvents.add(event);
            } else {
                ((Event) event).commit();
            }
        }
        return waitedNs;
    }

    private void trace(ThreadSpan span, long endNs) {
        if (span.traced && probes.trace != null) {
            probes.trace.record(thread, span, endNs);
        }
    }

    private boolean isTracing() {
        return probes.trace != null && probes.eventsWanted;
    }

    private boolean isFlightRecording() {
        return FlightRecorder.isInitialized() && probes.eventsWanted;
    }
}
