package io.jshmem.bench.result;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Traces links that stand out to their hosts. A host is the cause if nearly all of its links stand out, and those links
 * then do not count against the hosts at their other ends.
 */
final class LinkSuspects {
    private static final double NEARLY_ALL = 0.9;
    private static final int MAX_LINK_LINES = 20;

    private final BiPredicate<Integer, Integer> standsOut;
    private final Set<Integer> suspects = new TreeSet<>();
    private final Set<Integer> others;

    /** {@code standsOut} tells it for the direction from one host to another. */
    LinkSuspects(int hosts, BiPredicate<Integer, Integer> standsOut) {
        this.standsOut = standsOut;
        others = new TreeSet<>(IntStream.range(0, hosts).boxed().toList());
        while (others.size() > 2) {
            int worst = others.stream()
                    .max(Comparator.comparingLong(this::partners))
                    .orElseThrow();
            if (partners(worst) < NEARLY_ALL * (others.size() - 1)) {
                break;
            }
            others.remove(worst);
            suspects.add(worst);
        }
    }

    /** Returns a line for each host that is the cause, and then for the links that stand out between the others. */
    List<String> describe(IntFunction<String> host, BiFunction<Integer, Integer, String> link) {
        List<String> lines = new ArrayList<>(suspects.stream().map(host::apply).toList());
        int links = 0;
        for (int one : others) {
            for (int other : others) {
                if (one < other && eitherWay(one, other) && ++links <= MAX_LINK_LINES) {
                    lines.add(link.apply(one, other));
                }
            }
        }
        if (links > MAX_LINK_LINES) {
            lines.add("and " + (links - MAX_LINK_LINES) + " more such links; the report's heat map has all");
        }
        return lines;
    }

    /** Returns the median of a value from a host to each host that is not a cause. */
    double median(int host, ToDoubleBiFunction<Integer, Integer> value) {
        DoubleStream values = others.stream().mapToDouble(other -> value.applyAsDouble(host, other));
        return values.sorted().toArray()[others.size() / 2];
    }

    private boolean eitherWay(int one, int other) {
        return one != other && (standsOut.test(one, other) || standsOut.test(other, one));
    }

    private long partners(int host) {
        return others.stream().filter(other -> eitherWay(host, other)).count();
    }
}
