package io.jshmem.runtime.profile;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.profile.PeStatistics.Calls;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Site;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.PeStatistics.Traffic;
import io.jshmem.spi.CallKind;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Gathers what the threads of one PE measure, for the setting {@code stats}. */
public final class StatisticsRecorder implements AutoCloseable {
    /** These limits keep a PE's statistics within one control frame. */
    private static final int MAX_REGIONS = 256;

    private static final int MAX_SITES = 64;
    private static final int MAX_TRAFFIC_ENTRIES = 16 << 10;
    private static final String OTHER_REGIONS = "(further regions)";

    final int nPes;
    private final CallCounters shared;
    private final List<CallCounters> counters = new ArrayList<>();
    private final Map<String, RegionTimes> regions = new HashMap<>();
    private final Map<CallKind, Map<String, Site>> sites = new EnumMap<>(CallKind.class);
    private @Nullable ThreadProfile first;
    private long startNs;
    private long collectingAtStartNs;
    private long compilingAtStartNs;

    public StatisticsRecorder(int nPes) {
        this.nPes = nPes;
        this.shared = new CallCounters.Shared(this);
        counters.add(shared);
        // The first use of each loads many classes, which is no part of the program's time.
        CallSite.here();
        collectingNs();
        compilingNs();
    }

    synchronized CallCounters counters(boolean own) {
        if (own) {
            counters.add(new CallCounters(this));
        }
        return own ? counters.getLast() : shared;
    }

    synchronized void start(ThreadProfile thread) {
        first = thread;
        collectingAtStartNs = collectingNs();
        compilingAtStartNs = compilingNs();
        startNs = System.nanoTime();
        thread.coreWaits = new CoreWaitClock(startNs);
    }

    synchronized void addRegion(String name, long elapsedNs, long forPesNs, long forNetworkNs) {
        String kept = regions.size() < MAX_REGIONS || regions.containsKey(name) ? name : OTHER_REGIONS;
        regions.merge(kept, new RegionTimes(kept, 1, elapsedNs, forPesNs, forNetworkNs), RegionTimes::plus);
    }

    /** Credits the calling thread's call site with a sample that stands for so many calls, or so much waiting. */
    void addSite(CallKind kind, long calls, long waitedNs) {
        Site site = new Site(CallSite.here(), kind, calls, waitedNs);
        synchronized (this) {
            sites.computeIfAbsent(kind, _ -> new HashMap<>()).merge(site.place(), site, Site::plus);
        }
    }

    /** Returns all that was measured since the start. Call it when the PE has completed its operations. */
    public synchronized PeStatistics finish(long retransmissions, String networkTraffic) {
        ThreadProfile thread = requireNonNull(first);
        CoreWaitClock coreWaits = requireNonNull(thread.coreWaits);
        if (Thread.currentThread() == thread.thread) {
            thread.openSpans().forEach(ThreadSpan::close);
            coreWaits.advance(System.nanoTime(), true);
        }
        requireNonNull(thread.tally).flush();
        Times times = new Times(
                System.nanoTime() - startNs,
                thread.waitedForPesNs,
                thread.waitedForNetworkNs,
                coreWaits.atLeastNs,
                coreWaits.atMostNs,
                collectingNs() - collectingAtStartNs,
                compilingNs() - compilingAtStartNs);
        List<Calls> calls = new ArrayList<>();
        List<Traffic> traffic = new ArrayList<>();
        List<Site> scaled = new ArrayList<>();
        for (CallKind kind : CallKind.values()) {
            Calls total = sum(kind, traffic);
            calls.add(total);
            Map<String, Site> sampled = sites.getOrDefault(kind, Map.of());
            double scale = (double) total.calls()
                    / Math.max(
                            1, sampled.values().stream().mapToLong(Site::calls).sum());
            sampled.forEach((place, site) ->
                    scaled.add(new Site(place, kind, Math.round(scale * site.calls()), site.waitedNs())));
        }
        List<Site> busiest = new ArrayList<>(largest(scaled, Site::waitedNs, MAX_SITES));
        scaled.removeAll(busiest);
        busiest.addAll(largest(scaled, Site::calls, MAX_SITES));
        return new PeStatistics(
                times,
                calls,
                largest(traffic, Traffic::load, MAX_TRAFFIC_ENTRIES),
                List.copyOf(regions.values()),
                busiest,
                retransmissions,
                networkTraffic);
    }

    @Override
    public synchronized void close() {
        if (first != null) {
            requireNonNull(first.coreWaits).close();
        }
    }

    /** Sums one kind of call over the threads, and adds its targets to {@code traffic}. */
    private Calls sum(CallKind kind, List<Traffic> traffic) {
        long[] byTarget = new long[2 * (1 + nPes)];
        Calls total = new Calls(kind, 0, 0, 0, 0);
        for (CallCounters ofThread : counters) {
            CallCounters.OfKind counts = ofThread.kinds[kind.ordinal()];
            if (counts != null) {
                for (int i = 0; i < counts.byTarget.length; i++) {
                    byTarget[i] += counts.byTarget[i];
                }
                total = total.plus(new Calls(kind, 0, 0, counts.waitedForPesNs, counts.waitedForNetworkNs));
            }
        }
        for (int target = Probes.NO_PE; target < nPes; target++) {
            Traffic entry = new Traffic(kind, target, byTarget[2 * target + 2], byTarget[2 * target + 3]);
            if (entry.calls() > 0) {
                total = total.plus(new Calls(kind, entry.calls(), entry.bytes(), 0, 0));
                traffic.add(entry);
            }
        }
        return total;
    }

    private static <T> List<T> largest(List<T> all, ToLongFunction<T> size, int limit) {
        return all.stream()
                .sorted(Comparator.comparingLong(size).reversed())
                .limit(limit)
                .toList();
    }

    private static long collectingNs() {
        long totalMs = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            totalMs += Math.max(0, collector.getCollectionTime());
        }
        return TimeUnit.MILLISECONDS.toNanos(totalMs);
    }

    private static long compilingNs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null || !compiler.isCompilationTimeMonitoringSupported()
                ? 0
                : TimeUnit.MILLISECONDS.toNanos(compiler.getTotalCompilationTime());
    }
}
