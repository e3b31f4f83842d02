package io.jshmem.runtime.aggregate;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.jshmem.Region;
import io.jshmem.runtime.core.DeliveryCounts;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.ProgressEngine;
import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.AggregatorCore;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.ItemCursor;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One aggregator on this PE. Any thread may push. The thread that made it writes items of words to a {@link ProducerBuffer} with no
 * lock. Any other transfers that before it adds an item, so the order holds among all threads.
 */
public final class AggregatorEngine implements AggregatorCore, ProgressEngine.Server {
    /** The team's side of an aggregator. */
    public interface Owner {
        /** Returns when all members' {@linkplain #count counts} show that every item is handled. */
        void drain(AggregatorEngine aggregator, int number);

        void forget(AggregatorEngine aggregator);
    }

    /** What a team gives its aggregator with this number. */
    public record Setup(
            PeerTable peers,
            TeamCore team,
            MessageEngine engine,
            TwoHopRouting routing,
            Owner owner,
            int number,
            int batchBytes) {}

    /** The places of the two {@linkplain #count counts}. */
    public static final int HANDLED = 0;

    public static final int PUSHED = 1;

    /** A thread that pushes serves the PE after about so many items of words. */
    private static final int ITEMS_PER_PROGRESS = 2048;

    private static final int MAX_KEPT_ITEM = 64 << 10;

    private final Setup setup;
    private final MessageEngine engine;
    private final ProgressEngine waiter;
    private final BatchQueues batches;
    private final int nPes;

    /** The words of an item, or 0 for items of bytes. */
    private final int itemWords;

    private final @Nullable WordHandler wordHandler;
    private final @Nullable ByteHandler byteHandler;

    /** Whether what handlers push leaves at once, because somebody waits for it. */
    private final boolean prompt;

    private final ProducerBuffer buffer;

    private final long[] single = new long[2];
    private final AtomicLong handled = new AtomicLong();
    private long pushed;
    private long servedAt;
    /** The items of bytes whose handler has been entered. */
    private long byteItems;

    /** The part of those two counts that is replies, which nobody misses. */
    private long repliesPushed;

    private final AtomicLong repliesHandled = new AtomicLong();
    private final DeliveryCounts.Account account;
    private boolean discarded;
    private final ItemCursor cursor = new ItemCursor();

    private byte[] item = {};

    private volatile boolean closed;

    Runnable onClosed = () -> {};

    private AggregatorEngine(
            Setup setup,
            int itemWords,
            @Nullable WordHandler wordHandler,
            @Nullable ByteHandler byteHandler,
            boolean prompt) {
        this.setup = setup;
        this.engine = setup.engine;
        this.waiter = setup.peers.waiter;
        this.nPes = setup.routing.next.length;
        this.batches = new BatchQueues(engine, waiter, setup.routing, -setup.number, setup.batchBytes, cursor);
        this.itemWords = itemWords;
        this.wordHandler = wordHandler;
        this.byteHandler = byteHandler;
        this.prompt = prompt;
        this.account = setup.peers.deliveries.open(prompt ? DeliveryCounts.Kind.CALLS : DeliveryCounts.Kind.ITEMS);
        this.buffer = new ProducerBuffer(batches, nPes, itemWords, this::countItems);
    }

    public static AggregatorEngine ofWords(Setup setup, int words, WordHandler handler) {
        return new AggregatorEngine(setup, words, handler, null, false).listen();
    }

    /** Makes an aggregator of bytes. What the handler of a {@code prompt} one pushes does not wait to be coalesced. */
    public static AggregatorEngine ofBytes(Setup setup, ByteHandler handler, boolean prompt) {
        return new AggregatorEngine(setup, 0, null, handler, prompt).listen();
    }

    private AggregatorEngine listen() {
        engine.lock();
        try {
            engine.collect(-setup.number, batches);
        } finally {
            engine.unlock();
        }
        return this;
    }

    @Override
    public long[] producerBuffer() {
        return buffer.words;
    }

    @Override
    public int nPes() {
        return nPes;
    }

    @Override
    public void start() {
        waiter.addServer(this);
    }

    @Override
    public void push(long first, long second, int pe) {

        lockFor(pe);
        boolean due;
        long items;
        try {
            items = buffer.transfer(pe);
            pushed += items;
            if (!buffer.tryOpen(first, second, pe)) {
                single[0] = first;
                single[1] = second;
                batches.addAll(pe, single, 0, itemWords, itemWords);
                pushed++;
                countItems(pe, 1);
            }
            due = pushed >= servedAt + ITEMS_PER_PROGRESS;
            servedAt = due ? pushed : servedAt;
        } finally {
            engine.unlock();
        }
        setup.peers.probes.creditSite(CallKind.PUSH, Math.max(1, items));
        afterPush(due);
    }

    @Override
    public void push(byte[] bytes, int pe) {
        push(0, bytes, pe, null);
    }

    /** Adds an item of bytes. One with a tag other than 0 is a reply. {@code onAdded} runs under the lock that orders the items. */
    void push(int tag, byte[] bytes, int pe, @Nullable Runnable onAdded) {
        boolean reply = tag != 0;
        if (bytes.length > MAX_ITEM_BYTES) {
            throw new IllegalArgumentException(
                    "an item of " + bytes.length + " bytes exceeds the limit of 1 GiB; push it in parts");
        }
        int words = 1 + Math.ceilDiv(bytes.length, Long.BYTES);
        lockFor(pe);
        boolean due;
        try {
            ItemBatch batch = reply ? batches.claimReply(pe, words) : batches.claim(pe, words);
            repliesPushed += reply ? 1 : 0;
            due = batch.length <= 1;
            batch.words[batch.length] = (long) tag << Integer.SIZE | bytes.length;
            MemorySegment.copy(bytes, 0, batch.memory, JAVA_BYTE, (batch.length + 1L) * Long.BYTES, bytes.length);
            batch.length += words;
            pushed++;
            if (onAdded != null) {
                onAdded.run();
            }
            if (batch.length > batches.batchWords) {
                batches.sendTowards(pe, reply);
            }
        } finally {
            engine.unlock();
        }
        CallKind kind = reply ? CallKind.REPLY : prompt ? CallKind.REMOTE_CALL : CallKind.PUSH;
        if (reply) {
            setup.peers.probes.countEarlier(kind, worldPe(pe), 1, bytes.length);
        } else {
            setup.peers.probes.count(kind, worldPe(pe), bytes.length);
        }
        afterPush(due && !(prompt && batches.waiting() == 0));
    }

    @Override
    public ItemCursor cursor() {
        return cursor;
    }

    @Override
    public void progress() {
        checkOpen();
        engine.lock();
        try {
            if (batches.isOwnBackedUp(batches.ownMark())) {
                // The handler may be far behind on another thread, so the producer buffer stays until that has caught
                // up.
                batches.flush();
            } else {
                sendOff();
            }
        } finally {
            engine.unlock();
        }
        waiter.poll();
        waiter.serve(false);
    }

    @Override
    public void drain() {
        checkOpen();
        checkOutsideHandler("drain");
        setup.owner.drain(this, setup.number);
        engine.lock();
        try {
            batches.nextEpoch();
        } finally {
            engine.unlock();
        }
    }

    /** Gives the items handled here, and then those pushed here: what the first have pushed is among the second. */
    public void count(long[] counts) {
        counts[HANDLED] = handled.get();
        engine.lock();
        try {
            flush();
            counts[PUSHED] = pushed;
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void close() {
        engine.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
            pushed += buffer.close();
            batches.clear();
            reportCounts();
            engine.collect(-setup.number, null);
        } finally {
            engine.unlock();
        }
        waiter.removeServer(this);
        setup.owner.forget(this);
        onClosed.run();
    }

    @Override
    public void discard() {
        account.discard();
        discarded = true;
        cursor.end = 0;
        close();
    }

    /** Tells whether items wait because too much of what the handler has pushed has yet to leave. */
    public boolean isPaused() {
        engine.lock();
        try {
            return batches.first() == null && batches.waiting() > 0;
        } finally {
            engine.unlock();
        }
    }

    private void reportCounts() {
        engine.lock();
        try {
            account.set(pushed - repliesPushed, handled.get() - repliesHandled.get());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public boolean hasWork(boolean pushing) {
        return !closed && (batches.hasReceived || (!pushing && (batches.hasBegun || buffer.isOpen)));
    }

    /** Hands the batches that are here to the handler. Unless the caller is {@code pushing}, all that has gathered leaves. */
    @Override
    public boolean advance(boolean pushing) {

        boolean worked = false;
        ItemBatch batch = null;
        for (int left = Math.max(1, batches.waiting()); ; left--) {
            engine.lock();
            try {
                if (batch != null && batch.cursor == batch.length && !closed) {
                    batches.finish(batch);
                }
                batch = left > 0 && !closed ? batches.first() : null;
                if (batch == null) {
                    boolean due = !pushing || (prompt && worked);
                    return (due && !closed && sendOff()) || worked;
                }
                if (batch.kind == ItemBatch.Kind.RELAYED) {
                    relay(batch);
                }
            } finally {
                engine.unlock();
            }
            worked = true;
            if (batch.kind != ItemBatch.Kind.RELAYED) {
                do {
                    handle(batch);
                } while (batch.cursor == batch.runEnd
                        && batch.cursor < batch.length
                        && !batches.isPaused()
                        && !discarded);
            }
        }
    }

    @Override
    public void onBacklog(LongSupplier bytes) {
        batches.pauseIfOverLimit(bytes);
    }

    int worldPe(int pe) {
        return setup.team.worldPe(pe);
    }

    private void countItems(int pe, int items) {
        setup.peers.probes.countEarlier(CallKind.PUSH, worldPe(pe), items, (long) items * itemWords * Long.BYTES);
    }

    boolean isClosed() {
        return closed;
    }

    void checkOutsideHandler(String call) {
        if (waiter.isInHandler()) {
            throw new IllegalStateException("a handler must not call " + call
                    + ", which would wait for handlers that cannot run; it may push and call without waiting");
        }
    }

    /** Sends what has gathered. While too much has yet to leave, the producer buffer stays, so that it fills and its pusher waits. */
    private boolean sendOff() {
        return (itemWords == 0 || !batches.isBackedUp()) && flush();
    }

    private boolean flush() {
        pushed += buffer.transferAll();
        return batches.flush();
    }

    private void relay(ItemBatch batch) {
        long[] words = batch.words;
        for (int at = 0; at < batch.length; ) {
            int pe = (int) words[at++];
            int length = itemWords > 0 ? itemWords : 1 + Math.ceilDiv((int) words[at], Long.BYTES);
            ItemBatch onward = batches.claimForwarded(batch.sender, pe, length);
            System.arraycopy(words, at, onward.words, onward.length, length);
            onward.length += length;
            at += length;
        }
        batch.cursor = batch.length;
    }

    /** An item whose handler throws counts as handled. After it, or at a pause, the rest of the batch stays first in line. */
    private void handle(ItemBatch batch) {
        if (batch.cursor == batch.runEnd && batch.cursor < batch.length) {
            long run = batch.words[batch.cursor++];
            batch.sender = (int) (run >> Integer.SIZE);
            batch.runEnd = batch.cursor + (int) run;
        }
        cursor.sender = batch.sender;
        cursor.thread = Thread.currentThread();
        int start = batch.cursor;
        long before = handled.getPlain();
        try {
            if (wordHandler != null) {
                handleWords(batch, wordHandler);
            } else {
                handleBytes(batch, requireNonNull(byteHandler));
            }
        } finally {
            cursor.thread = null;
            long items = itemWords > 0 ? (batch.cursor - start) / itemWords : byteItems - before;
            if (batch.kind == ItemBatch.Kind.REPLIES) {
                repliesHandled.setRelease(repliesHandled.getPlain() + items);
            }
            handled.set(before + items);
            if (closed) {
                reportCounts();
            }
        }
    }

    private void handleWords(ItemBatch batch, WordHandler handler) {
        cursor.position = batch.cursor;
        cursor.end = batches.isPaused() || discarded ? 0 : batch.runEnd;
        try {
            handler.handle(batch.words, cursor);
        } finally {
            batch.cursor = cursor.position;
        }
    }

    private void handleBytes(ItemBatch batch, ByteHandler handler) {
        boolean replies = batch.kind == ItemBatch.Kind.REPLIES;
        while (batch.cursor < batch.runEnd && (replies || !batches.isPaused()) && !discarded) {
            long header = batch.words[batch.cursor];
            int length = (int) header;
            byte[] bytes = length <= item.length ? item : new byte[length];
            item = length <= MAX_KEPT_ITEM ? bytes : item;
            MemorySegment.copy(batch.memory, JAVA_BYTE, (batch.cursor + 1L) * Long.BYTES, bytes, 0, length);
            batch.cursor += 1 + Math.ceilDiv(length, Long.BYTES);
            byteItems++;
            handler.handle((int) (header >> Integer.SIZE), bytes, length);
        }
    }

    /** Now and then a push serves the PE, and it waits while too much is backed up. A handler's push does neither. */
    private void afterPush(boolean due) {
        if ((!due && !batches.isBackedUp()) || waiter.isInHandler()) {
            return;
        }
        long mark = batches.ownMark();
        waiter.poll();
        waiter.serve(true);
        int round = 0;
        try (Region _ = waiter.enter(prompt ? CallKind.REMOTE_CALL : CallKind.PUSH, Probes.NO_PE)) {
            while (batches.isBackedUp() || batches.isOwnBackedUp(mark)) {
                round = waiter.serveOrIdle(round, Waiter.Wait.ANY_PE, true);
                if (waiter.asksWhy()) {
                    waiter.waitsFor(
                            "the handlers of earlier items, which run only in the calls that serve them",
                            Waiter.Awaited.HANDLERS);
                }
            }
        }
        waiter.done(round);
    }

    private void lockFor(int pe) {
        if (pe < 0 || pe >= nPes) {
            throw new IllegalArgumentException("PE " + pe + " is outside the team's 0.." + (nPes - 1));
        }
        engine.lock();
        try {
            checkOpen();
        } catch (RuntimeException e) {
            engine.unlock();
            throw e;
        }
    }

    private void checkOpen() {
        setup.peers.job.check();
        if (closed) {
            throw new IllegalStateException(
                    "the aggregator or Rpc was used after it was closed or its team was destroyed");
        }
    }
}
