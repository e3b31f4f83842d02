package io.jshmem.conformance;

import static io.jshmem.conformance.Overloads.call;
import static java.util.Objects.requireNonNull;

import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Collectives on Java arrays and on scalars. */
final class JavaArrayCases extends CaseGroup {
    /** More longs than one piece of the staging holds. */
    private static final int LARGE = 40_001;

    JavaArrayCases() {
        add("java.types", pe -> CaseTeams.forSome(pe, team -> ArrayKind.ALL.forEach(kind -> each(team, kind, 6))));
        add("java.sizes", JavaArrayCases::sizes);
        add("java.operators", JavaArrayCases::operators);
        add("java.scalarScans", pe -> CaseTeams.forSome(pe, JavaArrayCases::scalarScans));
        add("java.differences", JavaArrayCases::differences);
        add("java.fcollectInPlace", JavaArrayCases::fcollectInPlace);
    }

    private static void sizes(CasePe pe) {
        // Members that have allocated differently keep their staging at different offsets.
        Optional<Team> extra = pe.world.splitStrided(0, 1, 1);
        try (Team team = pe.world.split(0, pe.me % 2)) {
            each(team, ArrayKind.LONG, 0);
            each(team, ArrayKind.BYTE, 1001);
            each(team, ArrayKind.LONG, LARGE);
        }
        extra.ifPresent(Team::destroy);
    }

    private static void operators(CasePe pe) {
        for (ReduceOp op : ReduceOp.values()) {
            for (ArrayKind<?, ?> kind : List.of(ArrayKind.INT, ArrayKind.FLOAT)) {
                if (ReductionModel.isDefined(kind, op)) {
                    reductions(pe.world, kind, op, 4);
                } else {
                    Expect.illegalArgument(() -> call(pe.world, "reduce", op, kind.arrayOf(1, 2)), op);
                }
            }
        }
    }

    private static <J> void each(Team team, ArrayKind<?, J> kind, int length) {
        int me = team.myPe();
        int n = team.nPes();
        reductions(team, kind, ReduceOp.SUM, length);
        for (String name : List.of("broadcast", "startBroadcast")) {
            J array = kind.arrayOf(source(kind, length, me));
            awaited(call(team, name, array, n / 2), array);
            Expect.equal(source(kind, length, n / 2), elements(kind, array), name + " of " + kind);
        }

        // Member 1 gives nothing, and the others ever more.
        long[] joined = IntStream.range(0, n)
                .mapToObj(member -> source(kind, member == 1 ? 0 : length + member, member))
                .flatMapToLong(LongStream::of)
                .toArray();
        Object all = call(team, "allGather", kind.arrayOf(source(kind, me == 1 ? 0 : length + me, me)));
        Expect.equal(joined, elements(kind, all), "allGather of " + kind);

        long[] mine = source(kind, length * n, me);
        J sent = kind.arrayOf(mine);
        long[] blocks = IntStream.range(0, n)
                .mapToObj(
                        member -> Arrays.copyOfRange(source(kind, length * n, member), me * length, (me + 1) * length))
                .flatMapToLong(LongStream::of)
                .toArray();
        Expect.equal(blocks, elements(kind, call(team, "alltoall", sent)), "alltoall of " + kind);
        Expect.equal(mine, elements(kind, sent), "the source of an alltoall");
    }

    private static <J> void reductions(Team team, ArrayKind<?, J> kind, ReduceOp op, int length) {
        for (String name : List.of("reduce", "startReduce", "inclusiveScan", "exclusiveScan")) {
            int members = name.endsWith("educe") ? team.nPes() : team.myPe() + (name.startsWith("in") ? 1 : 0);
            long[] expected = ReductionModel.result(kind, op, length, members, 0);
            J array = kind.arrayOf(ReductionModel.source(kind, op, length, team.myPe()));
            awaited(call(team, name, op, array), array);
            Expect.equal(
                    ReductionModel.comparable(kind, op, expected),
                    ReductionModel.comparable(kind, op, elements(kind, array)),
                    name + " " + op + " of " + kind);
        }
    }

    private static void scalarScans(Team team) {
        long me = team.myPe();
        Expect.equal((me + 1) * (me + 2) / 2, team.inclusiveScan(ReduceOp.SUM, me + 1), "an inclusive sum");
        Expect.equal((long) team.nPes() << 30, team.reduce(ReduceOp.SUM, 1 << 30), "a sum of ints, as longs");
        Expect.equal(me * (me + 1) / 2, team.exclusiveScan(ReduceOp.SUM, me + 1), "an exclusive sum");
        Expect.equal(me == 0 ? Long.MIN_VALUE : me - 1, team.exclusiveScan(ReduceOp.MAX, me), "an exclusive maximum");
        Expect.equal(Math.pow(2, me + 1.0), team.inclusiveScan(ReduceOp.PROD, 2.0), "an inclusive product");
        Expect.equal(Math.pow(2, (double) me), team.exclusiveScan(ReduceOp.PROD, 2.0), "an exclusive product");
    }

    /** Every member throws, and the team remains usable. */
    private static void differences(CasePe pe) {
        Team team = pe.world;

        Expect.illegalArgument(() -> team.broadcast(new int[1], pe.n), pe.n);
        if (pe.n > 1) {
            boolean last = pe.me == pe.n - 1;
            Expect.illegalArgument(() -> team.reduce(ReduceOp.SUM, new float[last ? 7 : 0]), "0 floats", "7 floats");
            Expect.illegalArgument(() -> team.broadcast(new long[last ? 2 : 3], 0), "3 longs", "2 longs");
            Expect.illegalArgument(() -> team.broadcast(new long[1], last ? 1 : 0), "root 0", "root 1");
            Expect.illegalArgument(() -> call(team, "allGather", last ? new int[2] : new long[1]), "longs", "ints");
            Expect.illegalArgument(() -> team.alltoall(new byte[pe.n + 1]), pe.n + 1, pe.n + " PEs");
            Pending<int[]> started = team.startReduce(last ? ReduceOp.MIN : ReduceOp.MAX, new int[1]);
            Expect.illegalArgument(started::await, "MAX", "MIN");
        }
        Expect.equal(pe.n, team.allGather(new byte[1]).length, "a collective after those that failed");
    }

    private static void fcollectInPlace(CasePe pe) {
        SymmetricLongArray memory = pe.longs(300L * pe.n);
        CaseTeams.forSome(pe, team -> {
            for (int block : new int[] {1, 300}) {
                SymmetricLongArray array = memory.slice(0, (long) block * team.nPes());
                array.fill(-1);
                array.slice((long) team.myPe() * block, block).fill(team.myPe());
                team.fcollect(array);
                Expect.equal(
                        LongStream.range(0, array.length()).map(i -> i / block).toArray(), array.toArray(), "blocks");
            }
        });
    }

    private static long[] source(ArrayKind<?, ?> kind, int length, int member) {
        return ReductionModel.source(kind, ReduceOp.SUM, length, member);
    }

    @SuppressWarnings("unchecked") // The collectives return the type that they are given.
    private static <J> long[] elements(ArrayKind<?, J> kind, @Nullable Object array) {
        return kind.elements((J) requireNonNull(array));
    }

    private static void awaited(@Nullable Object result, Object array) {
        if (result instanceof Pending<?> pending) {
            Expect.that(array.equals(pending.await()), "the result is the array that was given");
        }
    }
}
