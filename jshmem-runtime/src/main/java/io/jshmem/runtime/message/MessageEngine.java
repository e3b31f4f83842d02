package io.jshmem.runtime.message;

import static java.util.Objects.requireNonNull;

import io.jshmem.exchange.Request;
import io.jshmem.runtime.core.DeliveryCounts;
import io.jshmem.runtime.core.ObjectPool;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.ProgressEngine;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages among the members of one team, by their numbers in it. Every wait of the PE moves them. One lock guards
 * all of it, and its holder waits for no other program, only for the network to take an eager payload. What comes on a channel below 0 while that has no consumer is dropped.
 */
public final class MessageEngine implements ProgressEngine.Poller {
    static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);

    private static final int MAX_SPARE = 256;

    final PeerTable peers;
    final MatchQueues matching;
    private final MessageAreaLayout layout;
    private final RecordTypeRegistry types = new RecordTypeRegistry();
    private final SendEngine sending;
    private final ReceiveEngine receiving;
    private final List<SparseExchange> exchanges = new ArrayList<>();
    private final SelfMessages selfMessages;
    private final ReentrantLock lock = new ReentrantLock();
    private final ObjectPool<SendOperation> spareSends = new ObjectPool<>(() -> new SendOperation(this), MAX_SPARE);
    private final ObjectPool<ReceiveOperation> spareReceives =
            new ObjectPool<>(() -> new ReceiveOperation(this), MAX_SPARE);
    private long views;
    private DeliveryCounts.@Nullable Account account;

    /** The program's messages that were started here, and not cancelled. */
    long sent;

    /** How the message engine ended for the program, such as "destroyed"; null while it is in use. */
    private volatile @Nullable String ending;

    private boolean released;

    /** A receive in which a thread waits, if any. A hint, so threads may race on it. */
    private @Nullable ReceiveOperation blocked;

    /** Opens the message engine, given each member's zeroed area of {@link #areaBytes}. */
    public MessageEngine(
            PeerTable peers, TeamCore team, Supplier<ContextCore> contexts, long[] areas, long stagingBytes) {
        this.peers = peers;
        this.layout = new MessageAreaLayout(peers, team, contexts, areas, stagingBytes);
        this.matching = new MatchQueues(peers.waiter, team.nPes());
        this.selfMessages = new SelfMessages(matching);
        this.sending = new SendEngine(layout);
        this.receiving = new ReceiveEngine(layout, matching, types);
        matching.collect(RecordTypeRegistry.CHANNEL, types);
        peers.waiter.addPoller(this);
    }

    public static long areaBytes(int nPes, long stagingBytes) {
        return MessageAreaLayout.areaBytes(nPes, stagingBytes);
    }

    public void lock() {
        lock.lock();
    }

    public void unlock() {
        lock.unlock();
    }

    /** Starts a send. The caller holds the lock. */
    public void start(SendOperation send) {
        if (MatchQueues.isOfProgram(send.channel)) {
            sent++;
        }
        if (send.pe == layout.myPe) {
            selfMessages.add(send);
            return;
        }
        MemorySegment announcement = send.content.isRecords() ? types.announcement(send.content, send.pe) : null;
        if (announcement != null) {
            sending.add(new SendOperation(this)
                    .of(
                            RecordTypeRegistry.CHANNEL,
                            send.pe,
                            0,
                            MessageType.BYTES,
                            announcement,
                            announcement.byteSize()));
        }
        sending.add(send);
    }

    /** Sends raw bytes to another member if they can leave at once, and tells whether they did. The caller holds the lock. */
    public boolean trySend(long channel, int pe, int tag, MemorySegment data, long offset, int bytes) {
        return sending.trySend(channel, pe, tag, data, offset, bytes);
    }

    /** Returns the largest message that reaches its receiver in one trip, if there is room for it. */
    public int eagerLimit() {
        return layout.eagerBytes / 2;
    }

    /** Sends, and allocates nothing. */
    public void send(long channel, int pe, int tag, MessageType content, MemorySegment data) {
        SendOperation send;
        lockLive();
        try {
            send = spareSends.take();
            start(send.of(channel, pe, tag, content, data, data.byteSize()));
            if (send.isComplete()) {
                spareSends.give(send);
                return;
            }
        } finally {
            unlock();
        }
        send.finish(false);
        recycle(spareSends, send);
    }

    public Request<?> startSend(long channel, int pe, MessageDescriptor message) {
        SendOperation send = new SendOperation(this)
                .of(channel, pe, message.tag(), message.content(), message.data(), message.bytes());
        lockLive();
        try {
            start(send);
        } finally {
            unlock();
        }
        return send;
    }

    /** Receives into a new array. */
    public MessageDescriptor receive(long channel, int pe, int tag) {
        return receive(
                channel,
                pe,
                tag,
                MessageType.RAW,
                EMPTY,
                MessageDescriptor.NO_BUFFER,
                IntUnaryOperator.identity(),
                null);
    }

    /** Receives, and allocates nothing if there is a buffer and {@code last} describes the result. */
    MessageDescriptor receive(
            long channel,
            int pe,
            int tag,
            MessageType content,
            MemorySegment buffer,
            long capacity,
            IntUnaryOperator viewPe,
            @Nullable MessageDescriptor last) {
        ReceiveOperation receive;
        lockLive();
        try {
            receive = spareReceives.take();
            matching.post(channel, receive.wanted(pe, tag, content, buffer, capacity, viewPe));
        } finally {
            unlock();
        }
        blocked = receive;
        receive.finish(false);
        blocked = null;
        MessageDescriptor message = receive.take(last);
        recycle(spareReceives, receive);
        return message;
    }

    /** Gives a channel's messages to a consumer, or with null to none. The caller holds the lock. */
    public void collect(long channel, @Nullable ChannelConsumer consumer) {
        if (consumer != null) {
            matching.collect(channel, consumer);
        } else {
            matching.stopCollecting(channel);
        }
    }

    @Override
    public void advance() {
        advance(blocked);
    }

    /** Moves what can be moved, unless a thread is at it. It stops early once {@code awaited} is complete. */
    void advance(@Nullable MessageOperation<?> awaited) {
        if (!released && (receiving.hasNews() || sending.hasNews() || !exchanges.isEmpty() || !selfMessages.isIdle())) {
            tryMove(awaited);
        }
    }

    private void tryMove(@Nullable MessageOperation<?> awaited) {
        if (lock.isHeldByCurrentThread() || !lock.tryLock()) {
            return;
        }
        try {
            move(awaited);
        } finally {
            unlock();
        }
    }

    /** Makes progress, and tells whether nothing that this PE started needs it any more. */
    public boolean settle() {
        lock();
        try {
            move(null);
            return sending.isIdle() && !selfMessages.hasSends() && exchanges.isEmpty();
        } finally {
            unlock();
        }
    }

    /** Refuses further calls, and fails the tagged receives that wait. Messages still move, and exchanges go on. */
    public void end(String how) {
        lock();
        try {
            ending = ending == null ? how : ending;
            matching.abandon(how, released);
            matching.dropExcess();
        } finally {
            unlock();
        }
    }

    /** Completes what this PE has written to others. */
    public void quiet() {
        layout.context.quiet();
    }

    /** Takes in what is left, once every member has settled and been quiet. */
    public void empty() {
        lock();
        try {
            boolean worked = true;
            while (worked) {
                worked = move(null);
            }
        } finally {
            unlock();
        }
    }

    /** Stops for good, and completes what it has written. After that the message engine touches no memory. */
    public void release() {
        peers.waiter.removePoller(this);
        lock();
        try {
            if (released) {
                return;
            }
            released = true;
            end("destroyed");
            reportCounts();
        } finally {
            unlock();
        }
        layout.getContext.close();
        layout.context.close();
    }

    /** Describes the messages that nobody took, or returns null if there are none. They then count as dealt with. */
    @Nullable
    String takeLeftovers() {
        lock();
        try {
            List<IncomingMessage> kept = matching.leftovers();
            long lost = kept.size() + matching.dropped;
            matching.received += lost;
            reportCounts();
            return lost == 0
                    ? null
                    : "PE " + peers.myPe + " never received "
                            + (kept.isEmpty() ? "a large message" : kept.getFirst())
                            + (lost > 1 ? ", nor " + (lost - 1) + " more" : "");
        } finally {
            unlock();
        }
    }

    /** Counts the program's messages from now on, as a messenger's post does. */
    void openAccount() {
        account = peers.deliveries.open(DeliveryCounts.Kind.MESSAGES);
    }

    public void reportCounts() {
        lock();
        try {
            if (account != null) {
                account.set(sent, matching.received);
            }
        } finally {
            unlock();
        }
    }

    void discardCounts() {
        requireNonNull(account).discard();
    }

    /** See {@link MatchQueues#dropExcess}. */
    public void dropExcess() {
        lock();
        try {
            matching.dropExcess();
        } finally {
            unlock();
        }
    }

    /** Gives up the receives into a block of the heap that have not begun, and tells whether no message needs the block. */
    public boolean letGo(MemorySegment block) {
        lock();
        try {
            matching.abandonInto(block);
            return released
                    || !(sending.readsFrom(block) || selfMessages.readsFrom(block) || receiving.writesTo(block));
        } finally {
            unlock();
        }
    }

    /** Describes the message that a receive would get, by the message engine's number of its sender. The caller holds the lock. */
    @Nullable
    MessageDescriptor probe(long channel, int pe, int tag) {
        IncomingMessage first = matching.unclaimed(channel, pe, tag);
        if (first != null) {
            return new MessageDescriptor(first.pe, first.tag, first.content, EMPTY, first.bytes);
        }
        MessageDescriptor held = receiving.probe(channel, pe, tag);
        return held != null ? held : selfMessages.probe(channel, pe, tag);
    }

    static boolean overlap(MemorySegment one, MemorySegment other) {
        return one.asOverlappingSlice(other).isPresent();
    }

    boolean hasEnded() {
        return ending != null;
    }

    void checkLive() {
        peers.job.check();
        if (ending != null) {
            throw new IllegalStateException("the messenger was used after it was " + ending);
        }
    }

    void lockLive() {
        lock();
        try {
            checkLive();
        } catch (RuntimeException e) {
            unlock();
            throw e;
        }
    }

    /** Returns a number above 0 that no other call on any member returns. */
    long newViewId() {
        lockLive();
        try {
            return ++views * layout.nPes + layout.myPe;
        } finally {
            unlock();
        }
    }

    /** Accepts reads of a range at once, and offers it only when the {@code meeting} has shown that all accept it. */
    void expose(long offset, long bytes, BooleanSupplier live, Runnable meeting) {
        AtomicBoolean agreed = new AtomicBoolean();
        lockLive();
        try {
            layout.expose(offset, bytes, live, agreed);
        } finally {
            unlock();
        }
        meeting.run();
        agreed.set(true);
    }

    /** Steps an exchange until it is complete. The caller holds the lock. */
    void track(SparseExchange exchange) {
        if (!exchange.step()) {
            exchanges.add(exchange);
        }
    }

    private boolean move(@Nullable MessageOperation<?> awaited) {
        if (released) {
            return false;
        }
        boolean worked = receiving.advance(awaited);
        worked |= sending.advance();
        worked |= selfMessages.advance();
        worked |= !exchanges.isEmpty() && exchanges.removeIf(SparseExchange::step);
        if (worked) {
            peers.waiter.onMoved();
        }
        return worked;
    }

    private <T> void recycle(ObjectPool<T> spare, T used) {
        lock();
        try {
            spare.give(used);
        } finally {
            unlock();
        }
    }
}
