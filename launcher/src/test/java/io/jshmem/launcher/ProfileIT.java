package io.jshmem.launcher;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedLongArray;
import io.jshmem.array.Distribution;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code --trace} and {@code --stats} through the launcher. */
class ProfileIT extends Workbench {
    private static final String ODD_NAME = "a \"name\\\né😀";
    private static final int STEPS = 20;

    /** Makes a few steps, and then ends as its argument says. */
    public static final class Stepper {
        private Stepper() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongArray flag = shmem.heap().allocateLongs(1);
                DistributedLongArray grid =
                        DistributedLongArray.create(shmem, Distribution.of(8, 8).grid(2, 1));
                try (var _ = shmem.region(ODD_NAME)) {
                    for (int step = 0; step < STEPS; step++) {
                        try (var _ = shmem.region("step")) {
                            grid.accumulate(ReduceOp.SUM, grid.bounds(), new long[64]);
                            shmem.barrierAll();
                            grid.get(Box.of(new long[] {0, 1}, new long[] {8, 3}), new long[16]);
                        }
                    }
                    end(shmem, flag, args[0]);
                }
            });
        }

        private static void end(Shmem shmem, SymmetricLongArray flag, String how) {
            for (int i = 0; i < 2000 && how.equals("flood"); i++) {
                shmem.region("tiny").close();
            }
            if (how.equals("throw")) {
                shmem.barrierAll();
                throw new IllegalStateException("planted");
            }
            if (how.equals("hang")) {
                flag.waitUntil(0, Cmp.EQ, 1);
            }
        }
    }

    private record Slice(int pe, String name, long startNs, long endNs, JsonNode args) {}

    private LauncherRun run(String options, String ending) throws IOException {
        return start(concat(
                List.of(SCRIPT, "-J" + NO_C2, "--trace", "trace.json"),
                concat(List.of(options.split(" ")), List.of("-cp", TEST_CLASSES, Stepper.class.getName(), ending))));
    }

    /** Reads the trace, and checks it against the Trace Event format, in which the slices of a thread must nest. */
    private List<Slice> slices() throws IOException {
        JsonNode trace = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(folder.resolve("trace.json").toFile());
        Map<String, List<Slice>> threads = new HashMap<>();
        for (JsonNode event : trace.required("traceEvents")) {
            assertThat(List.of(event.required("pid"), event.required("tid"))).allMatch(JsonNode::isIntegralNumber);
            assertThat(event.required("ph").textValue()).isIn("X", "M");
            if (event.get("ph").textValue().equals("X")) {
                long startNs = Math.round(1000 * event.required("ts").doubleValue());
                long lengthNs = Math.round(1000 * event.required("dur").doubleValue());
                assertThat(startNs).isPositive();
                assertThat(lengthNs).isNotNegative();
                threads.computeIfAbsent(event.get("pid") + " " + event.get("tid"), _ -> new ArrayList<>())
                        .add(new Slice(
                                event.get("pid").intValue(),
                                event.required("name").textValue(),
                                startNs,
                                startNs + lengthNs,
                                event.required("args")));
            }
        }
        threads.values().forEach(ProfileIT::assertNested);
        return threads.values().stream().flatMap(List::stream).toList();
    }

    private static void assertNested(List<Slice> thread) {
        thread.sort(comparingLong(Slice::startNs).thenComparingLong(slice -> -slice.endNs));
        Deque<Slice> open = new ArrayDeque<>();
        for (Slice slice : thread) {
            open.removeIf(earlier -> earlier.endNs <= slice.startNs);
            assertThat(open).allMatch(outer -> outer.endNs >= slice.endNs, "contains " + slice);
            open.push(slice);
        }
    }

    private static List<Slice> named(List<Slice> slices, int pe, String name) {
        return slices.stream()
                .filter(slice -> slice.pe == pe && slice.name.equals(name))
                .toList();
    }

    /** No PE leaves a barrier before the other has entered it, give or take the error of the clocks. */
    private static void assertBarriersOverlap(List<Slice> slices, long toleranceNs) {
        List<Slice> first = named(slices, 0, "barrier");
        List<Slice> second = named(slices, 1, "barrier");
        assertThat(first).hasSizeGreaterThanOrEqualTo(STEPS).hasSameSizeAs(second);
        for (int i = 0; i < first.size(); i++) {
            assertThat(Math.max(first.get(i).startNs, second.get(i).startNs))
                    .isLessThan(Math.min(first.get(i).endNs, second.get(i).endNs) + toleranceNs);
        }
    }

    @Test
    void aFailedJobLeavesItsTraceAndOneStackTrace() throws Exception {
        String err = run("-np 2", "throw").exits(1).err();

        assertThat(err).containsOnlyOnce("Stepper.end(").contains("events to " + folder.toRealPath());
        List<Slice> slices = slices();
        assertThat(named(slices, 0, "step")).hasSize(STEPS);
        assertThat(named(slices, 1, ODD_NAME)).hasSize(1);
        assertThat(slices).anyMatch(slice -> slice.name.equals("wait in barrier"));
        assertBarriersOverlap(slices, 0);
    }

    @Test
    void aFullTraceKeepsTheLongEventsAndArraysAreCounted() throws Exception {
        String err = run("-np 2 --stats -J-Djshmem.trace.events=1000", "flood")
                .exits(0)
                .err();

        assertThat(err.replaceAll(" +", " "))
                .contains("\naccumulate 80 40 20.5 kB ", "\npatch or strided get 80 40 5.12 kB ")
                .containsPattern("It dropped [34],\\d{3} events of up to ");
        assertThat(slices()).hasSizeLessThanOrEqualTo(1000).anyMatch(slice -> slice.name.equals(ODD_NAME));
    }

    @Test
    void aTraceFileThatCannotBeWrittenIsRefusedBeforeThePesStart() throws Exception {
        assertThat(scenario("-np 2 --trace missing/trace.json", "ring").exits(2).err())
                .containsPattern("^jshmemrun: cannot write the trace to .*missing/trace.json: No such file");
    }

    @Test
    @Tag("system")
    void aTimedOutJobOnHostsWithDifferentClocksShowsWhereItHung() throws Exception {
        String agent = script("agent", "shift; exec unshare --time --monotonic 86400 --fork sh -c \"$*\"")
                .toString();

        run("--timeout 10 --launch-agent " + agent + " -H localhost,elsewhere --iface lo", "hang")
                .exits(124);

        List<Slice> slices = slices();
        assertBarriersOverlap(slices, 50_000_000);
        assertThat(slices).anyMatch(slice -> slice.name.startsWith("network wait in "));
        for (int pe = 0; pe < 2; pe++) {
            assertThat(named(slices, pe, "wait in waitUntil"))
                    .singleElement()
                    .matches(slice -> slice.args.path("unfinished").booleanValue());
        }
    }
}
