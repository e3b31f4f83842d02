package io.jshmem.runtime.network.protocol;

import static io.jshmem.ElementType.LONG;
import static io.jshmem.ReduceOp.SUM;

import io.jshmem.spi.Memory;
import io.jshmem.spi.TeamCore;
import java.util.function.LongUnaryOperator;

/** Collectives of {@code count} longs on a simulated PE, which check every element of their results. */
record CheckedCollectives(SimulatedJob.SimulatedPe pe, TeamCore team, long dest, long source, int count) {
    private static final long RANK = 1_000_003;

    private static long value(long rank, long index) {
        return rank * RANK + index;
    }

    void broadcast(int root) {
        fill(count);
        team.symmetric().broadcast(LONG, dest, source, bytes(), root, true);
        expect("broadcast", dest, count, i -> value(root, i));
    }

    void reduce() {
        fill(count);
        team.symmetric().reduce(SUM, LONG, dest, source, bytes());
        expect("reduce", dest, count, i -> sumOfFirst(team.nPes(), i));
    }

    void scan(boolean inclusive, boolean inPlace) {
        fill(count);
        long result = inPlace ? source : dest;
        team.symmetric().scan(SUM, LONG, result, source, bytes(), inclusive);
        expect("scan", result, count, i -> sumOfFirst(team.myPe() + (inclusive ? 1 : 0), i));
    }

    void fcollect() {
        fill(count);
        team.symmetric().fcollect(LONG, dest, source, bytes());
        expect("fcollect", dest, count * team.nPes(), i -> value(i / count, i % count));
    }

    void alltoall(int destStride, int sourceStride) {
        int all = count * team.nPes();
        fill(all * sourceStride);
        pe.memory.asSlice(dest, (long) all * destStride * Long.BYTES).fill((byte) -1);
        team.symmetric().alltoall(LONG, dest, destStride, source, sourceStride, count);
        expect("alltoall", dest, all * destStride, at -> {
            long i = at / destStride;
            return at % destStride != 0
                    ? -1
                    : value(i / count, ((long) team.myPe() * count + i % count) * sourceStride);
        });
    }

    private static long sumOfFirst(long ranks, long index) {
        return RANK * (ranks * (ranks - 1) / 2) + ranks * index;
    }

    private long bytes() {
        return (long) count * Long.BYTES;
    }

    private void fill(int longs) {
        for (long i = 0; i < longs; i++) {
            Memory.store(pe.memory, source + i * Long.BYTES, Long.BYTES, value(team.myPe(), i));
        }
    }

    private void expect(String what, long offset, int longs, LongUnaryOperator wanted) {
        for (long i = 0; i < longs; i++) {
            long found = Memory.load(pe.memory, offset + i * Long.BYTES, Long.BYTES);
            if (found != wanted.applyAsLong(i)) {
                throw new AssertionError(
                        what + " of " + count + " has " + found + " at " + i + ", not " + wanted.applyAsLong(i));
            }
        }
    }
}
