package io.jshmem.runtime.udp;

import io.jshmem.SignalOp;
import io.jshmem.runtime.udp.Message.Code;
import io.jshmem.runtime.udp.Requests.Request;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;

/**
 * Turns one context's operations into messages. Puts copy straight into Aeron's buffer before they return, so the
 * nonblocking forms are the blocking ones, and since a peer applies its stream in order, a fence is nothing.
 */
final class UdpContext implements ContextCore {
    private final UdpTransport transport;
    private final Engine engine;
    private final Waiter waiter;
    private final Ledger ledger = new Ledger();
    private boolean batching;

    UdpContext(UdpTransport transport, Engine engine, Waiter waiter) {
        this.transport = transport;
        this.engine = engine;
        this.waiter = waiter;
    }

    @Override
    public long load(long offset, int width, int pe) {
        Link link = begin(Code.LOAD, 0, pe);
        link.message.operation(0, width).word(0, offset);
        return await(request(link, true));
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        Link link = begin(Code.STORE, 0, pe);
        link.message.operation(0, width).word(0, offset).word(1, bits);
        end(link, false);
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe) {
        int most = engine.maxData(pe);
        for (long done = 0; done < bytes; done += most) {
            int chunk = (int) Math.min(most, bytes - done);
            Link link = begin(Code.PUT, chunk, pe);
            link.message.word(0, offset + done);
            fill(link, local, localOffset + done, chunk, chunk, 1);
            end(link, false);
        }
    }

    @Override
    public void putNbi(long offset, Object local, long localOffset, long bytes, int pe) {
        put(offset, local, localOffset, bytes, pe);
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
        long most = block == 0 ? 0 : engine.maxData(pe) / block;
        if (most <= 1) {
            for (long i = 0; i < blocks && block > 0; i++) {
                put(offset + i * stride, local, localOffset + i * localStride, block, pe);
            }
            return;
        }
        for (long done = 0; done < blocks; done += most) {
            long count = Math.min(most, blocks - done);
            Link link = begin(Code.PUT_STRIDED, (int) (count * block), pe);
            link.message.word(0, offset + done * stride).word(1, stride).word(2, block);
            fill(link, local, localOffset + done * localStride, localStride, block, count);
            end(link, false);
        }
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe) {
        get(offset, bytes, local, localOffset, bytes, bytes, 1, pe, true);
    }

    @Override
    public void getNbi(long offset, Object local, long localOffset, long bytes, int pe) {
        get(offset, bytes, local, localOffset, bytes, bytes, 1, pe, false);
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
        get(offset, stride, local, localOffset, localStride, block, blocks, pe, true);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        return await(request(beginAtomic(op, offset, width, operand, expected, pe), true));
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        Link link = begin(Code.POST, 0, pe);
        link.message.operation(op.ordinal(), width).word(0, offset).word(1, operand);
        end(link, false);
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        Link link = beginAtomic(op, offset, width, operand, expected, pe);
        link.requests.next().deliverTo(fetched, at);
        request(link, false);
    }

    @Override
    public void signal(long signalOffset, SignalOp op, long value, int pe) {
        putSignal(0, MemorySegment.NULL, 0, 0, signalOffset, op, value, pe);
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
        // Somebody is waiting for a signal, so it does not wait for company.
        end(beginSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe), !batching);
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
        end(beginSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe), false);
    }

    @Override
    public void fence() {}

    @Override
    public void quiet() {
        quiet(Ledger.ALL);
    }

    @Override
    public void quiet(int pe) {
        long limit = Long.MAX_VALUE;
        int round = 0;
        while (!ledger.isEmpty()) {
            engine.lock();
            try {
                limit = Math.min(limit, engine.stamp);
                if (ledger.settle(pe, limit, engine)) {
                    break;
                }
            } finally {
                engine.unlock();
            }
            round = waiter.idle(round, Waiter.Wait.BOUNDED);
        }
        waiter.done(round);
    }

    @Override
    public void batch(boolean on) {
        batching = on;
    }

    @Override
    public void close() {
        quiet();
    }

    private void get(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe,
            boolean wait) {
        if (block == 0 || blocks == 0) {
            return;
        }
        if (local instanceof MemorySegment segment && !transport.anyThreadMayFill(segment)) {
            getStaged(offset, stride, segment, localOffset, localStride, block, blocks, pe);
            return;
        }
        Link link = begin(Code.GET, 0, pe);
        link.message.word(0, offset).word(1, stride).word(2, block).word(3, blocks);
        link.requests.next().data.start(local, localOffset, localStride, block, blocks);
        Request request = request(link, wait);
        if (wait) {
            await(request);
        }
    }

    /** Any thread may handle an answer, but only this one may touch the segment, so the data passes through another. */
    private void getStaged(
            long offset,
            long stride,
            MemorySegment local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        MemorySegment stage = transport.borrowStage();
        long piece = Math.min(block, stage.byteSize());
        long most = stage.byteSize() / piece;
        for (long done = 0; done < blocks; done += most) {
            long count = Math.min(most, blocks - done);
            for (long within = 0; within < block; within += piece) {
                long bytes = Math.min(piece, block - within);
                get(offset + done * stride + within, stride, stage, 0, bytes, bytes, count, pe, true);
                StridedCopy.read(
                        stage, 0, bytes, local, localOffset + done * localStride + within, localStride, bytes, count);
            }
        }
        transport.returnStage(stage);
    }

    private Link beginAtomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        Link link = begin(Code.ATOMIC, 0, pe);
        link.message
                .operation(op.ordinal(), width)
                .word(0, offset)
                .word(1, operand)
                .word(2, expected);
        return link;
    }

    /** Puts all but the last chunk, which travels with the signal. */
    private Link beginSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            SignalOp op,
            long value,
            int pe) {
        int most = engine.maxData(pe);
        long ahead = bytes <= most ? 0 : (bytes - 1) / most * most;
        put(offset, local, localOffset, ahead, pe);
        int last = (int) (bytes - ahead);
        Link link = begin(Code.PUT_SIGNAL, last, pe);
        link.message
                .operation(op.ordinal(), 0)
                .word(0, offset + ahead)
                .word(1, signalOffset)
                .word(2, value);
        if (last > 0) {
            fill(link, local, localOffset + ahead, last, last, 1);
        }
        return link;
    }

    /** Waits for room in the stream, and returns with the lock held and the link's message started. */
    private Link begin(Code code, int dataBytes, int pe) {
        int round = 0;
        while (true) {
            engine.lock();
            try {
                Link link = engine.link(pe);
                if ((!code.isRequest() || link.requests.hasRoom(false)) && link.tryClaim(code, dataBytes)) {
                    waiter.done(round);
                    return link;
                }
            } catch (RuntimeException | Error e) {
                engine.unlock();
                throw e;
            }
            engine.unlock();
            round = waiter.idle(round, Waiter.Wait.BOUNDED);
        }
    }

    /** Copies the caller's data into the message. That throws if it is in a closed segment or another thread's. */
    private void fill(Link link, Object local, long localOffset, long localStride, long block, long blocks) {
        Message message = link.message;
        try {
            if (blocks == 1) {
                Memory.write(message.data(), message.dataOffset(), local, localOffset, block);
            } else {
                StridedCopy.write(
                        message.data(), message.dataOffset(), block, local, localOffset, localStride, block, blocks);
            }
        } catch (RuntimeException | Error e) {
            link.abort();
            engine.unlock();
            throw e;
        }
    }

    /** Ends a message that asks for an answer. */
    private Request request(Link link, boolean awaited) {
        Request request = link.requests.add(engine.stamp + 1);
        if (awaited) {
            request.expect();
        }
        end(link, false);
        return request;
    }

    /** Commits the message and releases the lock. */
    private void end(Link link, boolean urgent) {
        try {
            link.commit();
            link.sentStamp = ++engine.stamp;
            ledger.note(link);
            engine.onSent(link, urgent);
        } finally {
            engine.unlock();
        }
    }

    private long await(Request request) {
        int round = 0;
        while (!request.isAnswered()) {
            round = waiter.idle(round, Waiter.Wait.BOUNDED);
        }
        waiter.done(round);
        return request.take();
    }
}
