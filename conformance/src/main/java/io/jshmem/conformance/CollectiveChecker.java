package io.jshmem.conformance;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Runs single collectives on fresh data and compares the result, its neighbours and the source with a model. It never
 * synchronizes, so a series of calls also checks that a collective leaves alone the arrays of a PE that is not in it.
 */
record CollectiveChecker<A extends SymmetricArray<A, J>, J>(
        ArrayKind<A, J> kind, A sources, A dests, Team team, String teamName) {
    /** The collectives that combine. */
    enum Fold {
        REDUCE,
        INCLUSIVE_SCAN,
        EXCLUSIVE_SCAN
    }

    private static final int GUARD = 3;
    private static final byte FILLER = 0x5A;

    /** Allocates for calls on the world team whose arrays hold up to {@code bytes}. */
    static <A extends SymmetricArray<A, J>, J> CollectiveChecker<A, J> of(CasePe pe, ArrayKind<A, J> kind, long bytes) {
        long length = bytes / kind.width() + 2 * GUARD + 1;
        return new CollectiveChecker<>(kind, pe.allocate(kind, length), pe.allocate(kind, length), pe.world, "world");
    }

    CollectiveChecker<A, J> on(String name, Team other) {
        return new CollectiveChecker<>(kind, sources, dests, other, name);
    }

    /** Returns the elements that fit into so many bytes. */
    int count(int bytes) {
        return bytes / kind.width();
    }

    int nPes() {
        return team.nPes();
    }

    void broadcast(int count, int root, boolean inPlace, int salt) {
        A dest = dest(count);
        A source = inPlace ? dest : source(count);
        byte[] sent = Bytes.fill(source, team.myPe(), salt);
        boolean skipsRoot = teamName.startsWith("active") && team.myPe() == root && !inPlace;
        byte[] expected = skipsRoot ? Bytes.of(dest) : Bytes.pattern(sent.length, root, salt);
        team.broadcast(dest, source, root);
        verify("broadcast from " + root, dest, expected, source, inPlace ? expected : sent);
    }

    /** Members give between nothing and {@code most} elements. */
    void collect(int most, int salt) {
        IntToLongFunction countOf = member -> most * ((member + salt) % 3L) / 2;
        A dest = dest((long) most * nPes());
        A source = source(countOf.applyAsLong(team.myPe()));
        byte[] sent = Bytes.fill(source, team.myPe(), salt);
        byte[] expected = Bytes.of(dest);
        long total = joined(countOf, expected, salt);
        Expect.equal(total, team.collect(dest, source), "the count of a collect");
        verify("collect", dest, expected, source, sent);
    }

    void fcollect(int count, int salt) {
        A dest = dest((long) count * nPes());
        A source = source(count);
        byte[] sent = Bytes.fill(source, team.myPe(), salt);
        byte[] expected = Bytes.of(dest);
        joined(member -> count, expected, salt);
        team.fcollect(dest, source);
        verify("fcollect", dest, expected, source, sent);
    }

    /** Strides of 1 call {@code alltoall}, others {@code alltoalls}. */
    void alltoall(int count, int destStride, int sourceStride, int salt) {
        A dest = dest((long) count * nPes() * destStride);
        A source = source((long) count * nPes() * sourceStride);
        byte[] expected = Bytes.of(dest);
        long block = (long) count * sourceStride;
        for (int member = 0; member < nPes(); member++) {
            Bytes.fill(source.slice(member * block, block), team.myPe(), member, salt);
            byte[] theirs = Bytes.pattern(block * kind.width(), member, team.myPe(), salt);
            for (long k = 0; k < count; k++) {
                kind.copy(theirs, k * sourceStride, expected, ((long) member * count + k) * destStride, 1);
            }
        }
        byte[] sent = Bytes.of(source);
        if (destStride == 1 && sourceStride == 1) {
            team.alltoall(dest, source);
        } else {
            team.alltoalls(dest, source, destStride, sourceStride, count);
        }
        verify("alltoall with strides " + destStride + " and " + sourceStride, dest, expected, source, sent);
    }

    void fold(Fold fold, ReduceOp op, int elements, boolean inPlace, int salt) {
        int count = op == ReduceOp.COMPLEX_PROD ? elements & ~1 : elements;
        A dest = dest(count);
        A source = inPlace ? dest : source(count);
        kind.write(source.localSegment(), ReductionModel.source(kind, op, count, team.myPe(), salt));
        byte[] sent = Bytes.of(source);
        int members = switch (fold) {
            case REDUCE -> nPes();
            case INCLUSIVE_SCAN -> team.myPe() + 1;
            case EXCLUSIVE_SCAN -> team.myPe();
        };
        switch (fold) {
            case REDUCE -> team.reduce(op, dest, source);
            case INCLUSIVE_SCAN -> team.inclusiveScan(op, dest, source);
            case EXCLUSIVE_SCAN -> team.exclusiveScan(op, dest, source);
        }
        long[] actual = kind.read(dest.localSegment());
        String name = fold + " " + op + (inPlace ? " in place" : "");
        verify(name, dest, Bytes.of(dest), source, inPlace ? Bytes.of(dest) : sent);
        long[] expected = ReductionModel.result(kind, op, count, members, salt);
        Expect.equal(
                ReductionModel.comparable(kind, op, expected),
                ReductionModel.comparable(kind, op, actual),
                describe(name, source));
    }

    /** Runs every collective once, with {@code count} elements per member. */
    void each(int count, int salt) {
        broadcast(count, salt % nPes(), salt % 2 == 0, salt);
        collect(count, salt);
        fcollect(count, salt);
        alltoall(count, 1, 1, salt);
        alltoall(count / 2, 2, 1, salt);
        for (Fold fold : Fold.values()) {
            fold(fold, ReduceOp.SUM, count, (salt + fold.ordinal()) % 2 == 0, salt);
        }
    }

    private long joined(IntToLongFunction countOf, byte[] into, int salt) {
        long total = 0;
        for (int member = 0; member < nPes(); member++) {
            long count = countOf.applyAsLong(member);
            kind.copy(Bytes.pattern(count * kind.width(), member, salt), 0, into, total, count);
            total += count;
        }
        return total;
    }

    private A source(long count) {
        return sources.slice(1, count);
    }

    private A dest(long count) {
        dests.slice(0, count + 2 * GUARD).localSegment().fill(FILLER);
        return dests.slice(GUARD, count);
    }

    private void verify(String name, A dest, byte[] expected, A source, byte[] sent) {
        byte[] guarded = new byte[expected.length + 2 * GUARD * kind.width()];
        Arrays.fill(guarded, FILLER);
        kind.copy(expected, 0, guarded, GUARD, dest.length());
        String what = describe(name, source);
        Expect.holds(
                guarded,
                dests.slice(0, dest.length() + 2 * GUARD),
                what + ": dest, with " + GUARD + " neighbours each side");
        Expect.holds(sent, source, what + ": source");
    }

    private String describe(String name, A source) {
        return name + " of " + source.length() + " " + kind + "s on the " + teamName + " " + team;
    }
}
