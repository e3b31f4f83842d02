package io.jshmem.bench.result;

import java.util.List;
import java.util.function.Predicate;

/**
 * How far the figures of a run can be trusted.
 *
 * @param doubtful whether the run as a whole should be made again before it is quoted
 * @param text says so in a line, with the likely cause and what to do
 */
public record Reliability(boolean doubtful, String text) {
    /** The entry of the environment that starts with {@code yes} if PEs outnumber cores. */
    public static final String OVERSUBSCRIBED = "oversubscribed";

    /** The entry of the environment that starts with {@code yes: } if other work took cores from the PEs. */
    public static final String BUSY = "busy";

    /** The entry of the environment that holds the benchmark's command line. */
    public static final String OPTIONS = "options";

    private static final double MANY = 0.2;

    public static Reliability of(Results run) {
        if (run.environment().getOrDefault(OVERSUBSCRIBED, "").startsWith("yes")) {
            return new Reliability(
                    true, "PEs outnumber cores, so the times include waiting for a core. Run at most one PE per core.");
        }
        String busy = run.environment().getOrDefault(BUSY, "");
        if (busy.startsWith("yes: ")) {
            return new Reliability(
                    true, "The machine was busy" + busy.substring("yes".length()) + ". Stop it, and run again.");
        }
        List<ResultRow> rows = run.rows().stream()
                .filter(row -> !row.spread().equals(ResultRow.Spread.NONE))
                .toList();
        if (rows.isEmpty()) {
            return new Reliability(
                    false,
                    run.links() != null
                            ? "Each link has the figures of its best sample. Any that looked slow was measured again."
                            : "Each row is a single figure, so its noise is not known.");
        }
        long noisy = count(rows, ResultRow::isNoisy);
        String share = noisy + " of " + Units.counted(rows.size(), "row") + (noisy == 1 ? " is" : " are") + " noisy";
        if (noisy < MANY * rows.size()) {
            return new Reliability(
                    false,
                    noisy == 0 ? "No row is noisy." : share + ", and should not be quoted. The others are steady.");
        }
        String cause;
        if (run.environment().getOrDefault(OPTIONS, "").contains("--quick")) {
            cause = ", probably because --quick warms up and samples so briefly. Run again without it.";
        } else if (2 * count(rows, row -> CoreConditions.of(row).waitedForCore()) >= noisy) {
            cause = ": PEs shared a core with each other or a compiler. Try --repeat 5, or fewer PEs.";
        } else if (2 * count(rows, row -> CoreConditions.of(row).moved()) >= noisy) {
            cause = ": the system moved PEs between cores. Try --bind-to core, and --repeat 5.";
        } else {
            cause = ", probably from interrupts or a shared machine. Try --time 500, or a quieter host.";
        }
        return new Reliability(true, share + cause);
    }

    private static long count(List<ResultRow> rows, Predicate<ResultRow> test) {
        return rows.stream().filter(test).count();
    }
}
