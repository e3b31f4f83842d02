package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.detail;

import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import io.jshmem.runtime.network.protocol.OperationSender.SendMode;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Turns one context's operations into messages. Since a peer applies its stream in order, a fence is nothing. */
final class NetworkContext implements ContextCore {
    private static final int INLINE = SendQueue.INLINE_BYTES;
    private static final long NO_BODY = 0;
    private static final int NO_OPERATION = 0;
    private static final int OPEN_GATHERS = 16;

    private final OperationSender sender;
    private final BounceBuffers bounceBuffers;
    private final StridedShape.Spare shapes = new StridedShape.Spare();
    private boolean batching;

    NetworkContext(ProtocolEngine engine, Waiter waiter, BounceBuffers bounceBuffers) {
        this.sender = new OperationSender(engine, waiter);
        this.bounceBuffers = bounceBuffers;
    }

    @Override
    public long load(long offset, int width, int pe) {
        return sender.send(pe, Code.LOAD, detail(0, width), offset, 0, 0, SendMode.AWAITED);
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        sender.send(pe, Code.STORE, detail(0, width), offset, bits, 0, SendMode.COALESCED);
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        finish(pe, startPut(offset, local, localOffset, bytes, pe), blocking);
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
        StridedShape shape = shapes.take().reset(block).repeat(blocks, stride, localStride);
        putStrided(offset, local, localOffset, shape, pe, true);
        shapes.giveBack(shape);
    }

    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        write(NO_OPERATION, offset, local, localOffset, shape, pe, blocking);
    }

    @Override
    public void accumulate(
            AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        write(detail(op.ordinal(), width), offset, local, localOffset, shape, pe, true);
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        if (bytes > 0 && bounceBuffers.anyThreadMayUse(local)) {
            sender.send(pe, Code.GET, 0, offset, bytes, 0, 0, local, localOffset, null, modeOfGet(bytes, blocking));
        } else {
            getStrided(offset, bytes, local, localOffset, bytes, bytes, 1, pe);
        }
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
        StridedShape shape = shapes.take().reset(block).repeat(blocks, stride, localStride);
        getStrided(offset, local, localOffset, shape, pe, true);
        shapes.giveBack(shape);
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        if (shape.bytes() == 0) {
            return;
        }
        if (bounceBuffers.anyThreadMayUse(local)) {
            sender.send(
                    pe,
                    Code.GET,
                    0,
                    offset,
                    shape.blockBytes(),
                    0,
                    0,
                    local,
                    localOffset,
                    shape,
                    modeOfGet(shape.bytes(), blocking));
        } else {
            bounce(Code.GET, NO_OPERATION, offset, local, localOffset, shape, pe);
        }
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        return sender.send(pe, Code.ATOMIC, detail(op.ordinal(), width), offset, operand, expected, SendMode.AWAITED);
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        sender.send(pe, Code.POST, detail(op.ordinal(), width), offset, operand, 0, SendMode.COALESCED);
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        int detail = detail(op.ordinal(), width);
        sender.send(pe, Code.ATOMIC, detail, offset, operand, expected, 0, fetched, at, null, SendMode.COALESCED);
    }

    @Override
    public void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe) {
        int code = op == null ? IndexedOperation.STORE : op.ordinal();
        for (int from = 0, count; from < indices.length; from += count) {
            count = IndexedOperation.run(indices, from);
            long base = IndexedOperation.base(indices[from]);
            // The peer applies one full message while the next is written.
            SendMode mode = count == IndexedOperation.MAX_ELEMENTS ? SendMode.IMMEDIATE : SendMode.COALESCED;
            sender.sendIndexed(pe, Code.SCATTER, code, offset, width, indices, base, values, from, count, mode);
        }
    }

    /** Answers come in order, so waiting for one waits for those before. That also bounds what the peer holds. */
    @Override
    public void gather(long offset, int width, long[] indices, Object out, int pe) {
        int sent = 0;
        for (int from = 0, count; from < indices.length; from += count) {
            count = IndexedOperation.run(indices, from);
            SendMode mode = from + count == indices.length || ++sent % OPEN_GATHERS == 0
                    ? SendMode.AWAITED
                    : SendMode.COALESCED;
            sender.sendIndexed(
                    pe,
                    Code.GATHER,
                    0,
                    offset,
                    width,
                    indices,
                    IndexedOperation.base(indices[from]),
                    out,
                    from,
                    count,
                    mode);
        }
    }

    @Override
    public void signal(long signalOffset, AtomicOp op, long value, int pe) {
        putSignal(0, MemorySegment.NULL, 0, 0, signalOffset, op, value, pe, true);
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
        finish(
                pe,
                startSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe, modeOfSignal(blocking)),
                blocking);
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
        boolean body = shape.bytes() > INLINE;
        if (body && !bounceBuffers.anyThreadMayUse(local)) {
            putStrided(offset, local, localOffset, shape, pe, true);
            signal(signalOffset, op, value, pe);
        } else {
            SendMode mode = body ? SendMode.WITH_BODY : modeOfSignal(blocking);
            long bodyNumber = sender.send(
                    pe,
                    Code.PUT_SIGNAL,
                    op.ordinal(),
                    offset,
                    shape.blockBytes(),
                    signalOffset,
                    value,
                    local,
                    localOffset,
                    shape,
                    mode);
            finish(pe, bodyNumber, blocking);
        }
    }

    @Override
    public void fence() {}

    @Override
    public void quiet() {
        sender.quiet(CompletionTracker.ALL, CompletionTracker.NONE);
    }

    @Override
    public void quiet(int pe) {
        sender.quiet(pe, CompletionTracker.NONE);
    }

    @Override
    public boolean tryQuiet(int pe) {
        return sender.tryQuiet(pe);
    }

    @Override
    public boolean tryQuiet() {
        return sender.isConfirmed() || sender.tryQuiet(CompletionTracker.ALL);
    }

    @Override
    public boolean quietBefore(int pe) {
        sender.quiet(CompletionTracker.ALL, pe);
        return sender.isConfirmed();
    }

    @Override
    public void batch(boolean on) {
        batching = on;
    }

    @Override
    public void close() {
        quiet();
    }

    private void finish(int pe, long bodyNumber, boolean blocking) {
        if (blocking && bodyNumber != NO_BODY) {
            sender.awaitBody(pe, bodyNumber);
        }
    }

    private boolean goesAsBody(Object local, long bytes) {
        return bytes > INLINE && bounceBuffers.anyThreadMayUse(local);
    }

    /** Returns the ticket of the put's body, if it has one. Without one the source has been read. */
    private long startPut(long offset, Object local, long localOffset, long bytes, int pe) {
        if (goesAsBody(local, bytes)) {
            return sender.send(pe, Code.PUT, 0, offset, bytes, 0, 0, local, localOffset, null, SendMode.WITH_BODY);
        }
        for (long done = 0; done < bytes; done += INLINE) {
            long chunk = Math.min(INLINE, bytes - done);
            sender.send(
                    pe, Code.PUT, 0, offset + done, chunk, 0, 0, local, localOffset + done, null, SendMode.COALESCED);
        }
        return NO_BODY;
    }

    private long startSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            SendMode mode) {
        boolean body = goesAsBody(local, bytes);
        long ahead = body || bytes <= INLINE ? 0 : bytes;
        startPut(offset, local, localOffset, ahead, pe);
        return sender.send(
                pe,
                Code.PUT_SIGNAL,
                op.ordinal(),
                offset,
                bytes - ahead,
                signalOffset,
                value,
                local,
                localOffset,
                null,
                body ? SendMode.WITH_BODY : mode);
    }

    /** The target is waiting for the signal, so it is not held back for coalescing. */
    private SendMode modeOfSignal(boolean blocking) {
        return batching || !blocking ? SendMode.COALESCED : SendMode.IMMEDIATE;
    }

    private static SendMode modeOfGet(long bytes, boolean blocking) {
        return blocking ? SendMode.AWAITED : bytes > INLINE ? SendMode.IMMEDIATE : SendMode.COALESCED;
    }

    /** Puts a shape, or accumulates it if {@code detail} has an operation. */
    private void write(
            int detail, long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        boolean body = shape.bytes() > INLINE;
        if (body && !bounceBuffers.anyThreadMayUse(local)) {
            bounce(Code.PUT, detail, offset, local, localOffset, shape, pe);
        } else if (shape.bytes() > 0) {
            SendMode mode = body ? SendMode.WITH_BODY : SendMode.COALESCED;
            finish(
                    pe,
                    sender.send(
                            pe, Code.PUT, detail, offset, shape.blockBytes(), 0, 0, local, localOffset, shape, mode),
                    blocking);
        }
    }

    /** Transfers through a bounce buffer and blocks. A piece has the inner dimensions that fit, and a part of the next one. */
    private void bounce(
            Code code, int detail, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        int cut = 0;
        long innerBytes = 1;
        while (cut < shape.rank() - 1 && innerBytes * shape.count(cut) <= BounceBuffers.BYTES) {
            innerBytes *= shape.count(cut++);
        }
        long perPiece = BounceBuffers.BYTES / innerBytes;
        BounceBuffers.Bounce bounce = bounceBuffers.borrow();
        bounce.local().start(local, localOffset, shape.blockBytes(), shape);
        for (long outer = 0; outer < shape.repetitions(cut + 1); outer++) {
            for (long done = 0; done < shape.count(cut); done += perPiece) {
                StridedShape piece = bounce.piece().reset(1);
                for (int dimension = 0; dimension <= cut; dimension++) {
                    long count = dimension < cut ? shape.count(dimension) : Math.min(perPiece, shape.count(cut) - done);
                    piece.repeat(count, shape.stride(dimension), piece.bytes());
                }
                long at = offset + shape.offsetOf(cut + 1, outer) + done * shape.stride(cut);
                if (code == Code.GET) {
                    getStrided(at, bounce.buffer(), 0, piece, pe, true);
                    bounce.local().unpack(bounce.buffer(), 0, (int) piece.bytes());
                } else {
                    bounce.local().pack(bounce.buffer(), 0, (int) piece.bytes());
                    write(detail, at, bounce.buffer(), 0, piece, pe, true);
                }
            }
        }
        bounceBuffers.giveBack(bounce);
    }
}
