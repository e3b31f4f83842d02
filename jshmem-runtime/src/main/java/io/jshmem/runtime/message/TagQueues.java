package io.jshmem.runtime.message;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue for each channel, PE and tag. The items bring their own links, so adding and removing allocate nothing and take
 * constant time, and an empty queue does not exist.
 */
final class TagQueues<T> {
    /** An item's place in one queue. */
    static final class Entry<T> {
        private final T item;
        private long channel;
        private int pe;
        private int tag;

        /** A queue is a ring. */
        private Entry<T> before = this;

        private Entry<T> after = this;

        /** Set on the first of a queue: the first of the bucket's next queue. */
        private @Nullable Entry<T> sibling;

        Entry(T item) {
            this.item = item;
        }
    }

    private List<@Nullable Entry<T>> buckets = emptyBuckets(16);
    private int queues;

    @Nullable
    T first(long channel, int pe, int tag) {
        Entry<T> head = queues == 0 ? null : head(channel, pe, tag);
        return head == null ? null : head.item;
    }

    void add(Entry<T> entry, long channel, int pe, int tag) {
        entry.channel = channel;
        entry.pe = pe;
        entry.tag = tag;
        Entry<T> head = head(channel, pe, tag);
        if (head != null) {
            entry.before = head.before;
            entry.after = head;
            head.before.after = entry;
            head.before = entry;
            return;
        }
        if (++queues > buckets.size()) {
            List<Entry<T>> heads = heads();
            buckets = emptyBuckets(2 * buckets.size());
            heads.forEach(this::link);
        }
        link(entry);
    }

    void remove(Entry<T> entry) {
        if (head(entry.channel, entry.pe, entry.tag) == entry) {
            unlink(entry);
            if (entry.after == entry) {
                queues--;
            } else {
                link(entry.after);
            }
        }
        entry.before.after = entry.after;
        entry.after.before = entry.before;
        entry.before = entry;
        entry.after = entry;
    }

    /** Returns an item for each entry. */
    List<T> all() {
        List<T> items = new ArrayList<>();
        for (Entry<T> head : heads()) {
            Entry<T> entry = head;
            do {
                items.add(entry.item);
                entry = entry.after;
            } while (entry != head);
        }
        return items;
    }

    private List<Entry<T>> heads() {
        List<Entry<T>> heads = new ArrayList<>();
        for (Entry<T> first : buckets) {
            for (Entry<T> head = first; head != null; head = head.sibling) {
                heads.add(head);
            }
        }
        return heads;
    }

    private @Nullable Entry<T> head(long channel, int pe, int tag) {
        Entry<T> head = buckets.get(bucket(channel, pe, tag));
        while (head != null && (head.channel != channel || head.pe != pe || head.tag != tag)) {
            head = head.sibling;
        }
        return head;
    }

    private void link(Entry<T> head) {
        head.sibling = buckets.set(bucket(head.channel, head.pe, head.tag), head);
    }

    private void unlink(Entry<T> head) {
        int bucket = bucket(head.channel, head.pe, head.tag);
        Entry<T> previous = requireNonNull(buckets.get(bucket));
        if (previous == head) {
            buckets.set(bucket, head.sibling);
        } else {
            while (previous.sibling != head) {
                previous = requireNonNull(previous.sibling);
            }
            previous.sibling = head.sibling;
        }
        head.sibling = null;
    }

    private int bucket(long channel, int pe, int tag) {
        long mixed = ((channel * 0xC2B2AE3D27D4EB4FL) ^ ((long) pe << 32) ^ tag) * 0x9E3779B97F4A7C15L;
        return (int) Math.unsignedMultiplyHigh(mixed, buckets.size());
    }

    private static <T> List<@Nullable Entry<T>> emptyBuckets(int count) {
        return new ArrayList<>(Collections.<@Nullable Entry<T>>nCopies(count, null));
    }
}
