package io.jshmem.bench.baseline;

import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.TimeBudget;
import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.ResultRow;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the header that tells the C program its rows, batch sizes, pairs and sampling time. */
record PlanHeader(List<ResultRow> rows) {
    /** Keeps the rows that were sampled in batches; the baseline has none of the others. */
    PlanHeader {
        rows = rows.stream().filter(row -> row.batch() > 0).toList();
    }

    /** Returns the text of {@code plan.h}, for a job whose PE i runs where PE {@code order.get(i)} of jshmem ran. */
    String header(TimeBudget budget, Pairing pairing, List<Integer> order) {
        int[] numbers = new int[order.size()];
        for (int pe = 0; pe < numbers.length; pe++) {
            numbers[order.get(pe)] = pe;
        }
        StringBuilder text = new StringBuilder();
        text.append("#define WARM_UP_NS " + budget.warmUpNs() + "\n#define SAMPLING_NS " + budget.samplingNs() + "\n");
        text.append(
                "#define MIN_SAMPLES " + budget.minSamples() + "\n#define EXACT_SAMPLES " + budget.samples() + "\n");
        text.append("#define PES " + order.size() + "\n#define LEAD " + numbers[pairing.lead()] + "\n");
        boolean hops = rows.stream().anyMatch(row -> CoreConditions.of(row).hopNs() > 0);
        text.append("#define TIMES_HOPS " + (hops ? 1 : 0) + "\n");
        text.append(array(
                "partners", order, pe -> pairing.partner(pe) == Pairing.NONE ? -1 : numbers[pairing.partner(pe)]));
        text.append(array("successors", order, pe -> numbers[(pe + 1) % numbers.length]));
        text.append(array("senders", order, pe -> pairing.isSender(pe) ? 1 : 0));
        text.append("static const struct row plan[] = {\n");
        for (ResultRow row : rows) {
            CType type = Stream.of(CType.values())
                    .filter(one -> one.label().equals(row.type()))
                    .findFirst()
                    .orElse(CType.LONG);
            text.append(String.format(
                    Locale.ROOT,
                    "{\"%s\", \"%s\", \"%s\", \"%s\", AS_%s, %d, %d, %d, %d, %d},\n",
                    row.category(),
                    row.routine(),
                    row.type(),
                    row.method(),
                    type.javaElements() == 1 ? type.storage().name() : "PAIR",
                    type.isUnsigned() ? 1 : 0,
                    type.width(),
                    row.bytes(),
                    row.stride(),
                    row.batch()));
        }
        return text.append("{0}};\n").toString();
    }

    private static String array(String name, List<Integer> order, IntUnaryOperator value) {
        return order.stream()
                .map(pe -> Integer.toString(value.applyAsInt(pe)))
                .collect(Collectors.joining(", ", "static const int " + name + "[] = {", "};\n"));
    }
}
