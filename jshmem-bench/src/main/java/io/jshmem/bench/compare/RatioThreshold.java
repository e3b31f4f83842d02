package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks {@code --fail-below}: the first source must have every row of the others, and reach the ratio on each. */
final class RatioThreshold {
    private RatioThreshold() {}

    /** Returns the number of ratios that pass only because of their noise. */
    static long undecided(Comparison comparison, double minRatio) {
        return comparison
                .others()
                .boxed()
                .flatMap(source -> comparison.lines().stream().flatMap(line -> line.ratio(source).stream()))
                .filter(ratio -> ratio.value() < minRatio && ratio.high() >= minRatio)
                .count();
    }

    /** Returns the reasons why the check fails, or an empty list if it passes. */
    static List<String> failures(Comparison comparison, double minRatio) {
        List<String> failures = new ArrayList<>();
        LabelledResults first = comparison.sources().getFirst();
        boolean anyRatio = false;
        for (int source = 1; source < comparison.sources().size(); source++) {
            LabelledResults other = comparison.sources().get(source);
            int pes = first.results().pes();
            int otherPes = other.results().pes();
            if (pes != otherPes && pes != 0 && otherPes != 0) {
                failures.add("Not comparable: " + first.label() + " has " + pes + " PEs, and " + other.label() + " has "
                        + otherPes);
            }
            for (ComparisonRow line : comparison.lines()) {
                ResultRow ours = line.cell(0);
                ResultRow theirs = line.cell(source);
                Optional<Ratio> ratio = line.ratio(source);
                anyRatio |= ratio.isPresent();
                if (ours == null && theirs != null) {
                    failures.add("Missing: " + line.describe() + " is in " + other.label() + ", but not in "
                            + first.label());
                } else if (ratio.isPresent() && ratio.get().high() < minRatio) {
                    failures.add("Below " + minRatio + ": " + line.describe() + " is at "
                            + Units.ratio(ratio.get().value()) + " against " + other.label());
                }
            }
        }
        if (!anyRatio) {
            failures.add("--fail-below has no ratio to check: no row of the first file matches a row of another");
        }
        return failures;
    }
}
