package io.jshmem.runtime.team;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import io.jshmem.runtime.team.InFlightOperands.Operands;
import io.jshmem.spi.SymmetricCore;

/** A team's collectives on the symmetric heap. One that has no data is only recorded in the call history. */
final class SymmetricCollectives implements SymmetricCore {
    private final TeamEngine team;
    private final CollectiveGuard guard;
    private final CollectiveWorkspace work;
    private final int size;
    private final int rank;
    private final long[] bounds;

    SymmetricCollectives(TeamEngine team) {
        this.team = team;
        this.guard = team.guard;
        this.work = team.work;
        this.size = team.nPes();
        this.rank = team.myPe();
        this.bounds = new long[size + 1];
    }

    @Override
    public void broadcast(ElementType type, long dest, long source, long bytes, int root, boolean writeRoot) {
        long signature = Routine.BROADCAST.with(null, type, root);
        if (isEmpty(signature, bytes)) {
            return;
        }
        long target = root == rank && !writeRoot ? source : dest;
        try (Scope scope = guard.enter(signature, bytes)) {
            awaitOperands(target, root == rank && target == source ? 0 : bytes, source, root == rank ? bytes : 0);
            scope.algorithms().broadcast(target, source, bytes, root);
        }
    }

    @Override
    public Request<?> startBroadcast(
            ElementType type, long dest, long source, long bytes, int root, boolean writeRoot) {
        long target = root == rank && !writeRoot ? source : dest;
        Operands operands = new Operands(
                work.heap, target, root == rank && target == source ? 0 : bytes, source, root == rank ? bytes : 0);
        return team.nonblocking().start(Routine.BROADCAST.with(null, type, root), bytes, operands, algorithms -> {
            if (bytes > 0) {
                algorithms.broadcast(target, source, bytes, root);
            }
        });
    }

    @Override
    public long collect(ElementType type, long dest, long capacity, long source, long bytes) {
        try (Scope scope = guard.enter(Routine.COLLECT.with(null, type, 0) | CollectiveCall.SELF_CHECKED, bytes)) {
            awaitOperands(dest, capacity, source, bytes);
            scope.algorithms().metadata.gather(bytes, capacity);
            long room = capacity;
            for (int pe = 0; pe < size; pe++) {
                bounds[pe + 1] = bounds[pe] + scope.algorithms().metadata.first(pe);
                room = Math.min(room, scope.algorithms().metadata.second(pe));
            }
            long total = bounds[size];
            if (total > room) {
                throw new IllegalArgumentException("collect brings " + total + " bytes, but dest has room for " + room);
            }
            if (total > 0) {
                scope.algorithms().allgather(dest, source, bounds);
            }
            return total;
        }
    }

    @Override
    public void fcollect(ElementType type, long dest, long source, long bytes) {
        long signature = Routine.FCOLLECT.with(null, type, 0);
        if (isEmpty(signature, bytes)) {
            return;
        }
        try (Scope scope = guard.enter(signature, bytes)) {
            awaitOperands(dest, size * bytes, source, bytes);
            for (int pe = 1; pe <= size; pe++) {
                bounds[pe] = pe * bytes;
            }
            scope.algorithms().allgather(dest, source, bounds);
        }
    }

    @Override
    public void alltoall(ElementType type, long dest, long destStride, long source, long sourceStride, long count) {
        int width = 1 << type.shift();
        int strides = destStride == 1 && sourceStride == 1 ? 0 : (int) (destStride << 16 | (sourceStride & 0xFFFF));
        long signature = Routine.ALLTOALL.with(null, type, strides);
        if (isEmpty(signature, count)) {
            return;
        }
        try (Scope scope = guard.enter(signature, count * width * size)) {
            long last = count * size - 1;
            awaitOperands(dest, (last * destStride + 1) * width, source, (last * sourceStride + 1) * width);
            scope.algorithms().alltoall(dest, destStride * width, source, sourceStride * width, width, count);
        }
    }

    @Override
    public void reduce(ReduceOp op, ElementType type, long dest, long source, long bytes) {
        long signature = Routine.REDUCE.with(op, type, 0);
        if (isEmpty(signature, bytes)) {
            return;
        }
        try (Scope scope = guard.enter(signature, bytes)) {
            awaitOperands(dest, bytes, source, bytes);
            scope.algorithms().reduce(work.accumulator(op, type), dest, source, bytes);
        }
    }

    @Override
    public Request<?> startReduce(ReduceOp op, ElementType type, long dest, long source, long bytes) {
        Operands operands = new Operands(work.heap, dest, bytes, source, bytes);
        return team.nonblocking().start(Routine.REDUCE.with(op, type, 0), bytes, operands, algorithms -> {
            if (bytes > 0) {
                algorithms.reduce(algorithms.work.accumulator(op, type), dest, source, bytes);
            }
        });
    }

    @Override
    public long reduce(ReduceOp op, ElementType type, long bits) {
        try (Scope scope = guard.enter(Routine.REDUCE.with(op, type, 0), Long.BYTES)) {
            return scope.algorithms().metadata.reduce(work.accumulator(op, type), bits);
        }
    }

    @Override
    public void scan(ReduceOp op, ElementType type, long dest, long source, long bytes, boolean inclusive) {
        long signature = Routine.scan(inclusive).with(op, type, 0);
        if (isEmpty(signature, bytes)) {
            return;
        }
        try (Scope scope = guard.enter(signature, bytes)) {
            awaitOperands(dest, bytes, source, bytes);
            scope.algorithms().scan(work.accumulator(op, type), dest, source, bytes, inclusive);
        }
    }

    @Override
    public long scan(ReduceOp op, ElementType type, long bits, boolean inclusive) {
        try (Scope scope = guard.enter(Routine.scan(inclusive).with(op, type, 0), Long.BYTES)) {
            return scope.algorithms().metadata.scan(work.accumulator(op, type), bits, inclusive);
        }
    }

    private void awaitOperands(long dest, long destBytes, long source, long sourceBytes) {
        team.teams.operands.await(work, work.heap, dest, destBytes, source, sourceBytes);
    }

    private boolean isEmpty(long signature, long size) {
        if (size == 0) {
            guard.recordEmpty(signature);
        }
        return size == 0;
    }
}
