package io.jshmem.runtime.debug;

import io.jshmem.SignalOp;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;

/** Passes every call on, and reports each one that moved data. */
abstract class ForwardingContext implements ContextCore {
    enum Call {
        PUT,
        GET,
        ATOMIC
    }

    final ContextCore inner;

    ForwardingContext(ContextCore inner) {
        this.inner = inner;
    }

    void after(Call call, long bytes, int pe) {}

    @Override
    public long load(long offset, int width, int pe) {
        long result = inner.load(offset, width, pe);
        after(Call.GET, width, pe);
        return result;
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        inner.store(offset, width, bits, pe);
        after(Call.PUT, width, pe);
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe) {
        inner.put(offset, local, localOffset, bytes, pe);
        after(Call.PUT, bytes, pe);
    }

    @Override
    public void putNbi(long offset, Object local, long localOffset, long bytes, int pe) {
        inner.putNbi(offset, local, localOffset, bytes, pe);
        after(Call.PUT, bytes, pe);
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe) {
        inner.get(offset, local, localOffset, bytes, pe);
        after(Call.GET, bytes, pe);
    }

    @Override
    public void getNbi(long offset, Object local, long localOffset, long bytes, int pe) {
        inner.getNbi(offset, local, localOffset, bytes, pe);
        after(Call.GET, bytes, pe);
    }

    @Override
    public void putStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        inner.putStrided(offset, stride, local, localOffset, localStride, block, blocks, pe);
        after(Call.PUT, block * blocks, pe);
    }

    @Override
    public void getStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        inner.getStrided(offset, stride, local, localOffset, localStride, block, blocks, pe);
        after(Call.GET, block * blocks, pe);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        long result = inner.atomic(op, offset, width, operand, expected, pe);
        after(Call.ATOMIC, width, pe);
        return result;
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        inner.post(op, offset, width, operand, pe);
        after(Call.ATOMIC, width, pe);
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        inner.atomicNbi(op, offset, width, operand, expected, fetched, at, pe);
        after(Call.ATOMIC, width, pe);
    }

    @Override
    public void signal(long signalOffset, SignalOp op, long value, int pe) {
        inner.signal(signalOffset, op, value, pe);
        after(Call.ATOMIC, Long.BYTES, pe);
    }

    @Override
    public void putSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            SignalOp op,
            long value,
            int pe) {
        inner.putSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe);
        after(Call.PUT, bytes, pe);
    }

    @Override
    public void putSignalNbi(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            SignalOp op,
            long value,
            int pe) {
        inner.putSignalNbi(offset, local, localOffset, bytes, signalOffset, op, value, pe);
        after(Call.PUT, bytes, pe);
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
    public void batch(boolean on) {
        inner.batch(on);
    }

    @Override
    public void close() {
        inner.close();
    }
}
