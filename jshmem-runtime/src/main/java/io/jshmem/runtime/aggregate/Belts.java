package io.jshmem.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.message.Collector;
import io.jshmem.runtime.message.Post;
import io.jshmem.spi.Content;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One aggregator's batches: those that fill, those on their way, and those that wait for the handler. The post's lock guards it. */
final class Belts implements Collector {
    /** About what the batches that fill may take together, and likewise those that wait to leave. */
    private static final int FILLING_BYTES = 1 << 20;

    private static final int FEWEST_BATCH_BYTES = 2 << 10;

    /** Arrivals wait for the handler up to this size, so that a PE in another kind of wait holds up nobody. */
    private static final long MOST_SHELVED_BYTES = 32 << 20;

    private static final int MOST_SPARE = 128;
    private static final int EPOCH_MASK = (1 << 30) - 1;

    private final Post post;
    private final Routing routing;
    private final long channel;
    final int batchWords;
    private final long mostUnsentBytes;
    private final Consumer<Batch> whenSent = this::onSent;

    /** By next hop: first those with that member's own items, then those with items that it passes on. */
    private final @Nullable Batch[] filling;

    /** The indices of {@link #filling} that may hold a batch. */
    private final int[] begun;

    private final boolean[] isBegun;
    private int begunCount;
    private final @Nullable Batch[] arriving;
    private final ArrayDeque<Batch> shelf = new ArrayDeque<>();

    /** What members have pushed after a drain that this PE is still in. */
    private final ArrayDeque<Batch> ahead = new ArrayDeque<>();

    private final ArrayDeque<Batch> spare = new ArrayDeque<>();
    private long shelvedBytes;
    private int epoch;
    private final AtomicLong unsentBytes = new AtomicLong();

    /** The bytes of all batches so far for this PE itself, and of those that have been handled. */
    private final AtomicLong ownBytes = new AtomicLong();

    private final AtomicLong ownBytesHandled = new AtomicLong();

    /** A hint, read without the lock, that there is something to handle or to send off. */
    volatile boolean stirred;

    Belts(Post post, Routing routing, long channel, int largestBatchBytes) {
        this.post = post;
        this.routing = routing;
        this.channel = channel;
        int share = Math.max(FEWEST_BATCH_BYTES, FILLING_BYTES / routing.batches());
        this.batchWords = Math.min(largestBatchBytes, share) / Long.BYTES;
        this.mostUnsentBytes = Math.min(FILLING_BYTES, 8 * Batch.bytesOf(batchWords) * routing.batches());
        this.filling = new Batch[2 * routing.next.length];
        this.begun = new int[filling.length];
        this.isBegun = new boolean[filling.length];
        this.arriving = new Batch[routing.next.length];
    }

    /** Returns a batch on the way to a member, with room for this many words behind its length. */
    Batch claim(int pe, int words) {
        int next = routing.next[pe];
        if (next == pe) {
            Batch batch = filling[pe];
            return batch != null && batch.length + words <= batch.words.length ? batch : renew(pe, words);
        }
        int index = routing.next.length + next;
        Batch batch = filling[index];
        if (batch == null || batch.length + 1 + words > batch.words.length) {
            batch = renew(index, 1 + words);
        }
        batch.words[batch.length++] = pe;
        return batch;
    }

    /** Adds a run of items for one member, each of so many words. */
    void addAll(int pe, long[] items, int from, int words, int itemWords) {
        boolean direct = routing.next[pe] == pe;
        for (int done = 0, count; done < words; done += count) {
            Batch batch = claim(pe, itemWords);
            int room = (batch.words.length - batch.length) & -itemWords;
            count = direct ? Math.min(room, words - done) : itemWords;
            System.arraycopy(items, from + done, batch.words, batch.length, count);
            batch.length += count;
        }
    }

    /** Sends the batch that is filling for a member. */
    void sendTowards(int pe) {
        int next = routing.next[pe];
        send(next == pe ? pe : routing.next.length + next);
    }

    /** Sends every batch that has begun to fill, and tells whether there was any. */
    boolean flush() {
        boolean any = begunCount > 0;
        while (begunCount > 0) {
            int index = begun[--begunCount];
            isBegun[index] = false;
            send(index);
        }
        stirred = !shelf.isEmpty();
        return any;
    }

    /** Tells whether the program should wait before it pushes more. Any thread may ask. */
    boolean isBackedUp() {
        return unsentBytes.get() > mostUnsentBytes;
    }

    /** Returns a mark for {@link #isOwnBackedUp}. What handlers push later does not count for it, so a wait for it ends. */
    long ownMark() {
        return ownBytes.get();
    }

    /** Tells whether too much of what this PE had pushed to itself at a mark is unhandled. Any thread may ask. */
    boolean isOwnBackedUp(long mark) {
        return mark - ownBytesHandled.get() > mostUnsentBytes;
    }

    int shelved() {
        return shelf.size();
    }

    /** Returns the batch that is to be handled next; it stays on the shelf until {@link #finish}. */
    @Nullable
    Batch first() {
        return shelf.peekFirst();
    }

    void finish(Batch batch) {
        shelf.remove(batch);
        shelvedBytes -= batch.bytes();
        if (batch.own) {
            ownBytesHandled.addAndGet(batch.bytes());
        }
        recycle(batch);
    }

    void nextEpoch() {
        epoch = (epoch + 1) & EPOCH_MASK;
        shelf.addAll(ahead);
        ahead.clear();
        stirred = true;
    }

    /** Drops all that has not left or not been handled, and tells whether there was any. */
    boolean discard() {
        boolean any = begunCount > 0 || !shelf.isEmpty() || !ahead.isEmpty();
        Arrays.fill(filling, null);
        Arrays.fill(isBegun, false);
        begunCount = 0;
        while (!shelf.isEmpty()) {
            finish(shelf.getFirst());
        }
        ahead.clear();
        spare.clear();
        return any;
    }

    @Override
    public boolean hasRoom() {
        return shelvedBytes < MOST_SHELVED_BYTES;
    }

    @Override
    public MemorySegment place(int pe, long bytes) {
        int words = (int) (bytes / Long.BYTES);
        Batch batch = shelvedBytes > FILLING_BYTES && isSparse(words) ? new Batch(post, words, whenSent) : take(words);
        arriving[pe] = batch;
        shelvedBytes += batch.bytes();
        return batch.memory;
    }

    @Override
    public void take(int pe, int tag, Content content, MemorySegment data, long bytes) {
        Batch batch = requireNonNull(arriving[pe]);
        arriving[pe] = null;
        batch.length = (int) (bytes / Long.BYTES);
        batch.relayed = (tag & 1) != 0;
        batch.epoch = tag >> 1;
        shelve(batch);
    }

    private Batch renew(int index, int words) {
        send(index);
        Batch batch = take(words);
        filling[index] = batch;
        if (!isBegun[index]) {
            isBegun[index] = true;
            begun[begunCount++] = index;
            stirred = true;
        }
        return batch;
    }

    private void send(int index) {
        Batch batch = filling[index];
        if (batch == null) {
            return;
        }
        filling[index] = null;
        boolean own = index == routing.rank;
        if (isSparse(batch.length) && (own ? isOwnBackedUp(ownMark()) : isBackedUp())) {
            batch = trim(batch);
        }
        batch.relayed = index >= routing.next.length;
        batch.epoch = epoch;
        if (own) {
            batch.own = true;
            ownBytes.addAndGet(batch.bytes());
            shelvedBytes += batch.bytes();
            shelve(batch);
            return;
        }
        unsentBytes.addAndGet(batch.bytes());
        post.start(batch.of(
                channel,
                index % routing.next.length,
                epoch << 1 | (batch.relayed ? 1 : 0),
                Content.RAW,
                batch.memory,
                (long) batch.length * Long.BYTES));
    }

    /** A long line of such batches would fill the memory with nothing, so there each takes only what it holds. */
    private boolean isSparse(int words) {
        return words < batchWords / 2;
    }

    private Batch trim(Batch roomy) {
        Batch tight = new Batch(post, roomy.length, whenSent);
        System.arraycopy(roomy.words, 0, tight.words, 0, roomy.length);
        tight.length = roomy.length;
        recycle(roomy);
        return tight;
    }

    private void onSent(Batch batch) {
        unsentBytes.addAndGet(-batch.bytes());
        recycle(batch);
    }

    private void shelve(Batch batch) {
        (batch.epoch == ((epoch + 1) & EPOCH_MASK) ? ahead : shelf).add(batch);
        stirred = true;
    }

    /** An item that is larger than a batch gets one of its own. */
    private Batch take(int words) {
        Batch batch = words <= batchWords ? spare.pollLast() : null;
        if (batch == null) {
            batch = new Batch(post, Math.max(words, batchWords), whenSent);
        }
        batch.length = 0;
        batch.cursor = 0;
        batch.own = false;
        return batch;
    }

    private void recycle(Batch batch) {
        if (batch.words.length == batchWords && spare.size() < MOST_SPARE + routing.next.length) {
            spare.add(batch);
        }
    }
}
