package io.jshmem.runtime.debug;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.StridedShape;
import io.jshmem.spi.TeamCore;
import org.jspecify.annotations.Nullable;

/** Tells the checker what a context reads, writes and completes. */
final class CheckedContext extends ForwardingContext {
    private final UsageChecker checker;
    private final TeamCore team;
    final DelayingContext delaying;
    private volatile boolean closed;

    CheckedContext(UsageChecker checker, TeamCore team, DelayingContext delaying) {
        super(delaying);
        this.checker = checker;
        this.team = team;
        this.delaying = delaying;
    }

    @Override
    public long load(long offset, int width, int pe) {
        read(offset, width, pe);
        return inner.load(offset, width, pe);
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        write(offset, width, pe, true);
        inner.store(offset, width, bits, pe);
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        checker.onRead(local, localOffset, bytes);
        write(offset, bytes, pe, true);
        inner.put(offset, local, localOffset, bytes, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, bytes, pe, false);
        }
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        read(offset, bytes, pe);
        inner.get(offset, local, localOffset, bytes, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, bytes, pe, true);
        }
    }

    /** Of several blocks or elements only the first is followed, since others may use the gaps. */
    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        checker.onRead(local, localOffset, shape.blockBytes());
        write(offset, shape.blockBytes(), pe, true);
        inner.putStrided(offset, local, localOffset, shape, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, shape.blockBytes(), pe, false);
        }
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        read(offset, shape.blockBytes(), pe);
        inner.getStrided(offset, local, localOffset, shape, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, shape.blockBytes(), pe, true);
        }
    }

    @Override
    public void accumulate(
            AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        checker.onRead(local, localOffset, shape.blockBytes());
        write(offset, shape.blockBytes(), pe, true);
        inner.accumulate(op, width, offset, local, localOffset, shape, pe);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        checker.others.onRemoteRead();
        write(offset, op == AtomicOp.FETCH ? 0 : width, pe, false);
        return inner.atomic(op, offset, width, operand, expected, pe);
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        write(offset, width, pe, true);
        inner.post(op, offset, width, operand, pe);
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        checker.others.onRemoteRead();
        write(offset, op == AtomicOp.FETCH ? 0 : width, pe, true);
        inner.atomicNbi(op, offset, width, operand, expected, fetched, at, pe);
        start(offset, fetched, (long) at * width, width, pe, true);
    }

    @Override
    public void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe) {
        if (indices.length > 0) {
            write(offset + indices[0] * width, width, pe, true);
        }
        inner.scatter(op, offset, width, indices, values, pe);
    }

    @Override
    public void gather(long offset, int width, long[] indices, Object out, int pe) {
        if (indices.length > 0) {
            read(offset + indices[0] * width, width, pe);
        }
        inner.gather(offset, width, indices, out, pe);
    }

    @Override
    public void signal(long signalOffset, AtomicOp op, long value, int pe) {
        write(signalOffset, Long.BYTES, pe, false);
        inner.signal(signalOffset, op, value, pe);
    }

    @Override
    public void putSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking) {
        checker.onRead(local, localOffset, bytes);
        write(signalOffset, Long.BYTES, pe, false);
        inner.putSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, bytes, pe, false);
        }
    }

    @Override
    public void putStridedSignal(
            long offset,
            Object local,
            long localOffset,
            StridedShape shape,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking) {
        checker.onRead(local, localOffset, shape.blockBytes());
        write(signalOffset, Long.BYTES, pe, false);
        inner.putStridedSignal(offset, local, localOffset, shape, signalOffset, op, value, pe, blocking);
        if (!blocking) {
            start(offset, local, localOffset, shape.blockBytes(), pe, false);
        }
    }

    @Override
    public void fence() {
        inner.fence();
        checker.own.afterFence(this);
    }

    @Override
    public void quiet() {
        checker.open.beforeQuiet(this, UnorderedWritePublisher.EVERY_PE);
        inner.quiet();
        checker.own.afterQuiet(this, UnorderedWritePublisher.EVERY_PE);
    }

    @Override
    public void quiet(int pe) {
        if (reaches(pe)) {
            checker.open.beforeQuiet(this, team.worldPe(pe));
        }
        inner.quiet(pe);
        checker.own.afterQuiet(this, team.worldPe(pe));
    }

    /** The first try after a get fails, so that a missing wait shows. A quiet needs no call by any other PE, so the next may wait. */
    @Override
    public boolean tryQuiet() {
        if (delaying.takeNewResults()) {
            return false;
        }
        quiet();
        return true;
    }

    @Override
    public void close() {
        try {
            quiet();
        } finally {
            closed = true;
            checker.forget(this);
            inner.close();
        }
    }

    /** A call that is going to be refused must leave no trace. */
    private boolean reaches(int pe) {
        return !closed && pe >= 0 && pe < team.nPes();
    }

    private void write(long offset, long bytes, int pe, boolean needsQuiet) {
        if (reaches(pe)) {
            checker.own.beforeWrite(this, team.worldPe(pe), offset, bytes, needsQuiet);
        }
    }

    private void read(long offset, long bytes, int pe) {
        if (pe == team.myPe()) {
            checker.onOwnRead(offset, bytes);
        } else {
            checker.others.onRemoteRead();
        }
    }

    private void start(long offset, Object local, long localOffset, long bytes, int pe, boolean fills) {
        checker.open.add(
                this, team.worldPe(pe), offset, new InFlightBufferChecker.Buffer(local, localOffset, bytes), fills);
    }
}
