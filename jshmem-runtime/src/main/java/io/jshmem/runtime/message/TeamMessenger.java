package io.jshmem.runtime.message;

import static io.jshmem.spi.MessageDescriptor.ANY;

import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;
import io.jshmem.spi.ElementType;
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

/** A messenger as one team sees it: that team's PE numbers and channels, on a post of all PEs in the world's order. */
public final class TeamMessenger implements MessengerCore {
    /** A view's channels share their upper bits. The first carries tagged messages; exchanges take the rest in turn. */
    private static final int CHANNEL_BITS = 24;

    final TeamCore team;
    private final MessageEngine post;
    private final long firstChannel;
    private final IntUnaryOperator viewPes = this::viewPe;
    private int nextChannels;

    private TeamMessenger(MessageEngine post, TeamCore team, long id) {
        this.post = post;
        this.team = team;
        this.firstChannel = id << CHANNEL_BITS;
    }

    /** Returns the messenger of a team that exists for it alone, and that owns the post. */
    public static MessengerCore of(MessageEngine post, TeamCore team) {
        post.openAccount();
        return new TeamMessenger(post, team, 0);
    }

    @Override
    public MessengerCore on(TeamCore members) {
        return new TeamMessenger(
                post, members, members.symmetric().reduce(ReduceOp.MAX, ElementType.LONG, post.newViewId()));
    }

    @Override
    public void expose(long offset, long bytes, BooleanSupplier live, Runnable meeting) {
        post.expose(offset, bytes, live, meeting);
    }

    @Override
    public void send(MessageType content, MemorySegment data, int tag, int pe) {
        post.send(firstChannel, team.worldPe(pe), tag, content, data);
    }

    @Override
    public Request<?> startSend(MessageDescriptor letter) {
        return post.startSend(firstChannel, team.worldPe(letter.pe()), letter);
    }

    @Override
    public MessageDescriptor receive(
            MessageType content,
            MemorySegment buffer,
            long capacity,
            int tag,
            int pe,
            @Nullable MessageDescriptor last) {
        return post.receive(firstChannel, worldPe(pe), tag, content, buffer, capacity, viewPes, last);
    }

    @Override
    public Request<MessageDescriptor> startReceive(MessageDescriptor wish) {
        ReceiveOperation receive = receiveOf(wish);
        post.lockLive();
        try {
            post.mailboxes.post(firstChannel, receive);
        } finally {
            post.unlock();
        }
        return receive;
    }

    @Override
    public @Nullable MessageDescriptor probe(int tag, int pe) {
        progress();
        post.lockLive();
        try {
            MessageDescriptor first = post.probe(firstChannel, worldPe(pe), tag);
            return first == null
                    ? null
                    : new MessageDescriptor(
                            viewPe(first.pe()), first.tag(), first.content(), first.data(), first.bytes());
        } finally {
            post.unlock();
        }
    }

    @Override
    public Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, MemorySegment room) {
        post.lockLive();
        try {
            return start(new NbxExchange(post, this, takeChannels(), room), outgoing, SparseExchange.UNANNOUNCED);
        } finally {
            post.unlock();
        }
    }

    @Override
    public Request<List<MessageDescriptor>> startExchange(
            List<MessageDescriptor> outgoing, List<MessageDescriptor> wishes) {
        List<ReceiveOperation> receives = new ArrayList<>(wishes.size());
        wishes.forEach(wish -> receives.add(receiveOf(wish)));
        post.lockLive();
        try {
            return start(new KnownSendersExchange(post, takeChannels(), receives), outgoing, SparseExchange.ANNOUNCED);
        } finally {
            post.unlock();
        }
    }

    @Override
    public void progress() {
        post.checkLive();
        post.peers.waiter().poll();
    }

    @Override
    public void destroy() {
        if (firstChannel != 0) {
            throw new IllegalStateException("a view cannot be destroyed; destroy the messenger that create returned");
        }
        post.checkLive();
        team.destroy();
        String lost = post.takeLeftovers();
        if (lost != null) {
            throw new IllegalStateException(lost);
        }
    }

    @Override
    public void close() {
        if (firstChannel != 0 || post.hasEnded() || !post.peers.job().isRunning()) {
            return;
        }
        post.advance();
        post.end("closed");
        team.close();
    }

    @Override
    public void discard() {
        if (firstChannel != 0) {
            throw new IllegalStateException("a view cannot be discarded; discard the messenger that create returned");
        }
        post.discardCounts();
        close();
    }

    int viewPe(int worldPe) {
        return team.teamPe(worldPe);
    }

    private int worldPe(int pe) {
        return pe == ANY ? ANY : team.worldPe(pe);
    }

    private ReceiveOperation receiveOf(MessageDescriptor wish) {
        return new ReceiveOperation(post)
                .wish(worldPe(wish.pe()), wish.tag(), wish.content(), wish.data(), wish.bytes(), viewPes);
    }

    private SparseExchange start(SparseExchange exchange, List<MessageDescriptor> outgoing, int channel) {
        for (MessageDescriptor letter : outgoing) {
            SendOperation send = new SendOperation(post)
                    .of(
                            exchange.channels + channel,
                            team.worldPe(letter.pe()),
                            letter.tag(),
                            letter.content(),
                            letter.data(),
                            letter.bytes());
            send.synchronous = channel == SparseExchange.UNANNOUNCED;
            exchange.sends.add(send);
            post.start(send);
        }
        post.track(exchange);
        return exchange;
    }

    private long takeChannels() {
        nextChannels = (nextChannels + SparseExchange.CHANNELS) & ((1 << CHANNEL_BITS) - 1);
        return firstChannel + nextChannels;
    }
}
