package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import io.jshmem.runtime.network.protocol.PendingRequests.Awaited;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Puts one context's messages in their outboxes, under the engine's lock, and waits for room and for answers. */
final class OperationSender {
    /** How a message goes. */
    enum Way {
        /** It may wait for company. */
        GATHERED,
        /** It leaves at once. */
        URGENT,
        /** It leaves at once, and its data is read later. */
        WITH_BODY,
        /** Its caller waits for the answer. */
        AWAITED
    }

    private final ProtocolEngine engine;
    private final Waiter waiter;
    private final CompletionTracker ledger = new CompletionTracker();

    OperationSender(ProtocolEngine engine, Waiter waiter) {
        this.engine = engine;
        this.waiter = waiter;
    }

    /** Sends a message that has no local side, and returns the answer if it is awaited. */
    long send(int pe, Code code, int detail, long a, long b, long c, Way way) {
        return send(pe, code, detail, a, b, c, 0, MemorySegment.NULL, 0, 0, way);
    }

    /**
     * Sends a message with the words {@code a} to {@code d}. Returns the answer if it is awaited, or the ticket of a body.
     *
     * @param local the source of a put, the destination of a get, or the array for an atomic that is not awaited
     * @param at the byte offset in {@code local}, or the index for an atomic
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
            long stride,
            Way way) {
        long blocks = code == Code.PUT_STRIDED ? d : code == Code.PUT || code == Code.PUT_SIGNAL ? 1 : 0;
        int inline = way == Way.WITH_BODY ? 0 : (int) (b * blocks);
        Awaited request = null;
        long ticket = 0;
        int round = 0;
        while (true) {
            engine.lock();
            // The copy throws if the caller's segment is closed or another thread's, which harms nothing here.
            boolean copying = false;
            try {
                PeerLink link = engine.link(pe);
                SendQueue outbox = link.outbox;
                if (link.tryClaim(code.isRequest, inline)) {
                    engine.enlist(link);
                    boolean alone = outbox.gathered() == 0;
                    // A quiet is likely to follow, and its ping would need a packet of its own.
                    boolean ping = way == Way.WITH_BODY && code == Code.PUT && link.requests.isEmpty();
                    int data = outbox.header(ping ? Code.PUT_AND_PING : code, detail, a, b, c, d);
                    if (inline > 0) {
                        copying = true;
                        copy(outbox.memory(), data, local, at, stride, b, blocks);
                        copying = false;
                    }
                    outbox.commit(data + inline);
                    if (way == Way.WITH_BODY) {
                        outbox.addBody(null).start(local, at, b, b, 1);
                        ticket = outbox.bodiesAdded;
                        if (ping) {
                            link.requests.add(engine.stamp + 1);
                        }
                    } else if (code.isRequest) {
                        request = open(link, code, b, d, local, at, stride, way);
                    }
                    engine.onSent(link, way != Way.GATHERED || (!alone && outbox.isBatchFull()));
                    ledger.note(link);
                    break;
                }
            } catch (RuntimeException | Error e) {
                if (!copying) {
                    engine.broken = e;
                }
                throw e;
            } finally {
                engine.locked = false;
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
        return request != null ? await(request) : ticket;
    }

    /**
     * Sends a message for {@code count} elements from {@code from} on, whose indices are {@code base} more than they are on
     * the wire. {@code array} has the values of a scatter, or takes those of a gather, by the next quiet or {@code way}.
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
            Way way) {
        int valueBytes = code == Code.SCATTER ? count * width : 0;
        Awaited request = null;
        int round = 0;
        while (true) {
            engine.lock();
            try {
                PeerLink link = engine.link(pe);
                SendQueue outbox = link.outbox;
                if (link.tryClaim(code.isRequest, valueBytes + count * Integer.BYTES)) {
                    int data = outbox.header(code, MessageHeader.detail(op, width), offset + base * width, count, 0, 0);
                    Memory.write(outbox.memory(), data, array, (long) from * width, valueBytes);
                    outbox.commit(
                            IndexedOperation.writeIndices(outbox.memory(), data + valueBytes, indices, from, count));
                    if (code.isRequest) {
                        long bytes = (long) count * width;
                        request = open(link, Code.GET, bytes, 1, array, (long) from * width, bytes, way);
                    }
                    engine.onSent(link, way != Way.GATHERED || outbox.isBatchFull());
                    ledger.note(link);
                    break;
                }
            } catch (RuntimeException | Error e) {
                engine.broken = e;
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
    void awaitBody(int pe, long ticket) {
        SendQueue outbox = engine.link(pe).outbox;
        int round = 0;
        while (outbox.bodiesRead < ticket) {
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
    }

    /** Waits until a PE, or {@link CompletionTracker#ALL}, has confirmed what this context has sent, but for writes to {@code fenced}. */
    void quiet(int pe, int fenced) {
        long limit = Long.MAX_VALUE;
        int round = 0;
        while (!ledger.isEmpty()) {
            engine.lock();
            try {
                limit = Math.min(limit, engine.stamp);
                if (ledger.settle(pe, fenced, limit, engine)) {
                    break;
                }
            } catch (RuntimeException | Error e) {
                engine.broken = e;
                throw e;
            } finally {
                engine.locked = false;
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
    }

    /** Does one step of a quiet for a PE, and tells whether all that this context has sent there is confirmed. */
    boolean tryQuiet(int pe) {
        engine.lock();
        try {
            return ledger.settle(pe, CompletionTracker.NONE, engine.stamp, engine);
        } catch (RuntimeException | Error e) {
            engine.broken = e;
            throw e;
        } finally {
            engine.locked = false;
        }
    }

    boolean isConfirmed() {
        return ledger.isEmpty();
    }

    private static void copy(
            MemorySegment buffer, int data, Object local, long at, long stride, long block, long blocks) {
        if (blocks == 1) {
            Memory.write(buffer, data, local, at, block);
        } else {
            StridedCopy.write(buffer, data, block, local, at, stride, block, blocks);
        }
    }

    /** Notes where a request's answer goes. Returns the request if it is awaited. */
    private @Nullable Awaited open(
            PeerLink link, Code code, long block, long blocks, Object local, long at, long stride, Way way) {
        Awaited request = link.requests.add(engine.stamp + 1);
        if (code == Code.GET) {
            request.data.start(local, at, stride, block, blocks);
        } else if (way != Way.AWAITED) {
            request.deliverTo(local, (int) at);
        }
        if (way != Way.AWAITED) {
            return null;
        }
        request.expect();
        return request;
    }

    private long await(Awaited request) {
        int round = 0;
        while (!request.isAnswered()) {
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
        }
        waiter.done(round);
        return request.take();
    }
}
