package io.jshmem.runtime.message;

import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.core.Progress;
import io.jshmem.spi.Content;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Letter;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Task;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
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
 * all of it, and its holder waits for no other PE. What comes on a channel below 0 while that has no collector is dropped.
 */
public final class Post implements Progress.Chore {
    static final MemorySegment NOTHING = MemorySegment.ofArray(new byte[0]);

    /** A message from this PE to itself, for a buffer that only another thread may touch. */
    private record Parcel(Arrival arrival, MemorySegment data) {}

    final Fabric fabric;
    final Mailboxes mailboxes = new Mailboxes();
    private final Wire wire;
    private final RecordTypes types = new RecordTypes();
    private final Dispatch dispatch;
    private final Intake intake;
    private final List<Exchange> exchanges = new ArrayList<>();
    private final List<Parcel> parcels = new ArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final ArrayDeque<Send> spareSends = new ArrayDeque<>();
    private final ArrayDeque<Receive> spareReceives = new ArrayDeque<>();
    private long views;

    /** How the post ended for the program, such as "destroyed"; null while it is in use. */
    private volatile @Nullable String ending;

    private boolean released;

    /** A receive in which a thread waits, if any. A hint, so threads may race on it. */
    private @Nullable Receive blocked;

    /** Opens the post, given each member's zeroed area of {@link #areaBytes}. */
    public Post(Fabric fabric, TeamCore team, Supplier<ContextCore> contexts, long[] areas, long stagingBytes) {
        this.fabric = fabric;
        this.wire = new Wire(fabric, team, contexts, areas, stagingBytes);
        this.dispatch = new Dispatch(wire);
        this.intake = new Intake(wire, mailboxes, types);
        mailboxes.collect(RecordTypes.CHANNEL, types);
        fabric.waiter().addMover(this);
    }

    public static long areaBytes(int nPes, long stagingBytes) {
        return Wire.areaBytes(nPes, stagingBytes);
    }

    public void lock() {
        lock.lock();
    }

    public void unlock() {
        lock.unlock();
    }

    /** Starts a send. The caller holds the lock. */
    public void start(Send send) {
        if (send.pe == wire.myPe) {
            deliverHere(send);
            return;
        }
        MemorySegment introduction = send.content.isRecords() ? types.introduction(send.content, send.pe) : null;
        if (introduction != null) {
            dispatch.add(new Send(this)
                    .of(RecordTypes.CHANNEL, send.pe, 0, Content.BYTES, introduction, introduction.byteSize()));
        }
        dispatch.add(send);
    }

    /** Sends, and allocates nothing. */
    public void send(long channel, int pe, int tag, Content content, MemorySegment data) {
        Send send;
        lockLive();
        try {
            send = spareSends.isEmpty() ? new Send(this) : spareSends.removeLast();
            start(send.of(channel, pe, tag, content, data, data.byteSize()));
            if (send.isOver()) {
                spareSends.add(send);
                return;
            }
        } finally {
            unlock();
        }
        send.finish(false);
        recycle(spareSends, send);
    }

    public Task<?> startSend(long channel, int pe, Letter letter) {
        Send send = new Send(this).of(channel, pe, letter.tag(), letter.content(), letter.data(), letter.bytes());
        lockLive();
        try {
            start(send);
        } finally {
            unlock();
        }
        return send;
    }

    /** Receives into a new array. */
    public Letter receive(long channel, int pe, int tag) {
        return receive(channel, pe, tag, Content.RAW, NOTHING, Letter.NO_BUFFER, IntUnaryOperator.identity(), null);
    }

    /** Receives, and allocates nothing if there is a buffer and {@code last} describes the result. */
    Letter receive(
            long channel,
            int pe,
            int tag,
            Content content,
            MemorySegment buffer,
            long capacity,
            IntUnaryOperator viewPe,
            @Nullable Letter last) {
        Receive receive;
        lockLive();
        try {
            receive = spareReceives.isEmpty() ? new Receive(this) : spareReceives.removeLast();
            mailboxes.post(channel, receive.wish(pe, tag, content, buffer, capacity, viewPe));
        } finally {
            unlock();
        }
        blocked = receive;
        receive.finish(false);
        blocked = null;
        Letter letter = receive.take(last);
        recycle(spareReceives, receive);
        return letter;
    }

    /** Gives a channel's messages to a collector, or with null to none. The caller holds the lock. */
    public void collect(long channel, @Nullable Collector collector) {
        if (collector != null) {
            mailboxes.collect(channel, collector);
        } else {
            mailboxes.stopCollecting(channel);
        }
    }

    @Override
    public void advance() {
        advance(blocked);
    }

    /** Moves what can be moved, unless a thread is at it. It stops early once {@code awaited} is over. */
    void advance(@Nullable Delivery<?> awaited) {
        boolean idle = released || (dispatch.isIdle() && exchanges.isEmpty() && parcels.isEmpty() && !intake.hasNews());
        if (idle || lock.isHeldByCurrentThread() || !lock.tryLock()) {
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
            return dispatch.isIdle() && exchanges.isEmpty();
        } finally {
            unlock();
        }
    }

    /** Refuses further calls, and fails the tagged receives that wait. Messages still move, and exchanges go on. */
    public void end(String how) {
        lock();
        try {
            ending = ending == null ? how : ending;
            mailboxes.abandon(how, released);
        } finally {
            unlock();
        }
    }

    /** Completes what this PE has written to others. */
    public void quiet() {
        wire.context.quiet();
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

    /** Stops for good, and completes what it has written. After that the post touches no memory. */
    public void release() {
        fabric.waiter().removeMover(this);
        lock();
        try {
            if (released) {
                return;
            }
            released = true;
            end("destroyed");
        } finally {
            unlock();
        }
        wire.pulls.close();
        wire.context.close();
    }

    /** Describes the messages that have come and that nobody took, or returns null if there are none. */
    @Nullable
    String leftovers() {
        lock();
        try {
            List<Arrival> lost = mailboxes.leftovers();
            return lost.isEmpty()
                    ? null
                    : "PE " + fabric.myPe() + " never received " + lost.getFirst()
                            + (lost.size() > 1 ? ", nor " + (lost.size() - 1) + " more" : "");
        } finally {
            unlock();
        }
    }

    boolean hasEnded() {
        return ending != null;
    }

    void checkLive() {
        fabric.job().check();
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
            return ++views * wire.nPes + wire.myPe;
        } finally {
            unlock();
        }
    }

    /** Accepts reads of a range at once, and offers it only when the {@code meeting} has shown that all accept it. */
    void expose(long offset, long bytes, BooleanSupplier live, Runnable meeting) {
        AtomicBoolean agreed = new AtomicBoolean();
        lockLive();
        try {
            wire.expose(offset, bytes, live, agreed);
        } finally {
            unlock();
        }
        meeting.run();
        agreed.set(true);
    }

    /** Steps an exchange until it is over. The caller holds the lock. */
    void track(Exchange exchange) {
        if (!exchange.step()) {
            exchanges.add(exchange);
        }
    }

    private boolean move(@Nullable Delivery<?> awaited) {
        if (released) {
            return false;
        }
        boolean worked = intake.advance(awaited);
        worked |= dispatch.advance();
        worked |= !parcels.isEmpty() && parcels.removeIf(parcel -> fill(parcel.arrival, parcel.data));
        worked |= !exchanges.isEmpty() && exchanges.removeIf(Exchange::step);
        if (worked) {
            fabric.waiter().onMoved();
        }
        return worked;
    }

    private void deliverHere(Send send) {
        Arrival arrival = mailboxes.newArrival().start(send.pe, send.tag, send.content, send.bytes);
        mailboxes.arrive(send.channel, arrival);
        if (!fill(arrival, send.data)) {
            parcels.add(
                    new Parcel(arrival, send.content.allocate(send.bytes).copyFrom(send.data.asSlice(0, send.bytes))));
        }
        send.sent();
    }

    private static boolean fill(Arrival arrival, MemorySegment data) {
        if (!arrival.isAccessible()) {
            return false;
        }
        Memory.copy(data, 0, arrival.memory(), 0, arrival.bytes);
        arrival.advance(arrival.bytes);
        return true;
    }

    private <T> void recycle(ArrayDeque<T> spare, T used) {
        lock();
        try {
            spare.add(used);
        } finally {
            unlock();
        }
    }
}
