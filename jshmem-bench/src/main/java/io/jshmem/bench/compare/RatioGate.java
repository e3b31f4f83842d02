package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** {@code --fail-below}: the first source must have all that the others have, and be fast enough beside each. */
final class RatioGate {
    private RatioGate() {}

    /** Returns the causes of failure, which are none if the gate is passed. */
    static List<String> failures(Comparison comparison, double least) {
        List<String> failures = new ArrayList<>();
        Source first = comparison.sources().getFirst();
        boolean anyRatio = false;
        for (int source = 1; source < comparison.sources().size(); source++) {
            Source other = comparison.sources().get(source);
            int pes = first.results().pes();
            int otherPes = other.results().pes();
            if (pes != otherPes && pes != 0 && otherPes != 0) {
                failures.add("Not comparable: " + first.label() + " has " + pes + " PEs, and " + other.label() + " has "
                        + otherPes);
            }
            for (Line line : comparison.lines()) {
                ResultRow ours = line.cell(0);
                ResultRow theirs = line.cell(source);
                OptionalDouble ratio = line.ratio(source);
                anyRatio |= ratio.isPresent();
                if (ours == null && theirs != null) {
                    failures.add("Missing: " + line.describe() + " is in " + other.label() + ", but not in "
                            + first.label());
                } else if (ours != null
                        && theirs != null
                        && ratio.isPresent()
                        && theirs.highNs() / ours.lowNs() < least) {
                    // Even our fastest pass against their slowest.
                    failures.add("Below " + least + ": " + line.describe() + " is at "
                            + Units.ratio(ratio.getAsDouble()) + " against " + other.label());
                }
            }
        }
        if (!anyRatio) {
            failures.add("--fail-below has no ratio to judge: no row of the first file found a partner");
        }
        return failures;
    }
}
