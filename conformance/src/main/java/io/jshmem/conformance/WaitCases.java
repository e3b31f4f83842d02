package io.jshmem.conformance;

import static io.jshmem.conformance.Overloads.call;
import static java.util.Objects.requireNonNull;

import io.jshmem.Cmp;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import io.jshmem.WaitableArray;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits and tests on this PE's own copy. */
final class WaitCases extends CaseGroup {
    private static final List<ArrayKind<?, ?>> WAITABLE = List.of(ArrayKind.SHORT, ArrayKind.INT, ArrayKind.LONG);
    private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
    private static final Duration BRIEF = Duration.ofMillis(1);
    private static final long[] ELEMENTS = {0, 1, -1, 5, Short.MIN_VALUE, 5, Short.MAX_VALUE};

    WaitCases() {
        add("wait.scalar", pe -> WAITABLE.forEach(kind -> scalars(pe, kind)), "shmem_wait_until", "shmem_test");
        String[] setRoutines = Stream.of("wait_until", "test")
                .flatMap(verb -> Stream.of("all", "any", "some").map(set -> "shmem_" + verb + "_" + set))
                .flatMap(name -> Stream.of(name, name + "_vector"))
                .toArray(String[]::new);
        add("wait.sets", pe -> WAITABLE.forEach(kind -> sets(pe, kind)), setRoutines);
        add("wait.blocksUntilWritten", pe -> {
            blocks(pe, ArrayKind.SHORT);
            blocks(pe, ArrayKind.INT);
            blocks(pe, ArrayKind.LONG);
        });
        add("wait.emptySets", WaitCases::emptySets);
        add("wait.fairness", WaitCases::fairness);
        add("wait.timeLimits", WaitCases::timeLimits);
    }

    private static boolean model(Cmp cmp, long element, long value) {
        int order =
                cmp.name().startsWith("UNSIGNED") ? Long.compareUnsigned(element, value) : Long.compare(element, value);
        return switch (cmp) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT, UNSIGNED_GT -> order > 0;
            case GE, UNSIGNED_GE -> order >= 0;
            case LT, UNSIGNED_LT -> order < 0;
            case LE, UNSIGNED_LE -> order <= 0;
        };
    }

    private static <A extends SymmetricArray<A, J>, J> void scalars(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 3);
        int toTop = Byte.SIZE * kind.width() - Short.SIZE;
        for (long element : ELEMENTS) {
            call(array, "setLocal", 1L, kind.box(element << toTop));
            for (Cmp cmp : Cmp.values()) {
                for (long value : ELEMENTS) {
                    boolean met = model(cmp, element, value);
                    String what = kind + " " + element + " " + cmp + " " + value;
                    Object operand = kind.box(value << toTop);
                    Expect.equal(met, call(array, "test", 1L, cmp, operand), what);
                    if (met) {
                        Expect.equal(kind.box(element << toTop), call(array, "waitUntil", 1L, cmp, operand), what);
                    }
                }
            }
        }
    }

    private static <A extends SymmetricArray<A, J>, J> void sets(CasePe pe, ArrayKind<A, J> kind) {
        int length = ELEMENTS.length;
        A array = pe.allocate(kind, length + 2L).slice(1, length);
        kind.write(array.localSegment(), ELEMENTS);
        SplittableRandom random = Bytes.random(kind.width());
        for (int trial = 0; trial < 400; trial++) {
            Cmp cmp = Cmp.values()[trial % Cmp.values().length];
            boolean vector = random.nextBoolean();
            long value = ELEMENTS[random.nextInt(length)];
            long[] values = new long[length];
            Arrays.setAll(values, i -> vector ? ELEMENTS[random.nextInt(length)] : value);
            boolean[] mask = random.nextBoolean() ? new boolean[length] : null;
            for (int i = 1; mask != null && i < length; i++) {
                mask[i] = random.nextBoolean();
            }
            long[] included = LongStream.range(0, length)
                    .filter(i -> mask == null || !mask[(int) i])
                    .toArray();
            long[] matches = LongStream.of(included)
                    .filter(i -> model(cmp, ELEMENTS[(int) i], values[(int) i]))
                    .toArray();
            Verdict verdict = new Verdict(
                    kind + " " + cmp + " " + Arrays.toString(values) + " without " + Arrays.toString(mask),
                    matches,
                    matches.length == included.length);
            callEach(array, cmp, vector ? kind.arrayOf(values) : (Object) value, mask, verdict);
        }
    }

    /** Calls each test and wait on a set. The operand is one value, or a Java array with a value for each element. */
    private static void callEach(Object array, Cmp cmp, Object operand, boolean @Nullable [] mask, Verdict verdict) {
        long[] indices = new long[ELEMENTS.length];
        Object[] usual = mask == null ? new Object[] {cmp, operand} : new Object[] {cmp, operand, mask};
        Expect.equal(verdict.all, call(array, "testAll", usual), verdict.what);
        verdict.any(call(array, "testAny", usual));
        verdict.some(call(array, "testSome", usual));
        verdict.some(indices, call(array, "testSome", indices, cmp, operand, mask));
        if (verdict.matches.length > 0) {
            verdict.any(call(array, "waitUntilAny", usual));
            verdict.some(call(array, "waitUntilSome", usual));
            verdict.any(call(array, "waitUntilAny", cmp, operand, mask, LONG_ENOUGH));
            verdict.some(call(array, "waitUntilSome", cmp, operand, mask, LONG_ENOUGH));
            verdict.some(indices, call(array, "waitUntilSome", indices, cmp, operand, mask));
        }
        verdict.allInTime(() -> call(array, "waitUntilAll", cmp, operand, mask, Duration.ZERO));
    }

    /** In each step the even PEs are late with their writes, so that the waits of the odd ones really block. */
    private static <A extends WaitableArray<A, J>, J> void blocks(CasePe pe, ArrayKind<A, J> kind)
            throws InterruptedException {
        A array = pe.allocate(kind, 2);
        List<LongConsumer> waits = List.of(
                v -> array.waitUntilAll(Cmp.EQ, v),
                v -> array.waitUntilAll(Cmp.EQ, kind.arrayOf(v, v)),
                v -> array.waitUntilAll(Cmp.EQ, v, new boolean[] {true, false}),
                v -> array.waitUntilAny(Cmp.EQ, kind.arrayOf(-1, v)),
                v -> array.waitUntilAny(Cmp.EQ, v, new boolean[] {true, false}),
                v -> array.waitUntilSome(Cmp.EQ, kind.arrayOf(-1, v), LONG_ENOUGH),
                v -> array.waitUntilSome(Cmp.EQ, v, new boolean[] {true, false}),
                v -> pe.shmem.waitUntil(() -> array.testAll(Cmp.EQ, v)));
        for (int step = 1; step <= waits.size(); step++) {
            Thread.sleep(pe.me % 2 == 0 ? 2 : 0);
            kind.put(array, 0, step, pe.next);
            kind.put(array, 1, step, pe.next);
            waits.get(step - 1).accept(step);
            Expect.equal(step, kind.read(array.localSegment())[1], kind + " wait " + step);
            pe.barrier();
        }
    }

    private static void emptySets(CasePe pe) {
        SymmetricLongArray two = pe.longs(2);
        for (SymmetricLongArray array : List.of(two, two.slice(2, 0))) {
            boolean[] everything = new boolean[(int) array.length()];
            Arrays.fill(everything, true);
            long[] values = new long[everything.length];
            array.waitUntilAll(Cmp.NE, 0, everything);
            array.waitUntilAll(Cmp.NE, values, everything);
            Expect.that(array.testAll(Cmp.NE, 0, everything), "all of nothing match");
            Expect.equal(-1, array.waitUntilAny(Cmp.EQ, 0, everything), "any of nothing");
            Expect.equal(-1, array.testAny(Cmp.EQ, values, everything), "any of nothing");
            Expect.equal(0, array.waitUntilSome(Cmp.EQ, values, everything).length, "some of nothing");
            Expect.equal(0, array.testSome(Cmp.EQ, 0, everything).length, "some of nothing");
        }
    }

    private static void fairness(CasePe pe) {
        SymmetricIntArray array = pe.allocate(ArrayKind.INT, 20);
        array.setLocal(7, 1);
        array.setLocal(8, 1);
        Set<Long> waited = new HashSet<>();
        Set<Long> tested = new HashSet<>();
        for (int i = 0; i < 200; i++) {
            waited.add(array.waitUntilAny(Cmp.EQ, 1));
            tested.add(array.slice(5, 10).testAny(Cmp.EQ, 1));
        }
        Expect.equal(Set.of(7L, 8L), waited, "what waits reported");
        Expect.equal(Set.of(2L, 3L), tested, "what tests of fresh slices reported");
    }

    private static void timeLimits(CasePe pe) {
        SymmetricLongArray longs = pe.longs(2);
        SymmetricIntArray ints = pe.allocate(ArrayKind.INT, 1);
        SymmetricShortArray shorts = pe.allocate(ArrayKind.SHORT, 1);
        long[] ones = {1, 1};
        List<Runnable> waits = List.of(
                () -> longs.waitUntil(0, Cmp.EQ, 1, BRIEF),
                () -> ints.waitUntil(0, Cmp.EQ, 1, BRIEF),
                () -> shorts.waitUntil(0, Cmp.EQ, (short) 1, BRIEF),
                () -> longs.signal(1).waitUntil(Cmp.EQ, 1, BRIEF),
                () -> longs.waitUntilAll(Cmp.EQ, 1, BRIEF),
                () -> longs.waitUntilAll(Cmp.EQ, ones, BRIEF),
                () -> longs.waitUntilAny(Cmp.EQ, 1, BRIEF),
                () -> longs.waitUntilAny(Cmp.EQ, ones, BRIEF),
                () -> longs.waitUntilSome(Cmp.EQ, 1, BRIEF),
                () -> longs.waitUntilSome(Cmp.EQ, ones, BRIEF));
        for (Runnable wait : waits) {
            long start = System.nanoTime();
            Expect.refused(ShmemTimeoutException.class, wait, "EQ");
            Expect.that(System.nanoTime() - start >= BRIEF.toNanos(), "the wait lasted until its limit");
        }
        Expect.equal(0, longs.waitUntil(0, Cmp.EQ, 0, Duration.ofSeconds(Long.MAX_VALUE)), "the longest limit");
    }

    /** What the model says of one set. */
    @SuppressWarnings("ArrayRecordComponent") // Verdicts are never compared.
    private record Verdict(String what, long[] matches, boolean all) {

        void allInTime(Runnable wait) {
            if (all) {
                wait.run();
            } else {
                Expect.refused(ShmemTimeoutException.class, wait);
            }
        }

        void any(@Nullable Object answer) {
            long index = (long) requireNonNull(answer);
            Expect.that(
                    matches.length == 0 ? index == -1 : Arrays.binarySearch(matches, index) >= 0,
                    what + " may give " + index);
        }

        void some(@Nullable Object answer) {
            long[] indices = (long[]) requireNonNull(answer);
            some(indices, indices.length);
        }

        void some(long[] indices, @Nullable Object count) {
            Expect.equal(
                    matches,
                    Arrays.stream(indices, 0, (int) requireNonNull(count))
                            .sorted()
                            .toArray(),
                    what);
        }
    }
}
