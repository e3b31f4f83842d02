package io.jshmem.runtime.profile.report;

import static io.jshmem.runtime.profile.report.ReportFormat.bytes;
import static io.jshmem.runtime.profile.report.ReportFormat.count;
import static io.jshmem.runtime.profile.report.ReportFormat.time;
import static java.util.Comparator.comparingLong;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.PeStatistics.Calls;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.report.JobStatistics.RegionTotal;
import io.jshmem.runtime.profile.report.JobStatistics.SiteTotal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out a job's statistics: the findings first, then tables whose length does not grow with the job. */
final class StatisticsReport {
    private static final int COLUMNS = 120;
    private static final int MAX_PE_ROWS = 8;
    private static final int MAX_CALL_ROWS = 10;
    private static final int MAX_REGION_ROWS = 6;
    private static final int MAX_SITE_ROWS = 7;
    private static final int MAX_NETWORK_ROWS = 2;
    private static final int MIN_CALLS_TO_NAME_PE = 1000;

    /** One figure of each PE. */
    private record PeColumn(String title, ToLongFunction<Integer> value, LongFunction<String> format) {}

    private final JobStatistics job;
    private final StringBuilder text = new StringBuilder();

    StatisticsReport(JobStatistics job) {
        this.job = job;
    }

    String text() {
        text.append("jshmem statistics: " + count(job.nPes) + (job.nPes == 1 ? " PE, " : " PEs, ")
                + time(job.elapsedNs()) + " from init to finalize. Counts are sums, and times are per PE.\n");
        List<String> findings = new ProfileFindings(job).all();
        findings.forEach(this::paragraph);
        if (findings.isEmpty()) {
            text.append("No findings: no single PE holds up the others or takes most of the traffic.\n");
        }
        pes();
        calls();
        regions();
        sites();
        flows();
        network();
        return text.toString();
    }

    private void pes() {
        List<Times> times = job.times();
        List<PeColumn> columns = List.of(
                new PeColumn("computing", pe -> times.get(pe).computingNs(), ReportFormat::time),
                new PeColumn("waiting for PEs", pe -> times.get(pe).forPesNs(), ReportFormat::time),
                new PeColumn("for network", pe -> times.get(pe).forNetworkNs(), ReportFormat::time),
                new PeColumn("without a core", pe -> times.get(pe).withoutCoreAtLeastNs(), ReportFormat::time),
                new PeColumn("collections", pe -> times.get(pe).collectingNs(), ReportFormat::time),
                new PeColumn("compiling", pe -> times.get(pe).compilingNs(), ReportFormat::time),
                new PeColumn("data out", pe -> job.sentBytes[pe], ReportFormat::bytes),
                new PeColumn("data in", pe -> job.receivedBytes[pe], ReportFormat::bytes));
        List<List<String>> rows = new ArrayList<>();
        if (job.nPes <= MAX_PE_ROWS) {
            IntStream.range(0, job.nPes).forEach(pe -> rows.add(row("PE " + pe, columns, column -> cell(column, pe))));
        } else {
            rows.add(row("least", columns, column -> cell(column, ranked(column).getFirst())));
            rows.add(row(
                    "median", columns, column -> cell(column, ranked(column).get(job.nPes / 2))));
            rows.add(row("most", columns, column -> cell(column, ranked(column).getLast())));
            rows.add(row("most on", columns, column -> {
                int pe = ranked(column).getLast();
                return column.value.applyAsLong(pe) == 0 ? "-" : "PE " + pe;
            }));
        }
        table(row("", columns, PeColumn::title), rows, 0);
    }

    private void calls() {
        List<Calls> made = job.calls.values().stream()
                .filter(calls -> calls.calls() > 0 || calls.waitedNs() > 0)
                .toList();
        List<List<String>> rows = busiest(
                        made, Calls::waitedNs, Calls::calls, job.nPes <= MAX_PE_ROWS ? made.size() : MAX_CALL_ROWS)
                .map(calls -> List.of(
                        calls.kind().label,
                        calls.calls() == 0 ? "-" : count(calls.calls()),
                        calls.kind().hasTarget() ? count(job.callsToOwnPe.getOrDefault(calls.kind(), 0L)) : "-",
                        bytes(calls.bytes()),
                        perPe(calls.forPesNs()),
                        perPe(calls.forNetworkNs())))
                .toList();
        table(
                List.of("Kind of call", "calls", "to own PE", "data", "waiting for PEs", "for network"),
                rows,
                made.size());
    }

    private void regions() {
        List<List<String>> rows = job.regions.values().stream()
                .sorted(comparingLong((RegionTotal region) -> -region.sum().elapsedNs()))
                .limit(MAX_REGION_ROWS)
                .map(region -> {
                    RegionTimes sum = region.sum();
                    return List.of(
                            ReportFormat.region(sum.name()),
                            count(sum.count()),
                            perPe(sum.computingNs()),
                            perPe(sum.forPesNs()),
                            perPe(sum.forNetworkNs()),
                            time(region.slowestComputingNs()) + " on PE " + region.slowestPe());
                })
                .toList();
        table(
                List.of("Region", "entries", "computing", "waiting for PEs", "for network", "most computing"),
                rows,
                job.regions.size());
    }

    private void sites() {
        List<List<String>> rows = busiest(
                        job.sites.values(),
                        site -> site.sum().waitedNs(),
                        site -> site.sum().calls(),
                        MAX_SITE_ROWS)
                .map(site -> List.of(
                        ReportFormat.site(site.sum().place()),
                        site.sum().calls() == 0 ? "-" : count(site.sum().calls()),
                        perPe(site.sum().waitedNs()),
                        caller(site)))
                .toList();
        table(List.of("Busiest call sites, estimated from samples", "calls", "waiting", "mostly on"), rows, 0);
    }

    private static String caller(SiteTotal site) {
        // With few calls, the samples of several PEs may miss a site by chance.
        return site.busiestCalls()
                        > Math.max(MIN_CALLS_TO_NAME_PE, 0.75 * site.sum().calls())
                ? "PE " + site.busiestPe()
                : "-";
    }

    private void flows() {
        List<List<String>> rows = job.flows.stream()
                .map(flow -> List.of(
                        "PE " + flow.from() + " -> PE " + flow.to() + ", "
                                + flow.traffic().kind().label,
                        count(flow.traffic().calls()),
                        bytes(flow.traffic().bytes())))
                .toList();
        table(List.of("Largest flows of data", "calls", "data"), rows, 0);
    }

    private void network() {
        List<Integer> senders = job.pes.keySet().stream()
                .filter(pe -> !job.pe(pe).networkTraffic().isEmpty())
                .sorted(comparingLong(pe -> -job.sentBytes[pe]))
                .limit(job.nPes <= MAX_PE_ROWS ? MAX_PE_ROWS : MAX_NETWORK_ROWS)
                .sorted()
                .toList();
        if (!senders.isEmpty()) {
            long retransmissions = job.pes.values().stream()
                    .mapToLong(PeStatistics::retransmissions)
                    .sum();
            text.append("\nNetwork: " + count(retransmissions) + " retransmissions in the job. Bytes sent"
                    + (senders.size() < job.nPes ? " by the PEs with most data out:\n" : ":\n"));
            senders.forEach(pe -> text.append("  PE " + pe + ": " + job.pe(pe).networkTraffic() + "\n"));
        }
    }

    /** Takes those that waited longest and those with most calls in turn, since on shared memory few calls wait. */
    private static <T> Stream<T> busiest(
            Collection<T> all, ToLongFunction<T> waitedNs, ToLongFunction<T> calls, int limit) {
        List<T> byTime = all.stream().sorted(comparingLong(waitedNs).reversed()).toList();
        List<T> byCalls = all.stream().sorted(comparingLong(calls).reversed()).toList();
        Set<T> chosen = new LinkedHashSet<>();
        for (int i = 0; i < byTime.size(); i++) {
            chosen.add(byCalls.get(i));
            if (waitedNs.applyAsLong(byTime.get(i)) > 0) {
                chosen.add(byTime.get(i));
            }
        }
        return chosen.stream().limit(limit).sorted(comparingLong(waitedNs).reversed());
    }

    private List<Integer> ranked(PeColumn column) {
        return job.pes.keySet().stream().sorted(comparingLong(column.value)).toList();
    }

    private static String cell(PeColumn column, int pe) {
        return column.format.apply(column.value.applyAsLong(pe));
    }

    private static List<String> row(String label, List<PeColumn> columns, Function<PeColumn, String> cell) {
        return Stream.concat(Stream.of(label), columns.stream().map(cell)).toList();
    }

    private String perPe(long totalNs) {
        return time(totalNs / job.nPes);
    }

    /** Adds a table unless it is empty. Its title tells if it shows fewer rows than the {@code available} ones. */
    private void table(List<String> titles, List<List<String>> rows, int available) {
        if (rows.isEmpty()) {
            return;
        }
        List<List<String>> lines = new ArrayList<>(rows);
        lines.addFirst(new ArrayList<>(titles));
        if (available > rows.size()) {
            lines.getFirst().set(0, titles.getFirst() + " (" + rows.size() + " of " + available + ")");
        }
        text.append('\n');
        for (List<String> line : lines) {
            for (int i = 0; i < line.size(); i++) {
                int column = i;
                int width = lines.stream()
                        .mapToInt(each -> each.get(column).length())
                        .max()
                        .orElseThrow();
                String padding = " ".repeat(width - line.get(i).length());
                text.append(i == 0 ? line.get(i) + padding : "  " + padding + line.get(i));
            }
            text.append('\n');
        }
    }

    private void paragraph(String words) {
        String rest = words;
        while (rest.length() > COLUMNS) {
            int space = rest.lastIndexOf(' ', COLUMNS);
            text.append(rest, 0, space).append('\n');
            rest = " " + rest.substring(space);
        }
        text.append(rest).append('\n');
    }
}
