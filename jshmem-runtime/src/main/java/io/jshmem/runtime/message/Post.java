package io.jshmem.runtime.message;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.core.DeliveryCounts;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.core.Progress;
import io.jshmem.spi.Content;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Letter;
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

    final Fabric fabric;
    final Mailboxes mailboxes;
    private final Wire wire;
    private final RecordTypes types = new RecordTypes();
    private final Dispatch dispatch;
    private final Intake intake;
    private final List<Exchange> exchanges = new ArrayList<>();
    private final Loopback loopback;
    private final ReentrantLock lock = new ReentrantLock();
    private final ArrayDeque<Send> spareSends = new ArrayDeque<>();
    private final ArrayDeque<Receive> spareReceives = new ArrayDeque<>();
    private long views;
    private DeliveryCounts.@Nullable Account account;

    /** The program's messages that were started here, and not cancelled. */
    long sent;

    /** How the post ended for the program, such as "destroyed"; null while it is in use. */
    private volatile @Nullable String ending;

    private boolean released;

    /** A receive in which a thread waits, if any. A hint, so threads may race on it. */
    private @Nullable Receive blocked;

    /** Opens the post, given each member's zeroed area of {@link #areaBytes}. */
    public Post(Fabric fabric, TeamCore team, Supplier<ContextCore> contexts, long[] areas, long stagingBytes) {
        this.fabric = fabric;
        this.wire = new Wire(fabric, team, contexts, areas, stagingBytes);
        this.mailboxes = new Mailboxes(fabric.waiter(), team.nPes());
        this.loopback = new Loopback(mailboxes);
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
        if (Mailboxes.isOfProgram(send.channel)) {
            sent++;
        }
        if (send.pe == wire.myPe) {
            loopback.add(send);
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
        boolean idle = released || (dispatch.isIdle() && exchanges.isEmpty() && loopback.isIdle() && !intake.hasNews());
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
            return dispatch.isIdle() && !loopback.hasSends() && exchanges.isEmpty();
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
            mailboxes.dropExcess();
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
            reportCounts();
        } finally {
            unlock();
        }
        wire.pulls.close();
        wire.context.close();
    }

    /** Describes the messages that nobody took, or returns null if there are none. They then count as dealt with. */
    @Nullable
    String takeLeftovers() {
        lock();
        try {
            List<Arrival> kept = mailboxes.leftovers();
            long lost = kept.size() + mailboxes.dropped;
            mailboxes.received += lost;
            reportCounts();
            return lost == 0
                    ? null
                    : "PE " + fabric.myPe() + " never received "
                            + (kept.isEmpty() ? "a large message" : kept.getFirst())
                            + (lost > 1 ? ", nor " + (lost - 1) + " more" : "");
        } finally {
            unlock();
        }
    }

    /** Counts the program's messages from now on, as a messenger's post does. */
    void openAccount() {
        account = fabric.deliveries().open(DeliveryCounts.Kind.MESSAGES);
    }

    public void reportCounts() {
        lock();
        try {
            if (account != null) {
                account.set(sent, mailboxes.received);
            }
        } finally {
            unlock();
        }
    }

    void discardCounts() {
        requireNonNull(account).discard();
    }

    /** See {@link Mailboxes#dropExcess}. */
    public void dropExcess() {
        lock();
        try {
            mailboxes.dropExcess();
        } finally {
            unlock();
        }
    }

    /** Gives up the receives into a block of the heap that have not begun, and tells whether no message needs the block. */
    public boolean letGo(MemorySegment block) {
        lock();
        try {
            mailboxes.abandonInto(block);
            return released || !(dispatch.readsFrom(block) || loopback.readsFrom(block) || intake.writesTo(block));
        } finally {
            unlock();
        }
    }

    /** Describes the message that a receive would get, by the post's number of its sender. The caller holds the lock. */
    @Nullable
    Letter probe(long channel, int pe, int tag) {
        Arrival first = mailboxes.unclaimed(channel, pe, tag);
        if (first != null) {
            return new Letter(first.pe, first.tag, first.content, NOTHING, first.bytes);
        }
        Letter held = intake.probe(channel, pe, tag);
        return held != null ? held : loopback.probe(channel, pe, tag);
    }

    static boolean overlap(MemorySegment one, MemorySegment other) {
        return one.asOverlappingSlice(other).isPresent();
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
        worked |= loopback.advance();
        worked |= !exchanges.isEmpty() && exchanges.removeIf(Exchange::step);
        if (worked) {
            fabric.waiter().onMoved();
        }
        return worked;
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
