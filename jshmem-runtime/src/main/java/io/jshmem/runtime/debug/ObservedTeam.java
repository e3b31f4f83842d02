package io.jshmem.runtime.debug;

import io.jshmem.ReduceOp;
import io.jshmem.runtime.debug.Collective.Kind;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.ElementType;
import io.jshmem.spi.TeamCore;
import org.jspecify.annotations.Nullable;

/** Shows each collective to an observer before it runs. */
record ObservedTeam(TeamCore inner, Observer observer) implements TeamCore {
    @Override
    public int myPe() {
        return inner.myPe();
    }

    @Override
    public int nPes() {
        return inner.nPes();
    }

    @Override
    public int worldPe(int pe) {
        return inner.worldPe(pe);
    }

    @Override
    public int teamPe(int worldPe) {
        return inner.teamPe(worldPe);
    }

    @Override
    public ContextCore createContext() {
        return observer.wrap(inner, inner.createContext());
    }

    @Override
    public void sync() {
        observer.before(inner, Collective.of(Kind.BARRIER_OR_SYNC, 0, 0));
        inner.sync();
    }

    @Override
    public void broadcast(long dest, long source, long bytes, int root, boolean writeRoot) {
        observer.before(inner, Collective.of(Kind.BROADCAST, root, bytes));
        inner.broadcast(dest, source, bytes, root, writeRoot);
    }

    @Override
    public long collect(long dest, long capacity, long source, long bytes) {
        observer.before(inner, Collective.of(Kind.COLLECT, 0, bytes));
        return inner.collect(dest, capacity, source, bytes);
    }

    @Override
    public void fcollect(long dest, long source, long bytes) {
        observer.before(inner, Collective.of(Kind.FCOLLECT, 0, bytes));
        inner.fcollect(dest, source, bytes);
    }

    @Override
    public void alltoall(long dest, long destStride, long source, long sourceStride, int width, long count) {
        int strides = destStride == 1 && sourceStride == 1 ? 0 : (int) (destStride << 16 | (sourceStride & 0xFFFF));
        observer.before(inner, Collective.of(Kind.ALLTOALL, strides, count * width * nPes()));
        inner.alltoall(dest, destStride, source, sourceStride, width, count);
    }

    @Override
    public void reduce(ReduceOp op, ElementType type, long dest, long source, long bytes) {
        observer.before(inner, new Collective(Kind.REDUCE, op, type, 0, bytes));
        inner.reduce(op, type, dest, source, bytes);
    }

    @Override
    public long reduce(ReduceOp op, ElementType type, long bits) {
        observer.before(inner, new Collective(Kind.SCALAR_REDUCE, op, type, 0, Long.BYTES));
        return inner.reduce(op, type, bits);
    }

    @Override
    public void scan(ReduceOp op, ElementType type, long dest, long source, long bytes, boolean inclusive) {
        observer.before(
                inner, new Collective(inclusive ? Kind.INCLUSIVE_SCAN : Kind.EXCLUSIVE_SCAN, op, type, 0, bytes));
        inner.scan(op, type, dest, source, bytes, inclusive);
    }

    @Override
    public int agree(long first, long second, boolean flag) {
        observer.before(inner, Collective.of(Kind.HEAP_CALL_OR_SPLIT, 0, 0));
        return inner.agree(first, second, flag);
    }

    @Override
    public long[] gather(long first, long second) {
        observer.before(inner, Collective.of(Kind.HEAP_CALL_OR_SPLIT, 0, 0));
        return inner.gather(first, second);
    }

    @Override
    public @Nullable TeamCore split(int[] members, int... arguments) {
        observer.before(inner, Collective.of(Kind.SPLIT, 0, 0));
        TeamCore child = inner.split(members, arguments);
        return child == null ? null : observer.observe(child);
    }

    @Override
    public void destroy() {
        observer.before(inner, Collective.of(Kind.DESTROY, 0, 0));
        inner.destroy();
    }
}
