package io.jshmem.runtime.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.job.control.StallReport.Fact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Decides what to do when every PE of a job is waiting. It works in rounds: each stalled PE reports once, and all get
 * the answer when the last one has reported. So a job in which one PE computes causes no further traffic. Two rounds
 * with the same stalls show that the job makes no progress. That does not prove a deadlock, because a thread or an
 * event outside the library may still end a wait. Not thread-safe.
 */
public final class StallCoordinator {
    private static final int LINES_SHOWN = 32;

    /** What the PEs are to do next. */
    public enum Step {
        REPORT,
        /** Let collectives run handlers, and report again. */
        RUN_HANDLERS,
        /** Buffer more of what senders are waiting to deliver, and report again. */
        BUFFER_MORE,
        /** PE 0 prints the text, and all report again. */
        NOTE,
        /** PE 0 aborts the job with the text. */
        END
    }

    /** The result of a round, which is sent to every PE. */
    public record Answer(Step step, String text) {
        public static Answer of(ControlFrame frame) {
            return new Answer(Step.values()[frame.number()], frame.text());
        }

        ControlFrame toFrame() {
            return new ControlFrame(ControlFrame.Type.STALL, step.ordinal(), text.getBytes(UTF_8));
        }
    }

    private record Line(boolean isWait, String text) {}

    private final int nPes;
    private final Map<Integer, StallReport> reports = new TreeMap<>();
    private long[] stalls = {};
    private boolean ranHandlers;
    private boolean noted;

    public StallCoordinator(int nPes) {
        this.nPes = nPes;
    }

    /** Takes a PE's report, and returns the answer if that completes a round. */
    public Optional<Answer> onReport(int pe, StallReport report) {
        reports.put(pe, report);
        if (reports.size() < nPes) {
            return Optional.empty();
        }
        Answer answer = decide();
        reports.clear();
        return Optional.of(answer);
    }

    private Answer decide() {
        long[] before = stalls;
        stalls = reports.values().stream().mapToLong(StallReport::stall).toArray();
        if (!Arrays.equals(before, stalls)) {
            ranHandlers = false;
            noted = false;
            return new Answer(Step.REPORT, "");
        }
        if (!ranHandlers && any(Fact.AWAITS_HANDLERS) && all(Fact.AWAITS_ONLY_PES)) {
            ranHandlers = true;
            return new Answer(Step.RUN_HANDLERS, "");
        }
        if (!noted && all(Fact.OVERDUE)) {
            noted = true;
            return new Answer(any(Fact.CHECKING) ? Step.END : Step.NOTE, describe());
        }
        return new Answer(Step.BUFFER_MORE, "");
    }

    private boolean any(Fact fact) {
        return reports.values().stream().anyMatch(report -> report.facts().contains(fact));
    }

    private boolean all(Fact fact) {
        return reports.values().stream().allMatch(report -> report.facts().contains(fact));
    }

    /** Merges equal lines. If some must be left out, those about dead threads are kept. */
    private String describe() {
        Map<Line, BitSet> lines = new LinkedHashMap<>();
        reports.forEach((pe, report) -> Stream.concat(
                        report.waits().lines().map(text -> new Line(true, text)),
                        report.deaths().lines().map(text -> new Line(false, text)))
                .forEach(line -> lines.computeIfAbsent(line, _ -> new BitSet()).set(pe)));
        List<Map.Entry<Line, BitSet>> shown = new ArrayList<>(lines.entrySet());
        if (shown.size() > LINES_SHOWN) {
            shown.sort(Comparator.comparing(line -> line.getKey().isWait()));
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<Line, BitSet> line : shown.subList(0, Math.min(LINES_SHOWN, shown.size()))) {
            String verb = line.getValue().cardinality() == 1 ? " waits " : " wait ";
            text.append("\n  " + PeListFormat.of(line.getValue())
                    + (line.getKey().isWait() ? verb : " ") + line.getKey().text());
        }
        return text + (shown.size() > LINES_SHOWN ? "\n  and " + (shown.size() - LINES_SHOWN) + " more lines" : "");
    }
}
