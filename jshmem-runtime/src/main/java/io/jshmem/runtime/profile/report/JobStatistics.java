package io.jshmem.runtime.profile.report;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.PeStatistics.Calls;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Site;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.PeStatistics.Traffic;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.CallKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The statistics of all PEs. Their traffic is summed as it arrives, so the memory grows only linearly with the job. */
final class JobStatistics {
    private static final int MAX_FLOWS = 4;

    /** One PE's calls of one kind to another. */
    record Flow(int caller, Traffic traffic) {
        int from() {
            return traffic.kind().reads() ? traffic.target() : caller;
        }

        int to() {
            return traffic.kind().reads() ? caller : traffic.target();
        }
    }

    /** A region over all PEs, with the PE that computed longest in it. */
    record RegionTotal(RegionTimes sum, int slowestPe, long slowestComputingNs) {
        RegionTotal plus(RegionTotal more) {
            RegionTotal slower = more.slowestComputingNs > slowestComputingNs ? more : this;
            return new RegionTotal(sum.plus(more.sum), slower.slowestPe, slower.slowestComputingNs);
        }
    }

    /** A call site over all PEs, with the PE that called most there. */
    record SiteTotal(Site sum, int busiestPe, long busiestCalls) {
        SiteTotal plus(SiteTotal more) {
            SiteTotal busier = more.busiestCalls > busiestCalls ? more : this;
            return new SiteTotal(sum.plus(more.sum), busier.busiestPe, busier.busiestCalls);
        }
    }

    final int nPes;

    /** Each PE's statistics, without their traffic. */
    final Map<Integer, PeStatistics> pes = new TreeMap<>();

    final Map<CallKind, Calls> calls = new EnumMap<>(CallKind.class);
    final Map<CallKind, Long> callsToOwnPe = new EnumMap<>(CallKind.class);
    final Map<String, RegionTotal> regions = new TreeMap<>();
    final Map<String, SiteTotal> sites = new TreeMap<>();

    /** The largest flows between two PEs, the largest first. */
    final NavigableSet<Flow> flows = new TreeSet<>(Comparator.<Flow>comparingLong(flow -> -flow.traffic.load())
            .thenComparingInt(Flow::caller)
            .thenComparingInt(flow -> flow.traffic.target())
            .thenComparing(flow -> flow.traffic.kind()));

    final long[] sentBytes;
    final long[] receivedBytes;

    /** For each PE, the calls that other PEs addressed to it. */
    final List<Map<CallKind, Traffic>> addressed = new ArrayList<>();

    /** For each PE, the {@linkplain Traffic#load load} of those calls. Its own collectives count too, as traffic to it. */
    final long[] load;

    JobStatistics(int nPes) {
        this.nPes = nPes;
        this.sentBytes = new long[nPes];
        this.receivedBytes = new long[nPes];
        this.load = new long[nPes];
        for (int pe = 0; pe < nPes; pe++) {
            addressed.add(new EnumMap<>(CallKind.class));
        }
    }

    void add(int pe, PeStatistics its) {
        pes.put(
                pe,
                new PeStatistics(
                        its.times(),
                        its.calls(),
                        List.of(),
                        its.regions(),
                        its.sites(),
                        its.retransmissions(),
                        its.networkTraffic()));
        its.calls().forEach(each -> calls.merge(each.kind(), each, Calls::plus));
        its.traffic().forEach(traffic -> add(new Flow(pe, traffic)));
        for (RegionTimes region : its.regions()) {
            regions.merge(region.name(), new RegionTotal(region, pe, region.computingNs()), RegionTotal::plus);
        }
        for (Site site : its.sites()) {
            sites.merge(site.kind() + site.place(), new SiteTotal(site, pe, site.calls()), SiteTotal::plus);
        }
    }

    boolean isComplete() {
        return pes.size() == nPes;
    }

    PeStatistics pe(int pe) {
        return requireNonNull(pes.get(pe));
    }

    List<Times> times() {
        return pes.values().stream().map(PeStatistics::times).toList();
    }

    long elapsedNs() {
        return times().stream().mapToLong(Times::elapsedNs).max().orElseThrow();
    }

    private void add(Flow flow) {
        Traffic traffic = flow.traffic;
        if (traffic.target() == Probes.NO_PE) {
            load[flow.caller] += traffic.load();
        } else if (traffic.target() == flow.caller) {
            callsToOwnPe.merge(traffic.kind(), traffic.calls(), Long::sum);
        } else {
            sentBytes[flow.from()] += traffic.bytes();
            receivedBytes[flow.to()] += traffic.bytes();
            flows.add(flow);
            if (flows.size() > MAX_FLOWS) {
                flows.removeLast();
            }
            // Like the data of a get, a reply is work for the PE that was asked.
            int asked = traffic.kind() == CallKind.REPLY ? flow.caller : traffic.target();
            load[asked] += traffic.load();
            addressed
                    .get(asked)
                    .merge(
                            traffic.kind(),
                            traffic,
                            (sum, more) -> new Traffic(
                                    sum.kind(), asked, sum.calls() + more.calls(), sum.bytes() + more.bytes()));
        }
    }
}
