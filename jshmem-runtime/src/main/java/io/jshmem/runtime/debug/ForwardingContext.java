package io.jshmem.runtime.debug;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;
import org.jspecify.annotations.Nullable;

/** Passes every call on. */
abstract class ForwardingContext implements ContextCore {

    final ContextCore inner;

    ForwardingContext(ContextCore inner) {
        this.inner = inner;
    }

    @Override
    public long load(long offset, int width, int pe) {
        return inner.load(offset, width, pe);
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        inner.store(offset, width, bits, pe);
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        inner.put(offset, local, localOffset, bytes, pe, blocking);
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        inner.get(offset, local, localOffset, bytes, pe, blocking);
    }

    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        inner.putStrided(offset, local, localOffset, shape, pe, blocking);
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        inner.getStrided(offset, local, localOffset, shape, pe, blocking);
    }

    @Override
    public void accumulate(
            AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        inner.accumulate(op, width, offset, local, localOffset, shape, pe);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        return inner.atomic(op, offset, width, operand, expected, pe);
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        inner.post(op, offset, width, operand, pe);
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        inner.atomicNbi(op, offset, width, operand, expected, fetched, at, pe);
    }

    @Override
    public void signal(long signalOffset, AtomicOp op, long value, int pe) {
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
        inner.putSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe, blocking);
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
        inner.putStridedSignal(offset, local, localOffset, shape, signalOffset, op, value, pe, blocking);
    }

    @Override
    public void fence() {
        inner.fence();
    }

    @Override
    public void quiet() {
        inner.quiet();
    }

    @Override
    public void quiet(int pe) {
        inner.quiet(pe);
    }

    @Override
    public boolean tryQuiet(int pe) {
        return inner.tryQuiet(pe);
    }

    @Override
    public boolean tryQuiet() {
        return inner.tryQuiet();
    }

    @Override
    public void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe) {
        inner.scatter(op, offset, width, indices, values, pe);
    }

    @Override
    public void gather(long offset, int width, long[] indices, Object out, int pe) {
        inner.gather(offset, width, indices, out, pe);
    }

    @Override
    public void batch(boolean on) {
        inner.batch(on);
    }

    @Override
    public void close() {
        inner.close();
    }
}
