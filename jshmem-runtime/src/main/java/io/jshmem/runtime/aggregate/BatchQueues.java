package io.jshmem.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.core.ProgressEngine;
import io.jshmem.runtime.message.BufferLimit;
import io.jshmem.runtime.message.ChannelConsumer;
import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.spi.ItemCursor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One aggregator's batches: those that fill, those on their way, and those that wait for the handler. The message engine's lock guards it. */
final class BatchQueues implements ChannelConsumer {
    /** About what the batches that fill may take together, and likewise those that wait to leave. */
    private static final int FILLING_BYTES = 1 << 20;

    private static final int MIN_BATCH_BYTES = 2 << 10;

    private static final ItemBatch.Kind[] KINDS = ItemBatch.Kind.values();

    private static final int MAX_SPARE = 128;
    private static final int MAX_SPARE_BYTES = 4 << 20;
    private static final int EPOCH_MASK = (1 << 29) - 1;

    private final MessageEngine engine;
    private final ProgressEngine waiter;
    private final TwoHopRouting routing;
    private final long channel;
    private final ItemCursor cursor;
    final int batchWords;
    private final long maxUnsentBytes;
    private final Consumer<ItemBatch> whenSent = this::onSent;
    private final LongSupplier backlog = this::backlog;

    /** By kind, and then by next hop. */
    private final @Nullable ItemBatch[] filling;

    /** The indices of {@link #filling} that may hold a batch. */
    private final int[] begun;

    private final boolean[] isBegun;
    private int begunCount;
    private final @Nullable ItemBatch[] arriving;
    private final ArrayDeque<ItemBatch> received = new ArrayDeque<>();
    private final ArrayDeque<ItemBatch> replies = new ArrayDeque<>();

    /** What members have pushed after a drain that this PE is still in. */
    private final ArrayDeque<ItemBatch> ahead = new ArrayDeque<>();

    private final ArrayDeque<ItemBatch> spare = new ArrayDeque<>();
    /** Arrivals wait for the handler up to this limit, so that a PE in another kind of wait holds up nobody. */
    private final BufferLimit incoming;

    /** A handler's push cannot wait. Instead the handler pauses while more than this has yet to leave the aggregator that it pushed to. */
    private final BufferLimit outgoing;

    private long waitingBytes;
    private int epoch;
    private final AtomicLong ownReplyBytes = new AtomicLong();
    private final AtomicLong unsentBytes = new AtomicLong();

    /** The bytes of all batches so far for this PE itself, and of those that have been handled. */
    private final AtomicLong ownBytes = new AtomicLong();

    private final AtomicLong ownBytesHandled = new AtomicLong();

    /** Hints, read without the lock, that a batch waits for the handler, and that one has begun to fill. */
    boolean hasReceived;

    boolean hasBegun;

    /** The backlog that has paused the handler. The handler's thread uses it without the lock; a pause that is lost comes again. */
    private @Nullable LongSupplier pausedBy;

    BatchQueues(
            MessageEngine engine,
            ProgressEngine waiter,
            TwoHopRouting routing,
            long channel,
            int largestBatchBytes,
            ItemCursor cursor) {
        this.cursor = cursor;
        this.incoming = new BufferLimit(waiter);
        this.outgoing = new BufferLimit(waiter);
        this.engine = engine;
        this.waiter = waiter;
        this.routing = routing;
        this.channel = channel;
        int share = FILLING_BYTES / routing.batches();
        // A batch that fits an eager buffer takes one trip.
        share = Math.max(MIN_BATCH_BYTES, engine.eagerLimit() > 0 ? Math.min(share, engine.eagerLimit()) : share);
        this.batchWords = Math.min(largestBatchBytes, share) / Long.BYTES;
        this.maxUnsentBytes = Math.min(FILLING_BYTES, 8 * ItemBatch.bytesOf(batchWords) * routing.batches());
        this.filling = new ItemBatch[KINDS.length * routing.next.length];
        this.begun = new int[filling.length];
        this.isBegun = new boolean[filling.length];
        this.arriving = new ItemBatch[routing.next.length];
    }

    /** Returns a batch on the way to a member, with room for this many words behind its length. */
    ItemBatch claim(int pe, int words) {
        int index = indexFor(pe);
        if (index == pe) {
            return claimAt(pe, words);
        }
        ItemBatch batch = claimAt(index, 1 + words);
        batch.words[batch.length++] = pe;
        return batch;
    }

    /** Returns a batch with room for a relayed item, whose last run is that of the item's sender and counts the item. */
    ItemBatch claimForwarded(int sender, int pe, int words) {

        ItemBatch batch = claimAt(indexOf(ItemBatch.Kind.FORWARDED, pe), 1 + words);
        if (batch.length == 0 || batch.sender != sender) {
            batch.sender = sender;
            batch.cursor = batch.length++;
            batch.words[batch.cursor] = (long) sender << Integer.SIZE;
        }
        batch.words[batch.cursor] += words;
        return batch;
    }

    /** As {@link #claim}, for a reply. */
    ItemBatch claimReply(int pe, int words) {
        return claimAt(indexOf(ItemBatch.Kind.REPLIES, pe), words);
    }

    /** Sends items to another member with no copy here, if they can leave at once and nothing is ahead of them. */
    boolean trySend(int pe, MemorySegment items, int from, int words) {
        return pe != routing.rank
                && routing.next[pe] == pe
                && filling[pe] == null
                && !isSparse(words)
                && engine.trySend(
                        channel, pe, tag(ItemBatch.Kind.DIRECT), items, (long) from * Long.BYTES, words * Long.BYTES);
    }

    /** Adds a run of items for one member, each of so many words. */
    void addAll(int pe, long[] items, int from, int words, int itemWords) {
        boolean direct = routing.next[pe] == pe;
        for (int done = 0, count; done < words; done += count) {
            ItemBatch batch = claim(pe, itemWords);
            int room = (batch.words.length - batch.length) & -itemWords;
            count = direct ? Math.min(room, words - done) : itemWords;
            System.arraycopy(items, from + done, batch.words, batch.length, count);
            batch.length += count;
        }
    }

    /** Sends the batch that is filling with items or replies for a member. */
    void sendTowards(int pe, boolean reply) {
        send(reply ? indexOf(ItemBatch.Kind.REPLIES, pe) : indexFor(pe));
    }

    /** Sends every batch that has begun to fill, and tells whether there was any. */
    boolean flush() {
        boolean any = begunCount > 0;
        while (begunCount > 0) {
            int index = begun[--begunCount];
            isBegun[index] = false;
            send(index);
        }
        hasBegun = false;
        return any;
    }

    /** Tells whether the program should wait before it pushes more. Any thread may ask. */
    boolean isBackedUp() {
        return unsentBytes.get() > maxUnsentBytes;
    }

    /** Returns a mark for {@link #isOwnBackedUp}. What handlers push later does not count for it, so a wait for it ends. */
    long ownMark() {
        return ownBytes.get();
    }

    /** Tells whether too much of what this PE had pushed to itself at a mark is unhandled. Any thread may ask. */
    boolean isOwnBackedUp(long mark) {
        return mark - ownBytesHandled.get() > maxUnsentBytes;
    }

    int waiting() {
        return received.size() + replies.size();
    }

    /** Tells whether the handler is to take no further item but replies. */
    boolean isPaused() {
        return pausedBy != null;
    }

    /** Takes a backlog that the handler has added to. Of several the largest counts, so that none can keep growing. */
    void pauseIfOverLimit(LongSupplier backlogBytes) {
        LongSupplier earlier = pausedBy;
        if (backlogBytes.getAsLong() > Math.max(outgoing.bytes(), earlier == null ? 0 : earlier.getAsLong())) {
            pausedBy = backlogBytes;
            cursor.end = 0;
        }
    }

    /** Returns the batch that is to be handled next; it stays in its queue until {@link #finish}. */
    @Nullable
    ItemBatch first() {
        LongSupplier cause = pausedBy;
        if (cause != null && outgoing.admits(0, cause.getAsLong(), 0)) {
            outgoing.onResumed(0);
            pausedBy = null;
        }
        return !replies.isEmpty() || isPaused() ? replies.peekFirst() : received.peekFirst();
    }

    void finish(ItemBatch batch) {
        queueOf(batch).remove(batch);
        hasReceived = waiting() > 0;
        waitingBytes -= batch.bytes();
        if (batch.own) {
            ownBytesHandled.addAndGet(batch.bytes());
            if (batch.kind == ItemBatch.Kind.REPLIES) {
                ownReplyBytes.addAndGet(-batch.bytes());
            }
        }
        recycle(batch);
    }

    void nextEpoch() {
        epoch = (epoch + 1) & EPOCH_MASK;
        ahead.forEach(batch -> queueOf(batch).add(batch));
        ahead.clear();
        hasReceived = waiting() > 0;
    }

    /** Drops all that has not left or not been handled. */
    void clear() {
        Arrays.fill(filling, null);
        Arrays.fill(isBegun, false);
        begunCount = 0;
        List.copyOf(received).forEach(this::finish);
        List.copyOf(replies).forEach(this::finish);
        ahead.clear();
        spare.clear();
    }

    @Override
    public boolean hasRoom(int pe) {
        return incoming.admits(pe, waitingBytes, 0);
    }

    @Override
    public MemorySegment place(int pe, long bytes) {
        int words = (int) (bytes / Long.BYTES);
        ItemBatch batch =
                waitingBytes > FILLING_BYTES && isSparse(words) ? new ItemBatch(engine, words, whenSent) : take(words);
        arriving[pe] = batch;
        incoming.onResumed(pe);
        waitingBytes += batch.bytes();
        return batch.memory;
    }

    @Override
    public void take(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
        ItemBatch batch = requireNonNull(arriving[pe]);
        arriving[pe] = null;
        batch.length = (int) (bytes / Long.BYTES);
        batch.kind = KINDS[tag & 3];
        batch.epoch = tag >> 2;
        enqueue(batch, pe);
    }

    private int indexFor(int pe) {
        return routing.next[pe] == pe ? pe : indexOf(ItemBatch.Kind.RELAYED, routing.next[pe]);
    }

    private int indexOf(ItemBatch.Kind kind, int next) {
        return kind.ordinal() * routing.next.length + next;
    }

    private ItemBatch claimAt(int index, int words) {
        ItemBatch batch = filling[index];
        return batch != null && batch.length + words <= batch.words.length ? batch : renew(index, words);
    }

    /** Returns what handlers have made, and nobody has taken yet. Any thread may ask. */
    private long backlog() {
        return unsentBytes.get() + ownReplyBytes.get();
    }

    private ArrayDeque<ItemBatch> queueOf(ItemBatch batch) {
        return batch.kind == ItemBatch.Kind.REPLIES ? replies : received;
    }

    private ItemBatch renew(int index, int words) {
        send(index);
        ItemBatch batch = take(words);
        filling[index] = batch;
        if (!isBegun[index]) {
            isBegun[index] = true;
            begun[begunCount++] = index;
            hasBegun = true;
        }
        return batch;
    }

    private void send(int index) {
        ItemBatch batch = filling[index];
        if (batch == null) {
            return;
        }
        filling[index] = null;
        int next = index % routing.next.length;
        ItemBatch.Kind kind = KINDS[index / routing.next.length];
        if (next != routing.rank
                && batch.length <= batchWords
                && engine.trySend(channel, next, tag(kind), batch.memory, 0, batch.length * Long.BYTES)) {
            recycle(batch);
        } else {
            sendLater(batch, kind, next);
        }
    }

    private int tag(ItemBatch.Kind kind) {
        return epoch << 2 | kind.ordinal();
    }

    /** Queues a batch for this member's own handler, or for another member that has no room for it yet. */
    private void sendLater(ItemBatch full, ItemBatch.Kind kind, int next) {
        boolean own = next == routing.rank;
        ItemBatch batch = full;
        if (isSparse(batch.length) && (own ? isOwnBackedUp(ownMark()) : isBackedUp())) {
            batch = trim(batch);
        }
        batch.kind = kind;
        batch.epoch = epoch;
        if (own) {
            batch.own = true;
            ownBytes.addAndGet(batch.bytes());
            waitingBytes += batch.bytes();
            if (kind == ItemBatch.Kind.REPLIES) {
                ownReplyBytes.addAndGet(batch.bytes());
            }
            enqueue(batch, next);
        } else {
            unsentBytes.addAndGet(batch.bytes());
            engine.start(batch.of(
                    channel, next, tag(kind), MessageType.RAW, batch.memory, (long) batch.length * Long.BYTES));
        }
        waiter.onBacklog(backlog);
    }

    /** A long line of such batches would fill the memory with nothing, so there each takes only what it holds. */
    private boolean isSparse(int words) {
        return words < batchWords / 2;
    }

    private ItemBatch trim(ItemBatch roomy) {
        ItemBatch tight = new ItemBatch(engine, roomy.length, whenSent);
        System.arraycopy(roomy.words, 0, tight.words, 0, roomy.length);
        tight.length = roomy.length;
        recycle(roomy);
        return tight;
    }

    private void onSent(ItemBatch batch) {
        unsentBytes.addAndGet(-batch.bytes());
        recycle(batch);
    }

    private void enqueue(ItemBatch batch, int sender) {
        batch.sender = sender;
        batch.cursor = 0;
        batch.runEnd = batch.kind == ItemBatch.Kind.FORWARDED ? 0 : batch.length;
        (batch.epoch == ((epoch + 1) & EPOCH_MASK) ? ahead : queueOf(batch)).add(batch);
        hasReceived = waiting() > 0;
    }

    /** An item that is larger than a batch gets one of its own. */
    private ItemBatch take(int words) {
        ItemBatch batch = words <= batchWords ? spare.pollLast() : null;
        if (batch == null) {
            batch = new ItemBatch(engine, Math.max(words, batchWords), whenSent);
        }
        batch.length = 0;
        batch.cursor = 0;
        batch.own = false;
        return batch;
    }

    private void recycle(ItemBatch batch) {
        long limit = Math.min(MAX_SPARE, MAX_SPARE_BYTES / batch.bytes()) + routing.next.length;
        if (batch.words.length == batchWords && spare.size() < limit) {
            spare.add(batch);
        }
    }
}
