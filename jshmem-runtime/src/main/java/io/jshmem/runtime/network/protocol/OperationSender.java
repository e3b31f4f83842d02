package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import io.jshmem.runtime.network.protocol.PendingRequests.PendingRequest;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedShape;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Writes one context's messages to the send queues, under the engine's lock, and waits for space and for answers. */
final class OperationSender {
    /** When a message is sent. */
    enum SendMode {
        /** It may be delayed and coalesced with later messages. */
        COALESCED,
        /** It is sent at once. */
        IMMEDIATE,
        /** It is sent at once, and its data is read from the source later. */
        WITH_BODY,
        /** Its caller waits for the answer. */
        AWAITED
    }

    private final ProtocolEngine engine;
    private final Waiter waiter;
    private final CompletionTracker completions = new CompletionTracker();

    /** Used only under the engine's lock. */
    private final StridedCursor packer = new StridedCursor();

    OperationSender(ProtocolEngine engine, Waiter waiter) {
        this.engine = engine;
        this.waiter = waiter;
    }

    /** Sends a message that has no local side, and returns the answer if it is awaited. */
    long send(int pe, Code code, int detail, long a, long b, long c, SendMode mode) {
        return send(pe, code, detail, a, b, c, 0, MemorySegment.NULL, 0, null, mode);
    }

    /**
     * Sends a message with the words {@code a} to {@code d}. Returns the answer if it is awaited, or the number of its body.
     *
     * @param local the source of a put, the destination of a get, or the array for an atomic that is not awaited
     * @param at the byte offset in {@code local}, or the index for an atomic
     * @param shape how a put or a get repeats its block of {@code b} bytes, if it does
     */
    long send(
            int pe,
            Code code,
            int detail,
            long a,
            long b,
            long c,
            long d,
            Object local,
            long at,
            @Nullable StridedShape shape,
            SendMode mode) {
        boolean copied = (code == Code.PUT || code == Code.PUT_SIGNAL) && mode != SendMode.WITH_BODY;
        int inline = copied ? (int) (shape == null ? b : shape.bytes()) : 0;
        int dimensions = shape == null ? 0 : shape.rank() - 1;
        PendingRequest request = null;
        long bodyNumber = 0;
        int round = 0;
        while (true) {
            engine.lock();
            // The copy throws for a closed segment or another thread's, which leaves the engine intact.
            boolean copying = false;
            try {
                PeerLink link = engine.link(pe);
                SendQueue sendQueue = link.sendQueue;
                if (link.tryClaim(code.isRequest, dimensions * MessageHeader.DIMENSION_BYTES + inline)) {
                    engine.scheduleFlush(link);
                    boolean alone = sendQueue.bufferedBytes() == 0;
                    // A quiet is likely to follow, and its ping would need a packet of its own.
                    boolean ping = mode == SendMode.WITH_BODY && code == Code.PUT && link.requests.isEmpty();
                    int data = sendQueue.header(
                            ping ? Code.PUT_AND_PING : code,
                            MessageHeader.withDimensions(detail, dimensions),
                            a,
                            b,
                            c,
                            d);
                    if (shape != null) {
                        data = MessageHeader.writeDimensions(sendQueue.memory(), data, shape);
                    }
                    if (inline > 0) {
                        copying = true;
                        copy(sendQueue.memory(), data, local, at, inline, shape);
                        copying = false;
                    }
                    sendQueue.commit(data + inline);
                    if (mode == SendMode.WITH_BODY) {
                        sendQueue.addBody(null).start(local, at, b, shape);
                        bodyNumber = sendQueue.bodiesAdded;
                        if (ping) {
                            link.requests.add(engine.sequence + 1);
                        }
                    } else if (code.isRequest) {
                        request = open(link, code, local, at, b, shape, mode);
                    }
                    engine.onSent(link, mode != SendMode.COALESCED || (!alone && sendQueue.isBatchFull()));
                    completions.note(link);
                    break;
                }
            } catch (RuntimeException | Error e) {
                if (!copying) {
                    engine.failure = e;
                }
                throw e;
            } finally {
                engine.locked = false;
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
        return request != null ? await(request) : bodyNumber;
    }

    /**
     * Sends a message for {@code count} elements from {@code from} on, whose indices are {@code base} more than they are on
     * the wire. {@code array} has the values of a scatter, or takes those of a gather, by the next quiet or {@code mode}.
     */
    void sendIndexed(
            int pe,
            Code code,
            int op,
            long offset,
            int width,
            long[] indices,
            long base,
            Object array,
            int from,
            int count,
            SendMode mode) {
        int valueBytes = code == Code.SCATTER ? count * width : 0;
        PendingRequest request = null;
        int round = 0;
        while (true) {
            engine.lock();
            try {
                PeerLink link = engine.link(pe);
                SendQueue sendQueue = link.sendQueue;
                if (link.tryClaim(code.isRequest, valueBytes + count * Integer.BYTES)) {
                    int data =
                            sendQueue.header(code, MessageHeader.detail(op, width), offset + base * width, count, 0, 0);
                    Memory.write(sendQueue.memory(), data, array, (long) from * width, valueBytes);
                    sendQueue.commit(
                            IndexedOperation.writeIndices(sendQueue.memory(), data + valueBytes, indices, from, count));
                    if (code.isRequest) {
                        request = open(link, Code.GET, array, (long) from * width, (long) count * width, null, mode);
                    }
                    engine.onSent(link, mode != SendMode.COALESCED || sendQueue.isBatchFull());
                    completions.note(link);
                    break;
                }
            } catch (RuntimeException | Error e) {
                engine.failure = e;
                throw e;
            } finally {
                engine.locked = false;
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
        if (request != null) {
            await(request);
        }
    }

    /** Waits until the source of a body may be reused. */
    void awaitBody(int pe, long bodyNumber) {
        SendQueue sendQueue = engine.link(pe).sendQueue;
        int round = 0;
        while (sendQueue.bodiesRead < bodyNumber) {
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
    }

    /** Waits until a PE, or {@link CompletionTracker#ALL}, has confirmed all operations except writes to {@code fenced}. */
    void quiet(int pe, int fenced) {
        long limit = Long.MAX_VALUE;
        int round = 0;
        while (!completions.isEmpty()) {
            engine.lock();
            try {
                limit = Math.min(limit, engine.sequence);
                if (completions.settle(pe, fenced, limit, engine)) {
                    break;
                }
            } catch (RuntimeException | Error e) {
                engine.failure = e;
                throw e;
            } finally {
                engine.locked = false;
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
    }

    /** Does one step of a quiet for a PE or {@link CompletionTracker#ALL}, and tells whether all that this context has sent there is confirmed. */
    boolean tryQuiet(int pe) {
        engine.lock();
        try {
            return completions.settle(pe, CompletionTracker.NONE, engine.sequence, engine);
        } catch (RuntimeException | Error e) {
            engine.failure = e;
            throw e;
        } finally {
            engine.locked = false;
        }
    }

    boolean isConfirmed() {
        return completions.isEmpty();
    }

    private void copy(MemorySegment buffer, int data, Object local, long at, int bytes, @Nullable StridedShape shape) {
        if (shape == null) {
            Memory.write(buffer, data, local, at, bytes);
        } else {
            packer.start(local, at, shape.blockBytes(), shape);
            packer.pack(buffer, data, bytes);
        }
    }

    /** Records where a request's answer goes. Returns the request if the caller waits for it. */
    private @Nullable PendingRequest open(
            PeerLink link, Code code, Object local, long at, long block, @Nullable StridedShape shape, SendMode mode) {
        PendingRequest request = link.requests.add(engine.sequence + 1);
        if (code == Code.GET) {
            request.data.start(local, at, block, shape);
        } else if (mode != SendMode.AWAITED) {
            request.deliverTo(local, (int) at);
        }
        if (mode != SendMode.AWAITED) {
            return null;
        }
        request.expect();
        return request;
    }

    private long await(PendingRequest request) {
        int round = 0;
        while (!request.isAnswered()) {
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
        return request.take();
    }
}
