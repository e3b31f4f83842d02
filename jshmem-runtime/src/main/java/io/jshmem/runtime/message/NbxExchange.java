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

    NbxExchange(MessageEngine engine, TeamMessenger view, long channels, MemorySegment room) {
        super(engine, channels);
        this.view = view;
        this.room = room;
        engine.collect(channels + UNANNOUNCED, this);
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
        messages.add(new MessageDescriptor(view.viewPe(pe), tag, content, data, bytes));
    }

    @Override
    boolean step() {
        if (!mixedWith(ANNOUNCED) && !(sendsAreComplete() && barrierIsComplete())) {
            return false;
        }
        engine.collect(channels + UNANNOUNCED, null);
        messages.sort(Comparator.comparingInt(MessageDescriptor::pe));
        complete();
        return true;
    }

    private boolean barrierIsComplete() {
        int pes = view.team.nPes();
        for (; distance < pes; distance *= 2) {
            if (tokenOut == null || tokenIn == null) {
                int to = view.team.worldPe((view.team.myPe() + distance) % pes);
                int from = view.team.worldPe((view.team.myPe() - distance + pes) % pes);
                tokenOut = new SendOperation(engine)
                        .of(channels + BARRIER, to, distance, MessageType.RAW, MessageEngine.EMPTY, 0);
                tokenIn = new ReceiveOperation(engine)
                        .wanted(from, distance, MessageType.RAW, MessageEngine.EMPTY, 0, IntUnaryOperator.identity());
                engine.start(tokenOut);
                engine.matching.post(channels + BARRIER, tokenIn);
            }
            if (!tokenOut.isComplete() || !tokenIn.isComplete()) {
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
