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
    private List<CType> usualTypes = List.of();
    private @Nullable Predicate<CType> takes;
    private List<Long> sizes = List.of();
    private @Nullable Sweep sweep;
    private @Nullable List<Long> headlineSizes;
    private long lastInAll = Long.MAX_VALUE;
    private List<String> rowMethods = List.of();
    private long alsoInQuick;
    private boolean needsPartner;
    private boolean strided;

    private Benchmark(String routine, String method, Consumer<Run> body) {
        this.routine = routine;
        this.method = method;
        this.body = body;
    }

    /** Makes a benchmark whose rows the harness samples. {@code setUp} runs on every PE, for each row. */
    public static Benchmark of(String routine, String method, Function<Run, Trial> setUp) {
        return custom(routine, method, run -> run.report(run.measure(setUp.apply(run))));
    }

    /** Makes a benchmark that {@linkplain Run#report reports} its own rows. {@code body} runs on every PE. */
    public static Benchmark custom(String routine, String method, Consumer<Run> body) {
        return new Benchmark(routine, method, body);
    }

    /** Gives it one element type, whatever {@code --type} says. */
    public Benchmark type(CType type) {
        usualTypes = List.of(type);
        return this;
    }

    /** Lets {@code --type} choose among the types that it {@code takes}; without that option it runs the usual ones. */
    public Benchmark types(Predicate<CType> takes, CType... usual) {
        this.takes = takes;
        this.usualTypes = List.of(usual);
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

    /** Ends its sweep here when every category runs, unless {@code --max} says otherwise. */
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

    boolean isPaired() {
        return needsPartner;
    }

    boolean isStrided() {
        return strided;
    }

    /** Tells whether {@code --type} leaves this benchmark without a type. */
    public boolean refuses(Shapes shapes) {
        return !usualTypes.isEmpty() && types(shapes).isEmpty();
    }

    /** Returns the types to run; none for a benchmark without elements. */
    List<CType> types(Shapes shapes) {
        return takes == null || shapes.types().isEmpty()
                ? usualTypes
                : shapes.types().stream().filter(takes).toList();
    }

    /** Returns the sizes to run, each a whole number of elements of {@code width} bytes. */
    List<Long> sizes(Shapes shapes, int width) {
        if (sweep == null) {
            return sizes.isEmpty() ? List.of((long) width) : sizes;
        }
        long unit = Math.max(1, width);
        boolean bounded = shapes.min() > 0 || shapes.max() > 0;
        List<Long> chosen = shapes.headline() && !bounded && headlineSizes != null && !headlineSizes.isEmpty()
                ? headlineSizes
                : steps(sweep, shapes);
        return chosen.stream()
                .map(size -> Math.max(unit, size / unit * unit))
                .distinct()
                .toList();
    }

    private List<Long> steps(Sweep sweep, Shapes shapes) {
        long usual = shapes.all() ? Math.min(sweep.to, lastInAll) : sweep.to;
        long to = shapes.max() > 0 ? shapes.max() : Math.max(usual, shapes.min());
        long from = shapes.min() > 0 ? shapes.min() : Math.min(sweep.from, to);
        int factor = shapes.quick() ? Math.max(QUICK_FACTOR, sweep.factor) : sweep.factor;
        List<Long> steps = new ArrayList<>();
        // A quick run leaves out a step that lies close under the last.
        for (long size = from; size < to && (size == from || !shapes.quick() || size * 2 < to); size *= factor) {
            steps.add(size);
        }
        if (shapes.quick() && from < alsoInQuick && alsoInQuick < to) {
            steps.add(alsoInQuick);
            steps.sort(null);
        }
        steps.add(to);
        return steps;
    }
}
