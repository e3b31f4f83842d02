package io.jshmem.bench.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The kernels that {@code bench --programs} runs as jobs of their own. Each has a C version of the same name in programs.c. */
public enum WholeProgram {
    HISTOGRAM_ATOMICS("updates", 40_000_000, 100_000, 1),
    HISTOGRAM_AGGREGATOR("updates", 40_000_000, 100_000, 3),
    INDEX_GATHER("gets", 20_000_000, 50_000, 3),
    INTEGER_SORT("keys", 1 << 24, 1 << 16, 8),
    STENCIL_ARRAYS("cells", 2800, 64, 1),
    STENCIL_SYMMETRIC("cells", 2800, 64, 1),
    TRANSPOSE("elements", 4000, 100, 24),
    PIPELINE("cells", 4000, 100, 60),
    CONJUGATE_GRADIENT("cells", 1000, 32, 5),
    GUPS("updates", 30_000_000, 100_000, 1);

    private static final int STENCIL_STEPS = 80;

    private final String items;
    private final int size;
    private final int quickSize;
    private final int rounds;

    WholeProgram(String items, int size, int quickSize, int rounds) {
        this.items = items;
        this.size = size;
        this.quickSize = quickSize;
        this.rounds = rounds;
    }

    /** Returns the program with this label, or throws {@link IllegalArgumentException} with a message for the user. */
    public static WholeProgram named(String label) {
        List<String> labels = new ArrayList<>();
        for (WholeProgram program : values()) {
            if (program.label().equals(label)) {
                return program;
            }
            labels.add(program.label());
        }
        throw new IllegalArgumentException(label + " is not a program; the programs are " + String.join(", ", labels));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns what the program's rate counts. */
    public String items() {
        return items;
    }

    /** Returns the command line of the Java and the C program: the label, the size and the number of rounds. */
    public List<String> arguments(boolean quick) {
        return List.of(
                label(),
                Integer.toString(quick ? quickSize : size),
                Integer.toString(quick ? Math.min(2, rounds) : rounds));
    }

    /** Returns a symmetric heap size that is enough for both languages, in MiB. */
    public int heapMebibytes(boolean quick) {
        return quick ? 64 : this == INTEGER_SORT ? 1100 : 256;
    }

    Kernel create(KernelContext context, int size) {
        return switch (this) {
            case HISTOGRAM_ATOMICS -> HistogramKernel.byAtomics(context, size);
            case HISTOGRAM_AGGREGATOR -> HistogramKernel.byAggregator(context, size);
            case INDEX_GATHER -> IndexGather.byAggregator(context, size);
            case INTEGER_SORT -> IntegerSort.withFreshArrays(context, size);
            case STENCIL_ARRAYS -> new ArrayStencil(context, size, STENCIL_STEPS);
            case STENCIL_SYMMETRIC -> new SymmetricStencil(context, size, STENCIL_STEPS);
            case TRANSPOSE -> new Transpose(context, size);
            case PIPELINE -> new Pipeline(context, size);
            case CONJUGATE_GRADIENT -> new ConjugateGradient(context, size);
            case GUPS -> RandomUpdates.gups(context, size);
        };
    }
}
