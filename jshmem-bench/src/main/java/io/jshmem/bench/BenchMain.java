package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Pairing;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The program behind {@code jshmemrun bench}. It runs in every PE. */
public final class BenchMain {
    private static final int FAILED = 1;
    private static final int WRONG_COMMAND_LINE = 2;

    private BenchMain() {}

    /**
     * Does what needs no PEs: prints the help or the list, and rejects a wrong command line, an unwritable output file
     * or a {@code --pair} that a job on these hosts does not have.
     *
     * @return the status to exit with, or empty if the job should start
     */
    public static OptionalInt precheck(String[] args, List<String> hostOfPe) {
        return precheck(args, hostOfPe, writer(System.out), writer(System.err));
    }

    static OptionalInt precheck(String[] args, List<String> hostOfPe, PrintWriter out, PrintWriter err) {
        try {
            BenchRequest request = new BenchRequest(BenchmarkCatalog.categories(), args);
            if (printHelpOrList(request, out)) {
                return OptionalInt.of(0);
            }
            OutputFiles.check(request.options);
            request.options.baseline.check();
            request.readLimits();
            if (!hostOfPe.isEmpty()) {
                Pairing.of(request.rowOptions.pair(), hostOfPe);
            }
            return OptionalInt.empty();
        } catch (IllegalArgumentException e) {
            return OptionalInt.of(reject(e, err));
        }
    }

    /** Runs the chosen benchmarks as one PE of the job. */
    public static void main(String[] args) {
        PrintWriter out = writer(System.out);
        BenchRequest request;
        try {
            request = new BenchRequest(BenchmarkCatalog.categories(), args);
        } catch (IllegalArgumentException e) {
            System.exit(reject(e, writer(System.err)));
            return;
        }
        if (printHelpOrList(request, out)) {
            return;
        }
        BenchRunner runner = new BenchRunner(request, out, Boolean.getBoolean("jshmemrun.terminal"));
        Shmem.run(runner::measure);
        try {
            runner.report();
        } catch (IOException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(FAILED);
        }
    }

    private static boolean printHelpOrList(BenchRequest request, PrintWriter out) {
        if (request.options.help) {
            request.command.usage(out);
        } else if (request.options.list) {
            request.chosen.forEach((category, benchmarks) -> {
                out.println("--test_" + category.name() + ": " + category.summary());
                Map<String, String> methods = new LinkedHashMap<>();
                for (Benchmark benchmark : benchmarks) {
                    methods.merge(benchmark.routine(), benchmark.method(), (some, next) -> some + ", " + next);
                }
                methods.forEach((routine, names) -> out.printf("  %-32s %s%n", routine, names));
            });
        }
        out.flush();
        return request.options.help || request.options.list;
    }

    private static int reject(IllegalArgumentException cause, PrintWriter err) {
        err.println("bench: " + cause.getMessage());
        err.println("See jshmemrun bench --help.");
        return WRONG_COMMAND_LINE;
    }

    private static PrintWriter writer(PrintStream stream) {
        return new PrintWriter(stream, true, stream.charset());
    }
}
