package io.jshmem.runtime.message;

import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An exchange with unknown senders (NBX). A PE joins a nonblocking dissemination barrier once its own messages have been
 * taken in, so when the barrier ends, every message has arrived. It is not a team's barrier: PEs join those of several
 * exchanges in different orders.
 */
final class NbxExchange extends SparseExchange implements ChannelConsumer {
    private final TeamMessenger view;
    private MemorySegment room;
    private int distance = 1;
    private @Nullable SendOperation tokenOut;
    private @Nullable ReceiveOperation tokenIn;

    NbxExchange(MessageEngine post, TeamMessenger view, long channels, MemorySegment room) {
        super(post, channels);
        this.view = view;
        this.room = room;
        post.collect(channels + UNANNOUNCED, this);
    }

    /** Takes the start of the room if the message fits, and leaves the rest, from a multiple of 8 bytes. */
    @Override
    public @Nullable MemorySegment place(int pe, long bytes) {
        if (bytes == 0 || bytes > room.byteSize()) {
            return null;
        }
        MemorySegment place = room.asSlice(0, bytes);
        room = room.asSlice(Math.min(room.byteSize(), Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES));
        return place;
    }

    @Override
    public void take(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
        letters.add(new MessageDescriptor(view.viewPe(pe), tag, content, data, bytes));
    }

    @Override
    boolean step() {
        if (!mixedWith(ANNOUNCED) && !(sendsAreOver() && barrierIsOver())) {
            return false;
        }
        post.collect(channels + UNANNOUNCED, null);
        letters.sort(Comparator.comparingInt(MessageDescriptor::pe));
        complete();
        return true;
    }

    private boolean barrierIsOver() {
        int pes = view.team.nPes();
        for (; distance < pes; distance *= 2) {
            if (tokenOut == null || tokenIn == null) {
                int to = view.team.worldPe((view.team.myPe() + distance) % pes);
                int from = view.team.worldPe((view.team.myPe() - distance + pes) % pes);
                tokenOut = new SendOperation(post)
                        .of(channels + BARRIER, to, distance, MessageType.RAW, MessageEngine.NOTHING, 0);
                tokenIn = new ReceiveOperation(post)
                        .wish(from, distance, MessageType.RAW, MessageEngine.NOTHING, 0, IntUnaryOperator.identity());
                post.start(tokenOut);
                post.mailboxes.post(channels + BARRIER, tokenIn);
            }
            if (!tokenOut.isOver() || !tokenIn.isOver()) {
                return false;
            }
            tokenOut = null;
        }
        return true;
    }

    @Override
    public String toString() {
        return "an exchange, which every PE of the team must start";
    }
}
