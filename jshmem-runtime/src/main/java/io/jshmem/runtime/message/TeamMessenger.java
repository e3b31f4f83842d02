package io.jshmem.runtime.message;

import static io.jshmem.spi.MessageDescriptor.ANY;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import io.jshmem.spi.MessengerCore;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A messenger as one team sees it: that team's PE numbers and channels, on a message engine of all PEs in the world's order. */
public final class TeamMessenger implements MessengerCore {
    /** A view's channels share their upper bits. The first carries tagged messages; exchanges take the rest in turn. */
    private static final int CHANNEL_BITS = 24;

    final TeamCore team;
    private final MessageEngine engine;
    private final long firstChannel;
    private final IntUnaryOperator viewPes = this::viewPe;
    private int nextChannels;

    private TeamMessenger(MessageEngine engine, TeamCore team, long id) {
        this.engine = engine;
        this.team = team;
        this.firstChannel = id << CHANNEL_BITS;
    }

    /** Returns the messenger of a team that exists for it alone, and that owns the message engine. */
    public static MessengerCore of(MessageEngine engine, TeamCore team) {
        engine.openAccount();
        return new TeamMessenger(engine, team, 0);
    }

    @Override
    public MessengerCore on(TeamCore members) {
        return new TeamMessenger(
                engine, members, members.symmetric().reduce(ReduceOp.MAX, ElementType.LONG, engine.newViewId()));
    }

    @Override
    public void expose(long offset, long bytes, BooleanSupplier live, Runnable meeting) {
        engine.expose(offset, bytes, live, meeting);
    }

    @Override
    public void send(MessageType content, MemorySegment data, int tag, int pe) {
        count(pe, data.byteSize());
        engine.send(firstChannel, team.worldPe(pe), tag, content, data);
    }

    @Override
    public Request<?> startSend(MessageDescriptor message) {
        count(message.pe(), message.bytes());
        return engine.startSend(firstChannel, team.worldPe(message.pe()), message);
    }

    @Override
    public MessageDescriptor receive(
            MessageType content,
            MemorySegment buffer,
            long capacity,
            int tag,
            int pe,
            @Nullable MessageDescriptor last) {
        return engine.receive(firstChannel, worldPe(pe), tag, content, buffer, capacity, viewPes, last);
    }

    @Override
    public Request<MessageDescriptor> startReceive(MessageDescriptor wanted) {
        ReceiveOperation receive = receiveOf(wanted);
        engine.lockLive();
        try {
            engine.matching.post(firstChannel, receive);
        } finally {
            engine.unlock();
        }
        return receive;
    }

    @Override
    public @Nullable MessageDescriptor probe(int tag, int pe) {
        progress();
        engine.lockLive();
        try {
            MessageDescriptor first = engine.probe(firstChannel, worldPe(pe), tag);
            return first == null
                    ? null
                    : new MessageDescriptor(
                            viewPe(first.pe()), first.tag(), first.content(), first.data(), first.bytes());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, MemorySegment room) {
        engine.lockLive();
        try {
            return start(new NbxExchange(engine, this, takeChannels(), room), outgoing, SparseExchange.UNANNOUNCED);
        } finally {
            engine.unlock();
        }
    }

    @Override
    public Request<List<MessageDescriptor>> startExchange(
            List<MessageDescriptor> outgoing, List<MessageDescriptor> expected) {
        List<ReceiveOperation> receives = new ArrayList<>(expected.size());
        expected.forEach(wanted -> receives.add(receiveOf(wanted)));
        engine.lockLive();
        try {
            return start(
                    new KnownSendersExchange(engine, takeChannels(), receives), outgoing, SparseExchange.ANNOUNCED);
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void progress() {
        engine.checkLive();
        engine.peers.waiter.poll();
    }

    @Override
    public void destroy() {
        if (firstChannel != 0) {
            throw new IllegalStateException("a view cannot be destroyed; destroy the messenger that create returned");
        }
        engine.checkLive();
        team.destroy();
        String lost = engine.takeLeftovers();
        if (lost != null) {
            throw new IllegalStateException(lost);
        }
    }

    @Override
    public void close() {
        if (firstChannel != 0 || engine.hasEnded() || !engine.peers.job.isRunning()) {
            return;
        }
        engine.advance();
        engine.end("closed");
        team.close();
    }

    @Override
    public void discard() {
        if (firstChannel != 0) {
            throw new IllegalStateException("a view cannot be discarded; discard the messenger that create returned");
        }
        engine.discardCounts();
        close();
    }

    int viewPe(int worldPe) {
        return team.teamPe(worldPe);
    }

    private int worldPe(int pe) {
        return pe == ANY ? ANY : team.worldPe(pe);
    }

    private ReceiveOperation receiveOf(MessageDescriptor wanted) {
        return new ReceiveOperation(engine)
                .wanted(worldPe(wanted.pe()), wanted.tag(), wanted.content(), wanted.data(), wanted.bytes(), viewPes);
    }

    private SparseExchange start(SparseExchange exchange, List<MessageDescriptor> outgoing, int channel) {
        for (MessageDescriptor message : outgoing) {
            SendOperation send = new SendOperation(engine)
                    .of(
                            exchange.channels + channel,
                            team.worldPe(message.pe()),
                            message.tag(),
                            message.content(),
                            message.data(),
                            message.bytes());
            send.synchronous = channel == SparseExchange.UNANNOUNCED;
            count(message.pe(), message.bytes());
            exchange.sends.add(send);
            engine.start(send);
        }
        engine.track(exchange);
        return exchange;
    }

    private void count(int pe, long bytes) {
        engine.peers.probes.count(CallKind.SEND, team.worldPe(pe), bytes);
    }

    private long takeChannels() {
        nextChannels = (nextChannels + SparseExchange.CHANNELS) & ((1 << CHANNEL_BITS) - 1);
        return firstChannel + nextChannels;
    }
}
