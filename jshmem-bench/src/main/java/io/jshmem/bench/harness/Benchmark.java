package io.jshmem.bench.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One routine timed in one way. It gives a row for each of its types and sizes. */
public final class Benchmark {
    private static final int QUICK_FACTOR = 512;

    private record Sweep(long from, long to, int factor) {}

    private final String routine;
    private final String method;
    final Consumer<Run> body;
    private List<CType> defaultTypes = List.of();
    private @Nullable Predicate<CType> takes;
    private List<Long> sizes = List.of();
    private @Nullable Sweep sweep;
    private @Nullable List<Long> headlineSizes;
    private long lastInAll = Long.MAX_VALUE;
    private List<String> rowMethods = List.of();
    private long alsoInQuick;
    boolean needsPartner;
    boolean strided;

    private Benchmark(String routine, String method, Consumer<Run> body) {
        this.routine = routine;
        this.method = method;
        this.body = body;
    }

    /** Makes a benchmark whose rows the harness samples. {@code setUp} runs on every PE, for each row. */
    public static Benchmark of(String routine, String method, Function<Run, Trial> setUp) {
        return custom(routine, method, run -> run.report(run.measure(setUp.apply(run))));
    }

    /** As {@link #of}, for a benchmark of one element type that {@linkplain #needsPartner() needs a partner}. */
    public static Benchmark paired(String routine, String method, CType type, Function<Run, Trial> setUp) {
        return of(routine, method, setUp).type(type).needsPartner();
    }

    /** Makes a benchmark that {@linkplain Run#report reports} its own rows. {@code body} runs on every PE. */
    public static Benchmark custom(String routine, String method, Consumer<Run> body) {
        return new Benchmark(routine, method, body);
    }

    /** Gives it one element type, whatever {@code --type} says. */
    public Benchmark type(CType type) {
        defaultTypes = List.of(type);
        return this;
    }

    /** Lets {@code --type} choose among the types that it {@code takes}; without that option it runs the usual ones. */
    public Benchmark types(Predicate<CType> takes, CType... usual) {
        this.takes = takes;
        this.defaultTypes = List.of(usual);
        return this;
    }

    /** Fixes its sizes. Without this or a sweep, its size is one element, or 0 if it has no type. */
    public Benchmark bytes(long... sizes) {
        this.sizes = Arrays.stream(sizes).boxed().toList();
        return this;
    }

    /** Sweeps its size. {@code --min} and {@code --max} move the ends, and {@code --quick} takes longer steps. */
    public Benchmark sweep(long from, long to, int factor) {
        sweep = new Sweep(from, to, factor);
        return this;
    }

    /** Sets the last size of its sweep under {@code --all}, unless {@code --max} is given. */
    public Benchmark inAllUpTo(long size) {
        lastInAll = size;
        return this;
    }

    /** Keeps this size among the few of a quick sweep. */
    public Benchmark alsoInQuick(long size) {
        alsoInQuick = size;
        return this;
    }

    /** Lists the methods of its rows where they differ from its own, so that a command line can select it by them. */
    public Benchmark rowMethods(String... methods) {
        rowMethods = List.of(methods);
        return this;
    }

    /** Makes it a part of {@code --headline}, at the given sizes or else at all of its own. */
    public Benchmark headline(long... sizes) {
        headlineSizes = Arrays.stream(sizes).boxed().toList();
        return this;
    }

    /** Skips it in a job of one PE. */
    public Benchmark needsPartner() {
        needsPartner = true;
        return this;
    }

    /** Makes its rows carry {@code --stride}. */
    public Benchmark strided() {
        strided = true;
        return this;
    }

    public String routine() {
        return routine;
    }

    public String method() {
        return method;
    }

    /** Tells whether a command line means this benchmark's method. */
    public boolean hasMethod(String name) {
        return name.equals(method) || rowMethods.contains(name);
    }

    public boolean isHeadline() {
        return headlineSizes != null;
    }

    /** Tells whether {@code --type} leaves this benchmark without a type. */
    public boolean supportsNoType(RowOptions rowOptions) {
        return !defaultTypes.isEmpty() && types(rowOptions).isEmpty();
    }

    /** Returns the types to run; none for a benchmark without elements. */
    List<CType> types(RowOptions rowOptions) {
        return takes == null || rowOptions.types().isEmpty()
                ? defaultTypes
                : rowOptions.types().stream().filter(takes).toList();
    }

    /** Returns the sizes to run, each a whole number of elements of {@code width} bytes. */
    List<Long> sizes(RowOptions rowOptions, int width) {
        if (sweep == null) {
            return sizes.isEmpty() ? List.of((long) width) : sizes;
        }
        long unit = Math.max(1, width);
        boolean bounded = rowOptions.min() > 0 || rowOptions.max() > 0;
        List<Long> chosen = rowOptions.headline() && !bounded && headlineSizes != null && !headlineSizes.isEmpty()
                ? headlineSizes
                : steps(sweep, rowOptions);
        return chosen.stream()
                .map(size -> Math.max(unit, size / unit * unit))
                .distinct()
                .toList();
    }

    private List<Long> steps(Sweep sweep, RowOptions rowOptions) {
        long usual = rowOptions.all() ? Math.min(sweep.to, lastInAll) : sweep.to;
        long to = rowOptions.max() > 0 ? rowOptions.max() : Math.max(usual, rowOptions.min());
        long from = rowOptions.min() > 0 ? rowOptions.min() : Math.min(sweep.from, to);
        int factor = rowOptions.quick() ? Math.max(QUICK_FACTOR, sweep.factor) : sweep.factor;
        List<Long> steps = new ArrayList<>();
        // A quick run omits a size that is just below the last one.
        for (long size = from; size < to && (size == from || !rowOptions.quick() || size * 2 < to); size *= factor) {
            steps.add(size);
        }
        if (rowOptions.quick() && from < alsoInQuick && alsoInQuick < to) {
            steps.add(alsoInQuick);
            steps.sort(null);
        }
        steps.add(to);
        return steps;
    }
}
