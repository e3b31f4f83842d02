package io.jshmem.bench.result;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Finds the hosts and links whose bandwidth differs between two link tests. Hosts are matched by name. */
public final class LinkChanges {
    private static final double CHANGE = 1.5;

    private final LinkMap one;
    private final LinkMap other;

    private LinkChanges(LinkMap one, LinkMap other) {
        this.one = one;
        this.other = other;
    }

    /** Returns a line for each finding, or one that says that nothing changed. */
    public static List<String> between(String oneLabel, LinkMap one, String otherLabel, LinkMap other) {
        List<String> common =
                one.hosts().stream().filter(other.hosts()::contains).toList();
        List<String> lines = new ArrayList<>();
        if (common.size() < 2) {
            lines.add("no link is in both runs");
        } else {
            lines.addAll(new LinkChanges(one.among(common), other.among(common)).findings());
        }
        addOwnHosts(oneLabel, one, common, lines);
        addOwnHosts(otherLabel, other, common, lines);
        return lines;
    }

    private static void addOwnHosts(String label, LinkMap map, List<String> common, List<String> lines) {
        List<String> own =
                map.hosts().stream().filter(host -> !common.contains(host)).toList();
        if (!own.isEmpty()) {
            lines.add("only in " + label + ": " + String.join(", ", own));
        }
    }

    private List<String> findings() {
        double[] changed = one.sorted((from, to) -> changed(from, to) ? 1 : 0);
        String typical = both(map -> new SlowLinkAnalysis(map).typicalBandwidth());
        if (changed[changed.length - 1] == 0) {
            return List.of("no link changed by " + CHANGE + " times or more; the typical one has " + typical);
        }
        if (one.hosts().size() > 2 && Arrays.stream(changed).allMatch(value -> value == 1)) {
            return List.of("every link changed; the typical one has " + typical);
        }
        LinkSuspects suspects = new LinkSuspects(one.hosts().size(), this::changed);
        return suspects.describe(
                host -> "host " + one.hosts().get(host) + " changed: sends "
                        + both(map -> suspects.median(host, map::megabytesPerSecond)) + ", receives "
                        + both(map -> suspects.median(host, (to, from) -> map.megabytesPerSecond(from, to))),
                (from, to) ->
                        "link " + one.hosts().get(from) + " - " + one.hosts().get(to) + " changed: there "
                                + both(map -> map.megabytesPerSecond(from, to)) + ", back "
                                + both(map -> map.megabytesPerSecond(to, from)));
    }

    private boolean changed(int from, int to) {
        double first = one.megabytesPerSecond(from, to);
        double second = other.megabytesPerSecond(from, to);
        return first != second && Math.max(first, second) >= CHANGE * Math.min(first, second);
    }

    private String both(ToDoubleFunction<LinkMap> bandwidth) {
        return Units.bandwidth(bandwidth.applyAsDouble(one)) + " against "
                + Units.bandwidth(bandwidth.applyAsDouble(other));
    }
}
