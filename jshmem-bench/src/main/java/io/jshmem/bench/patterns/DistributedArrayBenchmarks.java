package io.jshmem.bench.patterns;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalDoubleBlock;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import picocli.CommandLine.Option;

/** Distributed arrays of doubles, each row beside the plainest way to do the same work. */
public final class DistributedArrayBenchmarks extends Category {
    private static final int ROWS_PER_PE = 1024;
    private static final int COLUMNS = 2048;
    private static final long[] PATCH_BYTES = {16 * 16 * Double.BYTES, 256 * 256 * Double.BYTES};
    private static final int VERIFICATION_ROUNDS = 3;

    /** A copy into a Java array is up to twice as fast from the start of a cache line, so a get takes each place in turn. */
    static final int ALIGNMENTS = 8;

    private enum Access {
        GET,
        PUT,
        ACCUMULATE
    }

    @Option(
            names = "--file-dir",
            paramLabel = "DIR",
            description =
                    "--test_arrays: a directory that all PEs share, for the files (default: the working directory).")
    private Path directory = Path.of("");

    public DistributedArrayBenchmarks() {
        super("arrays", "distributed arrays: patches, ghost cells, a stencil and files");
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (Access access : Access.values()) {
            String routine = "array_" + access.name().toLowerCase(Locale.ROOT);
            all.add(Benchmark.paired(routine, "patch", CType.DOUBLE, run -> patch(run, access))
                    .bytes(PATCH_BYTES));
            all.add(Benchmark.paired(routine, "contiguous", CType.DOUBLE, run -> contiguous(run, access))
                    .bytes(PATCH_BYTES));
        }
        for (int side : new int[] {32, 128}) {
            all.add(Benchmark.of("array_ghosts", "cube_" + side, run -> GhostTrials.update(run, side, true)));
            all.add(Benchmark.of("array_ghosts", "slabs_" + side, run -> GhostTrials.update(run, side, false)));
            all.add(Benchmark.of("array_ghosts", "contiguous_" + side, run -> GhostTrials.contiguous(run, side)));
        }
        all.add(Benchmark.of("array_stencil", "local", BlockStencilTrials::onLocalBlock));
        all.add(Benchmark.of("array_stencil", "java_array", BlockStencilTrials::onJavaArray));
        all.addAll(new ArrayFileBenchmarks(directory).benchmarks());
        return all;
    }

    /** Creates an array that is freed when the row is done. */
    static DistributedDoubleArray create(Run run, Distribution distribution) {
        DistributedDoubleArray array = DistributedDoubleArray.create(run.shmem(), distribution);
        run.onClose(array::free);
        return array;
    }

    /** A square at the start of the partner's block. */
    private static Trial patch(Run run, Access access) {
        DistributedDoubleArray matrix = create(
                run, Distribution.of((long) ROWS_PER_PE * run.nPes(), COLUMNS).grid(0, 1));
        double[] values = new double[(int) (run.bytes() / Double.BYTES)];
        int side = (int) Math.sqrt(values.length);
        long top = matrix.boxOf(run.leads() ? run.partner() : run.myPe()).lo(0);
        Box box = Box.of(new long[] {top, 0}, new long[] {top + side, side});
        Operation call = switch (access) {
            case GET -> noResult(_ -> matrix.get(box, values));
            case PUT -> noResult(_ -> matrix.put(box, values));
            case ACCUMULATE -> noResult(_ -> matrix.accumulate(ReduceOp.SUM, box, values));
        };
        LocalDoubleBlock local = matrix.local();
        return transfer(
                run,
                access,
                call,
                values,
                i -> local.get(top + i / side, i % side),
                (i, value) -> local.set(top + i / side, i % side, value));
    }

    private static Trial contiguous(Run run, Access access) {
        int count = (int) (run.bytes() / Double.BYTES);
        double[] values = new double[count + ALIGNMENTS];
        SymmetricDoubleArray array = run.doubles(count);
        int pe = run.partner();
        Operation call = switch (access) {
            case GET -> noResult(i -> array.get(0, values, i % ALIGNMENTS, count, pe));
            case PUT -> noResult(_ -> array.put(0, values, 0, count, pe));
            case ACCUMULATE -> noResult(_ -> array.accumulate(ReduceOp.SUM, 0, values, 0, count, pe));
        };
        return transfer(run, access, call, values, array::getLocal, array::setLocal);
    }

    private interface CellWriter {
        void set(int i, double value);
    }

    /** {@code reader} and {@code writer} reach the transfer's cells on the partner. */
    private static Trial transfer(
            Run run, Access access, Operation call, double[] values, IntToDoubleFunction reader, CellWriter writer) {
        int count = (int) (run.bytes() / Double.BYTES);
        Arrays.setAll(values, i -> i);
        Trial trial = Trial.of(call).onlyIf(run.leads()).verifyCalls(VERIFICATION_ROUNDS, (round, calls) -> {
            Arrays.setAll(values, i -> i + round);
            for (int i = 0; run.answersLead() && i < count; i++) {
                writer.set(i, 2.0 * (i + round));
            }
            run.shmem().barrierAll();
            calls.accept(1);
            run.shmem().syncAll();
            int factor = switch (access) {
                case GET -> 2;
                case PUT -> 1;
                case ACCUMULATE -> 3;
            };
            boolean receives = access == Access.GET ? run.leads() : run.answersLead();
            for (int i = 0; receives && i < count; i++) {
                run.expect(
                        factor * ((long) i + round),
                        (long) (access == Access.GET ? values[i] : reader.applyAsDouble(i)),
                        "a cell");
            }
        });
        return access == Access.GET ? trial : trial.then(run.shmem()::quiet);
    }
}
