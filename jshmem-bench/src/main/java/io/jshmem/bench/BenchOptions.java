package io.jshmem.bench;

import io.jshmem.bench.baseline.BaselineOptions;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.RowOptions;
import io.jshmem.bench.harness.TimeBudget;
import io.jshmem.bench.kernels.WholeProgram;
import io.jshmem.spi.ByteSizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that all categories share. */
@Command(
        name = "jshmemrun [options] bench",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        description =
                "Measures OpenSHMEM routines. Choose with --all, --headline, --bench or any mix of --test_ flags.")
final class BenchOptions {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    @Option(names = "--all", description = "Run every category.")
    boolean all;

    @Option(names = "--headline", description = "Run the few dozen rows that summarize a library's speed.")
    boolean headline;

    @Option(
            names = "--programs",
            arity = "0..1",
            split = ",",
            paramLabel = "NAME",
            description = "Run all or these kernels as fresh jobs with no warm-up, and time the whole commands too.")
    @Nullable
    List<String> programs;

    @Option(
            names = "--bench",
            split = ",",
            paramLabel = "ROUTINE",
            description = "Run these routines, such as shmem_put or put; ROUTINE:METHOD picks one method.")
    List<String> routines = new ArrayList<>();

    @Option(
            names = "--benchtype",
            split = ",",
            paramLabel = "METHOD",
            description = "Run only these methods: latency, bw, bibw, or another that --list shows.")
    List<String> methods = new ArrayList<>();

    @Option(names = "--list", description = "List the chosen benchmarks, or all, without running them.")
    boolean list;

    @Option(
            names = "--type",
            split = ",",
            paramLabel = "TYPE",
            description = "Element types: C names (int, ulonglong, size, ...), 8 to 128 bits, or all.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--min",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "First size of a sweep, such as 64k. Default: 8.")
    long min;

    @Option(
            names = "--max",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "Last size of a sweep. Default: 4m for put and get, 64k if strided, else 1m.")
    long max;

    @Option(names = "--stride", paramLabel = "N", description = "Stride of strided calls, in elements. Default: 2.")
    int stride = 2;

    @Option(names = "--quick", description = "Fewer sizes and samples.")
    boolean quick;

    @Option(
            names = "--time",
            paramLabel = "MS",
            description = "Milliseconds of sampling per row. Default: 100; 20 with --all; 4 with --quick.")
    @Nullable
    Integer timeMs;

    @Option(names = "--ntimes", paramLabel = "N", description = "Take N samples per row, however long they take.")
    @Nullable
    Integer samples;

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description =
                    "Make N passes over the rows, and give each an interval. Default: 1; 3 with --native or --programs, unless --quick.")
    @Nullable
    Integer repeat;

    @Option(
            names = "--pair",
            paramLabel = "WHICH",
            description = "The PEs of two-PE rows: between (hosts), within (a host), or two numbers such as 0,5.")
    String pair = "";

    @Option(
            names = "--limits",
            paramLabel = "FILE",
            description =
                    "Exit with status 1 unless the rows meet the limits in FILE, such as: put:bw 1m >= 1100 MB/s.")
    @Nullable
    Path limits;

    @Option(names = "--wide", description = "Print every column. Without it, the tables fit in 120 characters.")
    boolean wide;

    @Option(names = "--json", paramLabel = "FILE", description = "Write the result file, which compare reads.")
    @Nullable
    Path json;

    @Option(names = "--csv", paramLabel = "FILE", description = "Write the rows as CSV.")
    @Nullable
    Path csv;

    @Option(names = "--hlog", paramLabel = "FILE", description = "Write each row's samples as an HdrHistogram log.")
    @Nullable
    Path hlog;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a self-contained page with plots and tables.")
    @Nullable
    Path html;

    @Mixin
    BaselineOptions baseline = new BaselineOptions();

    /** Returns the programs of {@code --programs}: all if it names none, and none without it. */
    List<WholeProgram> wholePrograms() {
        if (programs == null) {
            return List.of();
        }
        List<WholeProgram> named = programs.stream()
                .filter(name -> !name.isEmpty())
                .map(WholeProgram::named)
                .distinct()
                .toList();
        return named.isEmpty() ? List.of(WholeProgram.values()) : named;
    }

    RowOptions rowOptions() {
        if (max > 0 && min > max) {
            throw new IllegalArgumentException("--min (" + min + ") is above --max (" + max + ")");
        }
        List<CType> chosen =
                types.stream().flatMap(BenchOptions::typesNamed).distinct().toList();
        String pairs = pair.replace(" ", "").toLowerCase(Locale.ROOT);
        if (!pairs.matches("|between|within|\\d{1,6},\\d{1,6}")) {
            throw new IllegalArgumentException("--pair takes between, within, or two PEs such as 0,5, not " + pair);
        }
        return new RowOptions(
                chosen, min, max, Category.within("--stride", stride, 1 << 20), quick, headline, all, pairs);
    }

    int passes() {
        boolean takesTurns = baseline.wanted() || programs != null;
        return repeat != null ? Category.within("--repeat", repeat, 1000) : takesTurns && !quick ? 3 : 1;
    }

    TimeBudget budget() {
        int ms = timeMs != null ? Category.within("--time", timeMs, 600_000) : quick ? 4 : all ? 20 : 100;
        return new TimeBudget(
                quick,
                TimeUnit.MILLISECONDS.toNanos(ms),
                samples == null ? 0 : Category.within("--ntimes", samples, 100_000_000),
                true);
    }

    /** Parses the size of a row, or throws {@link IllegalArgumentException} with a message for the user. */
    static long parseSize(String text) {
        long bytes = ByteSizes.parse(text);
        if (bytes < 1 || bytes > 1L << 40) {
            throw new IllegalArgumentException("'" + text + "' is not a size from 1 to 1024g");
        }
        return bytes;
    }

    private static Stream<CType> typesNamed(String name) {
        List<CType> named = Arrays.stream(CType.values())
                .filter(type ->
                        name.strip().equalsIgnoreCase("all") || name.strip().equalsIgnoreCase(type.label()))
                .toList();
        if (named.isEmpty()) {
            throw new IllegalArgumentException("--type " + name + " is not known; the types are all, "
                    + Arrays.stream(CType.values()).map(CType::label).collect(Collectors.joining(", ")));
        }
        return named.stream();
    }

    static final class SizeConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return parseSize(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
