package io.jshmem.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.control.StallReport.Fact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges a job in which every PE waits. It works in rounds: each stalled PE reports once, and all are answered when the last
 * has. So a job in which one PE computes causes no further traffic. One thread at a time uses it.
 */
public final class Stalls {
    private static final int LINES_SHOWN = 32;

    /** A thread may write to a PE whose census is over, and end before its own PE's census. A second one shows that. */
    private static final int CENSUSES_TO_BE_SURE = 2;

    /** What the PEs are to do next. */
    public enum Step {
        REPORT,
        /** Report with a census of the threads. */
        CENSUS,
        /** PE 0 prints the text, and all report again. */
        NOTE,
        /** PE 0 ends the job with the text. */
        END
    }

    /** The end of a round, which every PE hears. */
    public record Answer(Step step, String text) {
        public static Answer of(Frame frame) {
            return new Answer(Step.values()[frame.number()], frame.text());
        }

        Frame toFrame() {
            return new Frame(Frame.Type.STALL, step.ordinal(), text.getBytes(UTF_8));
        }
    }

    private final int nPes;
    private final Map<Integer, StallReport> reports = new TreeMap<>();
    private long[] stalls = {};
    private int stuckCensuses;
    private boolean noted;

    public Stalls(int nPes) {
        this.nPes = nPes;
    }

    /** Takes a PE's report, and returns the answer if that completes a round. */
    public Optional<Answer> onReport(int pe, StallReport report) {
        reports.put(pe, report);
        if (reports.size() < nPes) {
            return Optional.empty();
        }
        Answer answer = judge();
        reports.clear();
        return Optional.of(answer);
    }

    private Answer judge() {
        long[] before = stalls;
        stalls = reports.values().stream().mapToLong(StallReport::stall).toArray();
        if (!Arrays.equals(before, stalls)) {
            stuckCensuses = 0;
            noted = false;
            return new Answer(Step.REPORT, "");
        }
        String mistake = mistake();
        stuckCensuses = all(Fact.STUCK) ? stuckCensuses + 1 : 0;
        if (mistake != null && stuckCensuses >= CENSUSES_TO_BE_SURE) {
            return new Answer(Step.END, "deadlock: " + mistake + describe());
        }
        boolean noteDue = !noted && all(Fact.OVERDUE);
        if (noteDue && all(Fact.IDLE)) {
            noted = true;
            return new Answer(Step.NOTE, describe());
        }
        return new Answer(mistake != null || noteDue ? Step.CENSUS : Step.REPORT, "");
    }

    /** Returns why a deadlock would end the job, or null if it would only be noted. */
    private @Nullable String mistake() {
        if (any(Fact.IN_HEAP_CALL_OR_SPLIT) && !all(Fact.IN_HEAP_CALL_OR_SPLIT)) {
            return "only some PEs make a heap call or a split, and the others are blocked for good.";
        }
        if (any(Fact.IN_FINALIZE) && any(Fact.IN_COLLECTIVE)) {
            return "a PE finalized while a team waits, and every PE is blocked for good.";
        }
        return any(Fact.CHECKING) || any(Fact.IN_HEAP_CALL_OR_SPLIT) ? "every PE is blocked for good." : null;
    }

    private boolean any(Fact fact) {
        return reports.values().stream().anyMatch(report -> report.facts().contains(fact));
    }

    private boolean all(Fact fact) {
        return reports.values().stream().allMatch(report -> report.facts().contains(fact));
    }

    /** Equal lines are given once. If some must be left out, those about dead threads stay. */
    private String describe() {
        Map<String, BitSet> lines = new LinkedHashMap<>();
        reports.forEach((pe, report) -> report.text()
                .lines()
                .forEach(line -> lines.computeIfAbsent(line, _ -> new BitSet()).set(pe)));
        List<Map.Entry<String, BitSet>> shown = new ArrayList<>(lines.entrySet());
        if (shown.size() > LINES_SHOWN) {
            shown.sort(Comparator.comparing(line -> line.getKey().startsWith("waits")));
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, BitSet> line : shown.subList(0, Math.min(LINES_SHOWN, shown.size()))) {
            boolean one = line.getValue().cardinality() == 1;
            text.append("\n  " + PeList.of(line.getValue()) + " ")
                    .append(one ? line.getKey() : line.getKey().replaceFirst("^waits", "wait"));
        }
        return text + (shown.size() > LINES_SHOWN ? "\n  and " + (shown.size() - LINES_SHOWN) + " more lines" : "");
    }
}
