package io.jshmem.runtime.message;

import io.jshmem.spi.Memory;
import io.jshmem.spi.MessageDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages from a PE to itself. The message engine's lock guards it. */
final class SelfMessages {
    /** A message for a buffer that only another thread may touch, and its send if that is complete only on delivery. */
    private record DeferredCopy(
            IncomingMessage arrival,
            MemorySegment data,
            @Nullable SendOperation send) {
        boolean tryFinish() {
            boolean filled = fill(arrival, data);
            if (filled && send != null) {
                send.sent();
            }
            return filled;
        }
    }

    private final MatchQueues matching;
    private final ArrayDeque<SendOperation> waiting = new ArrayDeque<>();
    private final List<DeferredCopy> deferred = new ArrayList<>();

    SelfMessages(MatchQueues matching) {
        this.matching = matching;
    }

    void add(SendOperation send) {
        waiting.add(send);
        advance();
    }

    /** Delivers what has room, and tells whether that was anything. */
    boolean advance() {
        boolean worked = !deferred.isEmpty() && deferred.removeIf(DeferredCopy::tryFinish);
        for (SendOperation send;
                (send = waiting.peekFirst()) != null && (send.isComplete() || deliver(send));
                worked = true) {
            matching.onResumed(send.pe);
            waiting.removeFirst();
        }
        return worked;
    }

    boolean isIdle() {
        return waiting.isEmpty() && deferred.isEmpty();
    }

    boolean hasSends() {
        return !waiting.isEmpty();
    }

    /** Describes the message that is being held back, if it matches. */
    @Nullable
    MessageDescriptor probe(long channel, int pe, int tag) {
        SendOperation send = waiting.peekFirst();
        return send != null
                        && send.channel == channel
                        && (pe == MessageDescriptor.ANY || pe == send.pe)
                        && (tag == MessageDescriptor.ANY || tag == send.tag)
                ? new MessageDescriptor(send.pe, send.tag, send.content, MessageEngine.EMPTY, send.bytes)
                : null;
    }

    boolean readsFrom(MemorySegment block) {
        return waiting.stream().anyMatch(send -> MessageEngine.overlap(send.data, block));
    }

    private boolean deliver(SendOperation send) {
        if (!send.data.isAccessibleBy(Thread.currentThread())
                || !matching.hasRoom(send.channel, send.pe, send.tag, send.bytes)) {
            return false;
        }
        IncomingMessage arrival = matching.newArrival().start(send.pe, send.tag, send.content, send.bytes);
        matching.arrive(send.channel, arrival);
        if (!fill(arrival, send.data)) {
            MemorySegment copy = send.content.allocate(send.bytes).copyFrom(send.data.asSlice(0, send.bytes));
            deferred.add(new DeferredCopy(arrival, copy, send.synchronous ? send : null));
            if (send.synchronous) {
                return true;
            }
        }
        send.sent();
        return true;
    }

    private static boolean fill(IncomingMessage arrival, MemorySegment data) {
        if (!arrival.isAccessible()) {
            return false;
        }
        if (!arrival.isDropped()) {
            Memory.copy(data, 0, arrival.memory(), 0, arrival.bytes);
        }
        arrival.advance(arrival.bytes);
        return true;
    }
}
