package io.jshmem.exchange;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message on its way in: in the buffer of the receive that matched it, or else in an array of its own. */
final class Arrival {
    final int pe;
    final int tag;
    private final int code;
    private final long bytes;
    private @Nullable Payload payload;
    private @Nullable Receive receive;
    private @Nullable String misfit;
    private long filled;
    private boolean whole;

    Arrival(int pe, int tag, int code, long bytes) {
        this.pe = pe;
        this.tag = tag;
        this.code = code;
        this.bytes = bytes;
    }

    /** Hands the message, or the part of it that has come, to a receive. */
    void match(Receive taker) {
        receive = taker;
        Payload into = taker.into;
        if (into != null && (bytes > into.byteSize() || !into.accepts(code, bytes))) {
            misfit = this + " does not fit the buffer of " + into + " that was given for it";
        } else if (into != null) {
            if (payload != null) {
                MemorySegment.copy(payload.segment(), 0, into.segment(), 0, filled);
            }
            payload = bytes == into.byteSize() ? into : into.slice(0, bytes / into.content.width);
        }
        deliver();
    }

    /** Takes the start of {@code room} if the message fits, and returns the rest, from a multiple of 8 bytes. */
    MemorySegment placeIn(MemorySegment room) {
        if (bytes == 0 || bytes > room.byteSize()) {
            return room;
        }
        payload = new Payload(code, room.asSlice(0, bytes));
        return room.asSlice(Math.min(room.byteSize(), Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES));
    }

    /** Returns the place of the next fragment. */
    MemorySegment next(long length) {
        return payload().segment().asSlice(filled, length);
    }

    /** Counts a fragment, and tells whether it was the last. */
    boolean advance(long length) {
        filled += length;
        whole = filled == bytes;
        deliver();
        return whole;
    }

    Payload payload() {
        if (payload == null) {
            payload = bytes == 0 && code == Payload.EMPTY.code
                    ? Payload.EMPTY
                    : new Payload(code, Content.of(code).allocate(bytes));
        }
        return payload;
    }

    private void deliver() {
        if (whole && receive != null) {
            if (misfit != null) {
                receive.fail(misfit);
            } else {
                receive.complete(new Message(receive.teamPe.applyAsInt(pe), tag, payload()));
            }
        }
    }

    @Override
    public String toString() {
        Content content = Content.of(code);
        return "the message of " + bytes / content.width + (content == Content.RECORDS ? " bytes of " : " ") + content
                + " with tag " + tag + " from world PE " + pe;
    }
}
