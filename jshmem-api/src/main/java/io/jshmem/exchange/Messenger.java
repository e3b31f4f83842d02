package io.jshmem.exchange;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tagged messages and sparse exchanges among the PEs of a team.
 *
 * <pre>{@code
 * Messenger messenger = Messenger.create(shmem);
 * List<Message> outgoing = List.of(new Message(neighbour, Payload.of(values)));
 * for (Message message : messenger.exchange(outgoing)) {
 *     use(message.pe(), message.payload().doubles());
 * }
 * }</pre>
 *
 * <p>Messages from one PE to another are matched in the order sent. A message may be larger than the staging space and
 * than the symmetric heap; its limit is that of a Java array, 2<sup>31</sup> - 9 elements. One that comes before its
 * receive waits on the Java heap.
 *
 * <p>Messages move only while a PE is in a method of the messenger, of one of its views or of their requests. So a send
 * may wait until its receiver calls any of these, and a PE must not wait elsewhere, as in a barrier, for a PE that may
 * be waiting to send to it or to receive from it. {@link #on} and {@link #expose} wait as a barrier
 * does. Two PEs that send to each other at once do not deadlock.
 *
 * <p>Exchanges are collective: every member starts the same ones, in the same form and order. Any number may be in
 * flight, and they never match tagged messages. A messenger is safe for many threads; buffers must be accessible from
 * all threads that use it. A PE or tag out of range throws {@link IllegalArgumentException} before anything is sent.
 */
public final class Messenger {
    /** In a receive, stands for any tag or any sender. */
    public static final int ANY = -1;

    static final int MOST_ELEMENTS = Integer.MAX_VALUE - 8;

    private static final long DEFAULT_STAGING_BYTES = 1 << 20;
    private static final long FEWEST_STAGING_BYTES = 8 << 10;
    private static final long MOST_STAGING_BYTES = 1 << 30;

    /** A view's channels share their upper bits. The first carries tagged messages; exchanges take the rest in turn. */
    private static final int CHANNEL_BITS = 24;

    private final Engine engine;
    private final Team team;
    private final Team world;
    private final int myPe;
    private final int nPes;
    private final long firstChannel;
    private final IntUnaryOperator teamPes = this::teamPe;
    private int nextChannels;

    private Messenger(Engine engine, Team team, long viewId) {
        this.engine = engine;
        this.team = team;
        this.world = engine.shmem.world();
        this.myPe = team.myPe();
        this.nPes = team.nPes();
        this.firstChannel = viewId << CHANNEL_BITS;
    }

    /** Makes a messenger for all PEs, with 1 MiB of staging space. Collective on the world team. */
    public static Messenger create(Shmem shmem) {
        return create(shmem, DEFAULT_STAGING_BYTES);
    }

    /**
     * Makes a messenger for all PEs. Collective on the world team. It takes {@code stagingBytes} of the symmetric heap,
     * and for each PE 16 KiB in a small job, down to 2 KiB from 65 PEs on. It never takes more.
     *
     * @param stagingBytes from 8 KiB to 1 GiB
     */
    public static Messenger create(Shmem shmem, long stagingBytes) {
        if (stagingBytes < FEWEST_STAGING_BYTES || stagingBytes > MOST_STAGING_BYTES) {
            throw new IllegalArgumentException("stagingBytes is " + stagingBytes + ", but must be from 8 KiB to 1 GiB");
        }
        return new Messenger(new Engine(shmem, stagingBytes), shmem.world(), 0);
    }

    /**
     * Returns a view for a team, with the team's PE numbers and with tags and exchanges of its own. Collective on that
     * team. A view takes no more memory and needs no destroy.
     */
    public Messenger on(Team members) {
        return new Messenger(engine, members, members.reduce(ReduceOp.MAX, engine.newViewId()));
    }

    /** Returns this PE's number in the messenger's team. */
    public int myPe() {
        return myPe;
    }

    /** Returns the size of the messenger's team. */
    public int nPes() {
        return nPes;
    }

    /**
     * Lets receivers read large messages straight from {@code array}, until it is freed, which saves the copy through the
     * staging space. Collective on the world team.
     */
    public void expose(SymmetricArray<?, ?> array) {
        synchronized (engine) {
            engine.checkLive();
            engine.wire.expose(array);
        }
        engine.shmem.syncAll();
    }

    /** Sends a message. On return the payload's memory may be reused. */
    public void send(Payload payload, int tag, int pe) {
        startSend(payload, tag, pe).await();
    }

    /** Starts a {@link #send}. The request's result is {@code payload}. */
    public Request<Payload> startSend(Payload payload, int tag, int pe) {
        checkSend(payload, tag, pe);
        synchronized (engine) {
            engine.checkLive();
            return engine.send(firstChannel, tag, worldPe(pe), payload, false);
        }
    }

    /** Receives the oldest message with this tag from this PE into a new array. Either may be {@link #ANY}. */
    public Message receive(int tag, int pe) {
        return startReceive(tag, pe).await();
    }

    /**
     * Receives into the start of a buffer. The message's payload is the part that was filled.
     *
     * @throws IllegalStateException if the message is longer than the buffer or of another type; it is then dropped, and
     *     the buffer is untouched
     */
    public Message receive(Payload into, int tag, int pe) {
        return startReceive(into, tag, pe).await();
    }

    /** Starts a {@link #receive(int, int)}. */
    public Request<Message> startReceive(int tag, int pe) {
        return post(receiveOf(null, tag, pe));
    }

    /** Starts a {@link #receive(Payload, int, int)}. */
    public Request<Message> startReceive(Payload into, int tag, int pe) {
        return post(receiveOf(Objects.requireNonNull(into), tag, pe));
    }

    /**
     * Sends each message to its PE, and returns those that any member sent to this one, by sender and then in the order
     * sent. It costs this PE's own messages and one barrier.
     */
    public List<Message> exchange(List<Message> outgoing) {
        return startExchange(outgoing).await();
    }

    /**
     * As {@link #exchange(List)}, with memory to reuse for what arrives. A message that does not fit in what is left of
     * {@code room}, or that came before this call, gets a new array all the same.
     */
    public List<Message> exchange(List<Message> outgoing, MemorySegment room) {
        return startExchange(outgoing, room).await();
    }

    /**
     * An exchange with known senders, which needs no barrier. Name a sender once for each message that it sends here;
     * the result is in that order.
     */
    public List<Message> exchange(List<Message> outgoing, int[] senders) {
        return startExchange(outgoing, senders).await();
    }

    /**
     * An exchange with known senders and sizes, which also needs no new arrays. Each element of {@code incoming} gives a
     * sender, a tag and a buffer, as for {@link #receive(Payload, int, int)}; the result is in that order.
     */
    public List<Message> exchange(List<Message> outgoing, List<Message> incoming) {
        return startExchange(outgoing, incoming).await();
    }

    /** Starts an {@link #exchange(List)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing) {
        return startExchange(outgoing, Payload.EMPTY.segment());
    }

    /** Starts an {@link #exchange(List, MemorySegment)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, MemorySegment room) {
        outgoing.forEach(this::checkSend);
        checkWritable(room);
        synchronized (engine) {
            long channels = takeChannels();
            engine.mailboxes.collect(channels + Exchange.UNANNOUNCED, room);
            List<Send> sends = sendAll(outgoing, channels + Exchange.UNANNOUNCED, true);
            Exchange exchange = new DiscoveringExchange(engine, this, channels, sends);
            engine.track(exchange);
            return exchange;
        }
    }

    /** Starts an {@link #exchange(List, int[])}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, int[] senders) {
        List<Receive> receives = new ArrayList<>(senders.length);
        for (int sender : senders) {
            checkPe(sender);
            receives.add(receiveOf(null, ANY, sender));
        }
        return startKnown(outgoing, receives);
    }

    /** Starts an {@link #exchange(List, List)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, List<Message> incoming) {
        List<Receive> receives = new ArrayList<>(incoming.size());
        for (Message message : incoming) {
            receives.add(receiveOf(message.payload(), message.tag(), message.pe()));
        }
        return startKnown(outgoing, receives);
    }

    /** Advances every operation in flight, without waiting. Call it now and then during a long computation. */
    public void progress() {
        engine.wire.poll();
        synchronized (engine) {
            engine.progress();
        }
    }

    /**
     * Completes all sends, then frees the memory of this messenger and ends its views. Collective on the world team.
     * Finalize frees the memory too, but completes nothing.
     *
     * @throws IllegalStateException on a view; or, after freeing, if a message to this PE was never received
     */
    public void destroy() {
        if (firstChannel != 0) {
            throw new IllegalStateException("a view cannot be destroyed; destroy the messenger that create returned");
        }
        engine.shmem.waitUntil(engine::settle);
        engine.wire.context.quiet();
        exchange(List.of());
        List<Arrival> lost = engine.destroy();
        if (!lost.isEmpty()) {
            throw new IllegalStateException("PE " + myPe + " never received " + lost.getFirst()
                    + (lost.size() > 1 ? ", nor " + (lost.size() - 1) + " more" : ""));
        }
    }

    int worldPe(int pe) {
        return team.translatePe(pe, world);
    }

    int teamPe(int worldPe) {
        return world.translatePe(worldPe, team);
    }

    private Request<List<Message>> startKnown(List<Message> outgoing, List<Receive> receives) {
        outgoing.forEach(this::checkSend);
        synchronized (engine) {
            long channels = takeChannels();
            receives.forEach(receive -> engine.mailboxes.post(channels + Exchange.ANNOUNCED, receive));
            List<Send> sends = sendAll(outgoing, channels + Exchange.ANNOUNCED, false);
            Exchange exchange = new KnownExchange(engine, channels, sends, receives);
            engine.track(exchange);
            return exchange;
        }
    }

    private long takeChannels() {
        engine.checkLive();
        nextChannels = (nextChannels + Exchange.CHANNELS) & ((1 << CHANNEL_BITS) - 1);
        return firstChannel + nextChannels;
    }

    private List<Send> sendAll(List<Message> outgoing, long channel, boolean synchronous) {
        List<Send> sends = new ArrayList<>(outgoing.size());
        for (Message message : outgoing) {
            sends.add(engine.send(channel, message.tag(), worldPe(message.pe()), message.payload(), synchronous));
        }
        return sends;
    }

    private Receive post(Receive receive) {
        synchronized (engine) {
            engine.checkLive();
            engine.mailboxes.post(firstChannel, receive);
        }
        return receive;
    }

    private Receive receiveOf(@Nullable Payload into, int tag, int pe) {
        if (tag != ANY) {
            checkTag(tag);
        }
        if (pe != ANY) {
            checkPe(pe);
        }
        if (into != null) {
            checkWritable(into.segment());
        }
        return new Receive(engine, tag, pe == ANY ? ANY : worldPe(pe), into, teamPes);
    }

    private void checkSend(Message message) {
        checkSend(message.payload(), message.tag(), message.pe());
    }

    private void checkSend(Payload payload, int tag, int pe) {
        checkTag(tag);
        checkPe(pe);
        checkUsable(payload.segment());
        if (payload.length() > MOST_ELEMENTS) {
            throw new IllegalArgumentException(
                    "a message of " + payload + " exceeds the limit of " + MOST_ELEMENTS + "; send it in parts");
        }
    }

    private static void checkWritable(MemorySegment segment) {
        checkUsable(segment);
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("a message cannot be received into a read-only segment");
        }
    }

    private static void checkUsable(MemorySegment segment) {
        if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException("the payload's segment is closed, or confined to another thread");
        }
    }

    private static void checkTag(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("tag is " + tag + ", but must be 0 or more");
        }
    }

    private void checkPe(int pe) {
        if (pe < 0 || pe >= nPes) {
            throw new IllegalArgumentException("PE " + pe + " is outside the team's 0.." + (nPes - 1));
        }
    }
}
