package io.jshmem.runtime.profile.report;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Site;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.PeStatistics.Traffic;
import io.jshmem.spi.CallKind;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules that turn a job's statistics into statements about why it is slow. docs/profiling.md gives them too. */
final class ProfileFindings {
    /** Compiling and loading classes alone make PEs differ by less than this. */
    private static final long MIN_EXCESS_NS = 100_000_000;

    private static final double MIN_EXCESS_SHARE = 0.25;

    /** The shares of the elapsed time that a finding must account for. */
    private static final double MIN_IMBALANCE_SHARE = 0.03;

    private static final double MIN_SMALL_CALLS_SHARE = 0.1;

    /** The middle one of three PEs in a row has twice the traffic of the others, and is no hot spot. */
    private static final int HOT_FACTOR = 3;

    private static final long MANY_CALLS = 1000;
    private static final long MANY_BYTES = 1_000_000;
    private static final long SMALL_CALL_BYTES = 1000;

    private final JobStatistics job;
    private final List<Times> times;
    private final long elapsedNs;

    ProfileFindings(JobStatistics job) {
        this.job = job;
        this.times = job.times();
        this.elapsedNs = job.elapsedNs();
    }

    List<String> all() {
        return job.nPes == 1
                ? List.of()
                : Stream.of(imbalance(), hotSpot(), smallCalls())
                        .flatMap(Optional::stream)
                        .toList();
    }

    /** Time without a core is left out, always in the suspect's favour, so a busy machine makes no PE look slow. */
    private Optional<String> imbalance() {
        int pe = largest(each -> leastWorkNs(times.get(each)));
        long typicalNs = medianOfOthers(pe, each -> each.computingNs() - each.withoutCoreAtLeastNs());
        long limitNs = typicalNs + (long) (MIN_EXCESS_SHARE * typicalNs) + MIN_EXCESS_NS;
        long extraWaitNs = times.get(pe).computingNs() - medianOfOthers(pe, Times::computingNs);
        if (leastWorkNs(times.get(pe)) < limitNs
                || extraWaitNs < Math.max(MIN_EXCESS_NS, MIN_IMBALANCE_SHARE * elapsedNs)) {
            return Optional.empty();
        }
        long alike = times.stream().filter(each -> leastWorkNs(each) >= limitNs).count() - 1;
        return Optional.of("imbalance: PE " + pe + " computed for " + ReportFormat.time(leastWorkNs(times.get(pe)))
                + " and a typical PE for " + ReportFormat.time(typicalNs) + ", so the others waited "
                + ReportFormat.time(extraWaitNs) + " longer."
                + regionOfExcess(pe)
                        .map(name -> " The difference is largest in region " + name + ".")
                        .orElse("")
                + (alike == 0 ? "" : " It is the slowest of " + (alike + 1) + " such PEs.")
                + " Spread the work more evenly.");
    }

    /** Returns the smallest region that has most of what the PE computed beyond the mean. */
    private Optional<String> regionOfExcess(int pe) {
        double excessNs = times.get(pe).computingNs()
                - times.stream().mapToLong(Times::computingNs).average().orElseThrow();
        return job.pe(pe).regions().stream()
                .filter(region -> region.computingNs() - meanComputingNs(region.name()) > excessNs / 2)
                .min(Comparator.comparingLong(RegionTimes::elapsedNs))
                .map(region -> ReportFormat.region(region.name()));
    }

    private double meanComputingNs(String region) {
        return (double) requireNonNull(job.regions.get(region)).sum().computingNs() / job.nPes;
    }

    private Optional<String> hotSpot() {
        int pe = largest(each -> job.load[each]);
        double others = (double) (Arrays.stream(job.load).sum() - job.load[pe]);
        Collection<Traffic> addressed = job.addressed.get(pe).values();
        long calls = addressed.stream().mapToLong(Traffic::calls).sum();
        long bytes = addressed.stream().mapToLong(Traffic::bytes).sum();
        if (job.load[pe] <= others
                || job.load[pe] < HOT_FACTOR * others / (job.nPes - 1)
                || (calls < MANY_CALLS && bytes < MANY_BYTES)) {
            return Optional.empty();
        }
        Traffic main =
                addressed.stream().max(Comparator.comparingLong(Traffic::load)).orElseThrow();
        return Optional.of("hot spot: PE " + pe + " is the target of "
                + ReportFormat.percent((double) job.load[pe], job.load[pe] + others) + " of the traffic between PEs: "
                + ReportFormat.count(calls) + " calls with " + ReportFormat.bytes(bytes) + ", mostly "
                + main.kind().label
                + ". Spread the data over more PEs, or combine it before sending.");
    }

    /** Finds the line at which some PE has lost most time to round trips for small amounts of data. */
    private Optional<String> smallCalls() {
        record Suspect(int pe, Site site) {}
        return job.pes.entrySet().stream()
                .flatMap(pe -> pe.getValue().sites().stream()
                        .filter(site -> isManySmall(pe.getValue(), site))
                        .map(site -> new Suspect(pe.getKey(), site)))
                .max(Comparator.comparingLong(suspect -> suspect.site().waitedNs()))
                .map(suspect -> "small calls: PE " + suspect.pe() + " waited "
                        + ReportFormat.time(suspect.site().waitedNs()) + " for the network in about "
                        + ReportFormat.count(suspect.site().calls()) + " calls of "
                        + ReportFormat.site(suspect.site().place())
                        + ". Move more in each call, or use nonblocking calls or an aggregator.");
    }

    private boolean isManySmall(PeStatistics pe, Site site) {
        if ((!site.kind().reads() && site.kind() != CallKind.ATOMIC)
                || site.calls() < MANY_CALLS
                || site.waitedNs() < MIN_SMALL_CALLS_SHARE * elapsedNs) {
            return false;
        }
        return pe.calls().stream()
                .anyMatch(all -> all.kind() == site.kind() && all.bytes() / site.calls() < SMALL_CALL_BYTES);
    }

    private static long leastWorkNs(Times times) {
        return times.computingNs() - times.withoutCoreAtMostNs();
    }

    private int largest(ToLongFunction<Integer> value) {
        return IntStream.range(0, job.nPes)
                .boxed()
                .max(Comparator.comparingLong(value))
                .orElseThrow();
    }

    private long medianOfOthers(int pe, ToLongFunction<Times> value) {
        long[] sorted = IntStream.range(0, job.nPes)
                .filter(other -> other != pe)
                .mapToLong(other -> value.applyAsLong(times.get(other)))
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
