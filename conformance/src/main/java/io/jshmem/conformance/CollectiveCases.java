package io.jshmem.conformance;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.conformance.CollectiveChecker.Fold;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Collectives: each type at small sizes, then sizes on both sides of where algorithms change, then each kind of team. */
final class CollectiveCases extends CaseGroup {
    private static final int[] SMALL_COUNTS = {0, 1, 7, 70};
    private static final int MEBIBYTE = 1 << 20;

    CollectiveCases() {
        add(
                "collective.barrierAll",
                pe -> barrier(pe, pe.world, pe.longs(2), pe.shmem::barrierAll, pe.rounds(500)),
                "shmem_barrier_all");
        add("collective.barrier", CollectiveCases::teamBarriers, "shmem_barrier");
        add("collective.sync", CollectiveCases::syncs, "shmem_sync", "shmem_sync_all");
        addSmall("broadcast", (on, count) -> on.broadcast(count, count % on.nPes(), false, count), "shmem_broadcast");
        addSmall("broadcastInPlace", (on, count) -> on.broadcast(count, on.nPes() - 1, true, count));
        addSmall("collect", (on, count) -> on.collect(count, count), "shmem_collect");
        addSmall("fcollect", (on, count) -> on.fcollect(count, count), "shmem_fcollect");
        addSmall("alltoall", (on, count) -> on.alltoall(count, 1, 1, count), "shmem_alltoall");
        addSmall("alltoalls", (on, count) -> on.alltoall(count, 1 + count % 2, 3, count), "shmem_alltoalls");
        for (ReduceOp op : ReduceOp.values()) {
            add("collective." + op.name().toLowerCase(Locale.ROOT), pe -> folds(pe, op), routinesOf(op));
        }
        add("collective.interleaved", CollectiveCases::interleaved);
        add("collective.scalars", CollectiveCases::scalars);
        add("collective.specialValues", CollectiveCases::specialValues);
        add("collective.sameBits", CollectiveCases::sameBits);
        add("collective.crossovers", CollectiveCases::crossovers);
        add("collective.large", CollectiveCases::large);
        add("collective.onTeams", CollectiveCases::onTeams);
        add("collective.backToBack", CollectiveCases::backToBack);
        add("collective.randomSeries", CollectiveCases::randomSeries);
    }

    /** The source is the even elements of one array, and the destination the odd ones. */
    private static void interleaved(CasePe pe) {
        for (int count : new int[] {1, 3, 2000}) {
            int length = 2 * count * pe.n;
            SymmetricLongArray both = pe.longs(length + 2L);
            long[] expected = new long[length + 2];
            for (int i = 0; i < length / 2; i++) {
                expected[2 * i] = (long) pe.me * length + i;
                both.setLocal(2L * i, expected[2 * i]);
                expected[2 * i + 1] = (long) (i / count) * length + (long) pe.me * count + i % count;
            }
            pe.world.alltoalls(both.slice(1, length), both, 2, 2, count);
            Expect.equal(expected, both.toArray(), "the array");
            Expect.illegalArgument(() -> pe.world.alltoalls(both, both, 2, 1, count), "overlap");
        }
    }

    private static String[] routinesOf(ReduceOp op) {
        return switch (op) {
            case SUM -> new String[] {"shmem_sum_reduce", "shmem_sum_inscan", "shmem_sum_exscan"};
            case UNSIGNED_MIN, UNSIGNED_MAX, COMPLEX_PROD -> new String[0];
            default -> new String[] {"shmem_" + op.name().toLowerCase(Locale.ROOT) + "_reduce"};
        };
    }

    private void addSmall(String name, BiConsumer<CollectiveChecker<?, ?>, Integer> call, String... routines) {
        Case.Body body = pe -> {
            for (ArrayKind<?, ?> kind : ArrayKind.ALL) {
                CollectiveChecker<?, ?> on = CollectiveChecker.of(pe, kind, 2048L * pe.n);
                IntStream.of(SMALL_COUNTS).forEach(count -> call.accept(on, count));
            }
        };
        add("collective." + name, body, routines);
    }

    private static void barrier(CasePe pe, Team team, SymmetricLongArray cells, Runnable barrier, int rounds) {
        int to = team.translatePe((team.myPe() + 1) % team.nPes(), pe.world);
        long base = team.reduce(ReduceOp.MAX, Math.max(cells.getLocal(0), cells.getLocal(1)));
        for (int round = 1; round <= rounds; round++) {
            cells.putNbi(round % 2, new long[] {base + round}, 0, 1, to);
            barrier.run();
            Expect.equal(base + round, cells.getLocal(round % 2), "a put before the barrier");
        }
    }

    private static void teamBarriers(CasePe pe) {
        SymmetricLongArray cells = pe.longs(2);
        CaseTeams.forEach(pe, (name, team) -> barrier(pe, team, cells, team::barrier, pe.rounds(100)));
    }

    private static void syncs(CasePe pe) {
        SymmetricLongArray arrived = pe.longs(1);
        sync(pe, pe.world, arrived, pe.shmem::syncAll);
        CaseTeams.forEach(pe, (name, team) -> sync(pe, team, arrived, team::sync));
    }

    /** Each member in turn is late, and nobody leaves before it has come. */
    private static void sync(CasePe pe, Team team, SymmetricLongArray arrived, Runnable sync) {
        long base = team.reduce(ReduceOp.MAX, arrived.getLocal(0));
        for (int late = 0; late < team.nPes(); late++) {
            if (team.myPe() == late) {
                LockSupport.parkNanos(1_000_000);
                arrived.setLocal(0, base + 1);
            }
            sync.run();
            Expect.that(arrived.get(0, team.translatePe(late, pe.world)) > base, "the late member had arrived");
        }
    }

    private static void folds(CasePe pe, ReduceOp op) {
        for (ArrayKind<?, ?> kind : ArrayKind.ALL) {
            if (ReductionModel.isDefined(kind, op)) {
                CollectiveChecker<?, ?> on = CollectiveChecker.of(pe, kind, 5000);
                for (Fold fold : Fold.values()) {
                    on.fold(fold, op, op == ReduceOp.SUM ? 0 : 2, false, 1);
                    on.fold(fold, op, 37, fold == Fold.REDUCE, 2);
                    on.fold(fold, op, on.count(5000) - 1, fold != Fold.REDUCE, 3);
                }
            }
        }
    }

    private static void scalars(CasePe pe) {
        ArrayKind<?, ?> doubles = ArrayKind.DOUBLE;
        for (ReduceOp op : ReduceOp.values()) {
            if (op != ReduceOp.COMPLEX_PROD) {
                scalar(pe, ArrayKind.LONG, op, bits -> pe.world.reduce(op, bits));
            }
            if (op != ReduceOp.COMPLEX_PROD && ReductionModel.isDefined(doubles, op)) {
                scalar(pe, doubles, op, bits -> doubles.bitsOf(pe.world.reduce(op, doubles.valueOf(bits))));
            }
        }
    }

    private static void scalar(CasePe pe, ArrayKind<?, ?> kind, ReduceOp op, LongUnaryOperator reduce) {
        long own = ReductionModel.source(kind, op, 1, pe.me)[0];
        Expect.equal(ReductionModel.result(kind, op, 1, pe.n, 0)[0], reduce.applyAsLong(own), op + " of one " + kind);
    }

    private static void specialValues(CasePe pe) {
        boolean last = pe.me == pe.n - 1;
        Expect.equal(
                (Object) Double.NaN, pe.world.reduce(ReduceOp.MIN, last ? Double.NaN : 1), "the least, with a NaN");
        Expect.equal(
                (Object) Double.NaN, pe.world.reduce(ReduceOp.MAX, last ? Double.NaN : 1), "the greatest, with a NaN");
        Expect.equal((Object) (-0.0), pe.world.reduce(ReduceOp.MIN, last ? -0.0 : 0.0), "the least zero");
        Expect.equal((Object) (-0.0), pe.world.reduce(ReduceOp.SUM, -0.0), "a sum of negative zeros");
        SymmetricDoubleArray nans = pe.allocate(ArrayKind.DOUBLE, 1);
        nans.setLocal(0, Double.longBitsToDouble(0x7ff8_0000_0000_0001L + pe.me));
        pe.world.reduce(ReduceOp.SUM, nans, nans);
        long bits = Double.doubleToRawLongBits(nans.getLocal(0));
        Expect.equal(bits, pe.world.reduce(ReduceOp.MAX, bits), "the bits of a sum of different NaNs");
    }

    /** Sums that round differently in each order give one result on all PEs, whichever PE is late. */
    private static void sameBits(CasePe pe) {
        SymmetricFloatArray source = pe.allocate(ArrayKind.FLOAT, 20_000);
        SymmetricFloatArray dest = pe.allocate(ArrayKind.FLOAT, 20_000);
        SplittableRandom random = Bytes.random(pe.me);
        for (long i = 0; i < source.length(); i++) {
            source.setLocal(i, (float) Math.scalb(random.nextDouble(-1, 1), random.nextInt(12)));
        }
        for (int length : new int[] {4, 100, 400, 3000, 20_000}) {
            Set<Integer> results = new HashSet<>();
            for (int late : new int[] {0, pe.n - 1}) {
                LockSupport.parkNanos(pe.me == late ? 1_000_000 : 0);
                pe.world.reduce(ReduceOp.SUM, dest.slice(0, length), source.slice(0, length));
                int hash = Arrays.hashCode(Bytes.of(dest.slice(0, length)));
                Expect.equal(hash, pe.world.reduce(ReduceOp.MAX, hash), "the bits of a sum of " + length);
                results.add(hash);
            }
            Expect.equal(1, results.size(), "different results of one sum");
        }
    }

    /** A limit may apply to one member's bytes or to all members' together. */
    private static void crossovers(CasePe pe) {
        CollectiveChecker<?, ?> longs = CollectiveChecker.of(pe, ArrayKind.LONG, 66_000L * pe.n);
        CollectiveChecker<?, ?> bytes = CollectiveChecker.of(pe, ArrayKind.BYTE, 66_000L * pe.n);
        int salt = 0;
        for (int limit : new int[] {48, 512, 2048, 4096, 65_536}) {
            for (int size : new int[] {limit / pe.n, limit}) {
                longs.each(size / 8, salt++);
                bytes.each(size + 1, salt++);
            }
        }
    }

    private static void large(CasePe pe) {
        CollectiveChecker<?, ?> on = CollectiveChecker.of(pe, ArrayKind.DOUBLE, MEBIBYTE * 5L / 2);
        int count = on.count(MEBIBYTE);
        on.broadcast(count, 0, true, 1);
        on.broadcast(2 * count + 3, pe.n - 1, false, 2);
        on.fold(Fold.REDUCE, ReduceOp.SUM, count, false, 3);
        on.fold(Fold.REDUCE, ReduceOp.COMPLEX_PROD, count + 6, true, 4);
        on.fold(Fold.INCLUSIVE_SCAN, ReduceOp.SUM, count + 3, true, 5);
        on.fold(Fold.EXCLUSIVE_SCAN, ReduceOp.SUM, count + 3, true, 6);
        on.fcollect(count / pe.n + 1, 7);
        on.collect(2 * count / pe.n, 8);
        on.alltoall(count / pe.n + 1, 1, 1, 9);
    }

    private static void onTeams(CasePe pe) {
        CollectiveChecker<?, ?> ints = CollectiveChecker.of(pe, ArrayKind.INT, 70_000L * pe.n);
        CaseTeams.forEach(pe, (name, team) -> {
            CollectiveChecker<?, ?> on = ints.on(name, team);
            for (int root = 0; root < team.nPes(); root++) {
                on.broadcast(root % 2 == 0 ? 5 : 1000, root, false, root);
            }
            on.each(3, 1);
            on.each(700, 2);
            on.each(17_001, 3);
        });
    }

    /** One collective again and again on the same arrays, with nothing between and one PE now and then slow. */
    private static void backToBack(CasePe pe) {
        SymmetricLongArray source = pe.longs(1);
        SymmetricLongArray dest = pe.longs(1);
        for (int round = 0; round < pe.rounds(10_000); round++) {
            delayOnePe(pe, round);
            source.setLocal(0, (long) round + pe.me);
            pe.world.reduce(ReduceOp.SUM, dest, source);
            Expect.equal((long) round * pe.n + pe.n * (pe.n - 1L) / 2, dest.getLocal(0), "a sum");
        }
        // A root needs nothing from the others, so only back-pressure keeps it from running ahead.
        for (int round = 0; round < pe.rounds(10_000); round++) {
            delayOnePe(pe, round);
            source.setLocal(0, pe.me == 0 ? round : -1);
            pe.world.broadcast(dest, source, 0);
            Expect.equal(round, dest.getLocal(0), "a broadcast");
        }
        CollectiveChecker<?, ?> on = CollectiveChecker.of(pe, ArrayKind.LONG, 4096L * pe.n);
        List<IntConsumer> others = List.of(
                round -> on.collect(2, round),
                round -> on.fcollect(2, round),
                round -> on.alltoall(2, 1, 1, round),
                round -> on.broadcast(400, 0, false, round),
                round -> on.fold(Fold.REDUCE, ReduceOp.SUM, 400, true, round),
                round -> on.fold(Fold.INCLUSIVE_SCAN, ReduceOp.SUM, 2, true, round));
        for (IntConsumer other : others) {
            for (int round = 0; round < pe.rounds(400); round++) {
                delayOnePe(pe, round);
                other.accept(round);
            }
        }
    }

    private static void delayOnePe(CasePe pe, int round) {
        if (pe.me == pe.n - 1 && round % 200 == 3) {
            LockSupport.parkNanos(500_000);
        }
    }

    /** Any collective may follow any other, of any size, on the same team or on one that overlaps it. */
    private static void randomSeries(CasePe pe) {
        Team reversed = CaseTeams.reversed(pe.world);
        CollectiveChecker<?, ?> world = CollectiveChecker.of(pe, ArrayKind.SHORT, 8192L * pe.n);
        List<CollectiveChecker<?, ?>> teams =
                List.of(world, world, world.on("reversed", reversed), world.on("shared", pe.shmem.shared()));
        SplittableRandom random = Bytes.random(11);
        for (int step = 0; step < 2 * pe.rounds(1000); step++) {
            CollectiveChecker<?, ?> on = teams.get(random.nextInt(teams.size()));
            int count = random.nextInt(1 << random.nextInt(13));
            boolean inPlace = random.nextBoolean();
            delayOnePe(pe, step);
            switch (random.nextInt(6)) {
                case 0, 1 -> on.broadcast(count, random.nextInt(pe.n) % on.nPes(), inPlace, step);
                case 2 -> on.collect(count, step);
                case 3 -> on.fcollect(count, step);
                case 4 -> on.alltoall(count, 1, 1, step);
                default -> on.fold(Fold.values()[random.nextInt(3)], ReduceOp.XOR, count, inPlace, step);
            }
        }
        reversed.destroy();
    }
}
