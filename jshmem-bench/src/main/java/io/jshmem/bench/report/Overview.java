package io.jshmem.bench.report;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.compare.Ratio;
import io.jshmem.bench.compare.Ratio.Outcome;
import io.jshmem.bench.compare.WinLossScore;
import io.jshmem.bench.result.Headline;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.Reliability;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.SlowLinkAnalysis;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The template values of the top of the page: what ran where, how far it can be trusted, and the main results. */
final class Overview {
    private static final int MAX_NAMED_HOSTS = 3;

    /** A remark, whose {@code kind} is {@code good} or {@code warning}. */
    record Verdict(String kind, String text, List<String> details) {}

    record Figure(String name, String text, String row, boolean noisy, List<Other> others) {}

    /** What another source has for a headline. */
    record Other(String label, String text, String ratio, String kind) {}

    record Tally(String name, long wins, long ties, long losses, long unclear, String mean) {}

    record Extreme(String row, String ratio, String kind) {}

    record Extremes(String name, List<Extreme> pairs) {}

    record Scoreboard(String label, String sentence, boolean rated, List<Tally> groups, List<Extremes> extremes) {}

    private final Comparison comparison;
    private final List<LabelledResults> sources;

    Overview(Comparison comparison) {
        this.comparison = comparison;
        this.sources = comparison.sources();
    }

    Map<String, Object> values() {
        Map<String, Object> view = new HashMap<>();
        Results first = sources.getFirst().results();
        String subject = sources.size() > 1 || first.implementation().isEmpty()
                ? sources.stream().map(LabelledResults::label).collect(Collectors.joining(" against "))
                : first.implementation();
        view.put("title", subject + (first.pes() == 0 ? "" : ": " + Units.counted(first.pes(), "PE") + place(first)));
        view.put("machines", sources.stream().map(this::machine).toList());
        view.put("first", sources.getFirst().label());
        view.put("compared", sources.size() > 1);
        view.put("verdicts", verdicts());
        view.put(
                "headlines",
                Headline.of(first.rows()).stream().map(this::figure).toList());
        view.put("scores", comparison.others().mapToObj(this::score).toList());
        return view;
    }

    /** Returns the class that colours a ratio. */
    static String kind(Ratio ratio) {
        return switch (ratio.outcome()) {
            case FASTER -> "win";
            case SLOWER -> "loss";
            case TIE -> "tie";
            case WITHIN_NOISE -> "unclear";
        };
    }

    /** The environment lists hosts as {@code a (2 PEs), b (1 PE)}. */
    private static String place(Results run) {
        String hosts = run.environment().getOrDefault("hosts", "").replaceAll(" \\(\\d+ PEs?\\)", "");
        int count = hosts.split(", ").length;
        return hosts.isEmpty() ? "" : " on " + (count > MAX_NAMED_HOSTS ? count + " hosts" : hosts);
    }

    private String machine(LabelledResults source) {
        Results run = source.results();
        Map<String, String> facts = run.environment();
        return prefix(source)
                + Stream.of(
                                sources.size() > 1 ? run.implementation() : "",
                                facts.getOrDefault("cpu", ""),
                                run.transport().isEmpty() ? "" : "transport " + run.transport(),
                                facts.getOrDefault("date", "").replaceFirst("T(\\d\\d:\\d\\d):\\d\\dZ$", " $1 UTC"))
                        .filter(fact -> !fact.isEmpty())
                        .collect(Collectors.joining(" \u00b7 "));
    }

    /** A size stays on one line with its unit. */
    private static String name(ComparisonRow line) {
        return line.describe().replaceFirst("(\\d) (\\w*B\\))$", "$1\u00a0$2");
    }

    private String prefix(LabelledResults source) {
        return sources.size() > 1 ? source.label() + ": " : "";
    }

    private List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        for (LabelledResults source : sources) {
            LinkMap links = source.results().links();
            if (links != null) {
                SlowLinkAnalysis analysis = new SlowLinkAnalysis(links);
                List<String> findings = analysis.findings();
                verdicts.add(new Verdict(
                        findings.isEmpty() ? "good" : "warning", prefix(source) + analysis.verdict(), findings));
            }
        }
        comparison.others().forEach(source -> {
            List<String> changes = comparison.linkChanges(source);
            if (!changes.isEmpty()) {
                verdicts.add(new Verdict("", "Links of " + against(source) + ":", changes));
            }
        });
        for (LabelledResults source : sources) {
            Reliability reliability = Reliability.of(source.results());
            verdicts.add(new Verdict(
                    reliability.doubtful() ? "warning" : "", prefix(source) + reliability.text(), List.of()));
        }
        comparison
                .warnings()
                .forEach(warning -> verdicts.add(new Verdict("warning", "Warning: " + warning, List.of())));
        return verdicts;
    }

    private String against(int source) {
        return sources.getFirst().label() + " against " + sources.get(source).label();
    }

    private Figure figure(Headline headline) {
        ComparisonRow line = comparison.lines().stream()
                .filter(one -> headline.row().equals(one.cell(0)))
                .findFirst()
                .orElseThrow();
        List<Other> others = new ArrayList<>();
        comparison.others().forEach(source -> {
            ResultRow row = line.cell(source);
            if (row != null) {
                others.add(new Other(
                        sources.get(source).label(),
                        new Headline(headline.name(), headline.figure(), row).text(),
                        line.ratio(source)
                                .map(ratio -> Units.ratio(ratio.value()))
                                .orElse(""),
                        line.ratio(source).map(Overview::kind).orElse("")));
            }
        });
        return new Figure(
                headline.name(), headline.text(), name(line), headline.row().isNoisy(), others);
    }

    private Scoreboard score(int source) {
        WinLossScore all = new WinLossScore(comparison.lines(), source);
        List<Tally> groups = new ArrayList<>();
        Comparison.byCategory(comparison.lines()).forEach((category, lines) -> {
            WinLossScore part = new WinLossScore(lines, source);
            if (!part.isEmpty()) {
                groups.add(new Tally(
                        category,
                        part.count(Outcome.FASTER),
                        part.count(Outcome.TIE),
                        part.count(Outcome.SLOWER),
                        part.count(Outcome.WITHIN_NOISE),
                        part.geometricMean()));
            }
        });
        return new Scoreboard(
                sources.get(source).label(),
                against(source) + ": " + all.describe(),
                !all.isEmpty(),
                groups,
                Stream.of(
                                new Extremes("wins", extremes(all, Outcome.FASTER)),
                                new Extremes("losses", extremes(all, Outcome.SLOWER)))
                        .filter(side -> !side.pairs.isEmpty())
                        .toList());
    }

    private static List<Extreme> extremes(WinLossScore score, Outcome outcome) {
        return score.largest(outcome).stream()
                .map(pair ->
                        new Extreme(name(pair.line()), Units.ratio(pair.ratio().value()), kind(pair.ratio())))
                .toList();
    }
}
