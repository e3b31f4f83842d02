package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Waits and tests over a whole array or slice of this PE's copy. After a success the caller sees all that the writer
 * ordered before the matching write.
 *
 * <p>In {@code exclude}, true excludes an element; a null mask excludes none. The mask and {@code values} must be as
 * long as the array. Indices are relative to the array or slice. Repeated {@code Any} calls rotate among the elements
 * that match. A wait with a {@code limit} throws {@link ShmemTimeoutException} when it has passed.
 *
 * @param <A> the symmetric array's own type
 * @param <J> the Java array of the same elements
 */
public abstract sealed class WaitableArray<A extends WaitableArray<A, J>, J> extends SymmetricArray<A, J>
        permits SymmetricShortArray, SymmetricIntArray, SymmetricLongArray {
    /** Marks a test. No caller can pass this instance, as it is compared by identity. */
    private static final Duration NO_WAIT = Duration.ofNanos(-1);

    WaitableArray(ElementType type, Allocation block, long offset, long length, Context context) {
        super(type, block, offset, length, context);
    }

    abstract long elementOf(J array, int index);

    /** Waits until every included element has met the comparison. */
    public void waitUntilAll(Cmp cmp, long value) {
        all(cmp, value, null, null, null);
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a time limit. */
    public void waitUntilAll(Cmp cmp, long value, Duration limit) {
        all(cmp, value, null, null, requireNonNull(limit));
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with an exclusion mask. */
    public void waitUntilAll(Cmp cmp, long value, boolean @Nullable [] exclude) {
        all(cmp, value, null, exclude, null);
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with an exclusion mask and a time limit. */
    public void waitUntilAll(Cmp cmp, long value, boolean @Nullable [] exclude, Duration limit) {
        all(cmp, value, null, exclude, requireNonNull(limit));
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a value for each element. */
    public void waitUntilAll(Cmp cmp, J values) {
        all(cmp, 0, requireNonNull(values), null, null);
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a value for each element and a time limit. */
    public void waitUntilAll(Cmp cmp, J values, Duration limit) {
        all(cmp, 0, requireNonNull(values), null, requireNonNull(limit));
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a value for each element and an exclusion mask. */
    public void waitUntilAll(Cmp cmp, J values, boolean @Nullable [] exclude) {
        all(cmp, 0, requireNonNull(values), exclude, null);
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a value for each element, an exclusion mask and a time limit. */
    public void waitUntilAll(Cmp cmp, J values, boolean @Nullable [] exclude, Duration limit) {
        all(cmp, 0, requireNonNull(values), exclude, requireNonNull(limit));
    }

    /** Tells whether every included element meets the comparison; true if none is included. */
    public boolean testAll(Cmp cmp, long value) {
        return all(cmp, value, null, null, NO_WAIT);
    }

    /** As {@link #testAll(Cmp, long)}, with an exclusion mask. */
    public boolean testAll(Cmp cmp, long value, boolean @Nullable [] exclude) {
        return all(cmp, value, null, exclude, NO_WAIT);
    }

    /** As {@link #testAll(Cmp, long)}, with a value for each element. */
    public boolean testAll(Cmp cmp, J values) {
        return all(cmp, 0, requireNonNull(values), null, NO_WAIT);
    }

    /** As {@link #testAll(Cmp, long)}, with a value for each element and an exclusion mask. */
    public boolean testAll(Cmp cmp, J values, boolean @Nullable [] exclude) {
        return all(cmp, 0, requireNonNull(values), exclude, NO_WAIT);
    }

    /** Waits until an included element meets the comparison, and returns its index; -1 if none is included. */
    public long waitUntilAny(Cmp cmp, long value) {
        return any(cmp, value, null, null, null);
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a time limit. */
    public long waitUntilAny(Cmp cmp, long value, Duration limit) {
        return any(cmp, value, null, null, requireNonNull(limit));
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with an exclusion mask. */
    public long waitUntilAny(Cmp cmp, long value, boolean @Nullable [] exclude) {
        return any(cmp, value, null, exclude, null);
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with an exclusion mask and a time limit. */
    public long waitUntilAny(Cmp cmp, long value, boolean @Nullable [] exclude, Duration limit) {
        return any(cmp, value, null, exclude, requireNonNull(limit));
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a value for each element. */
    public long waitUntilAny(Cmp cmp, J values) {
        return any(cmp, 0, requireNonNull(values), null, null);
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a value for each element and a time limit. */
    public long waitUntilAny(Cmp cmp, J values, Duration limit) {
        return any(cmp, 0, requireNonNull(values), null, requireNonNull(limit));
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a value for each element and an exclusion mask. */
    public long waitUntilAny(Cmp cmp, J values, boolean @Nullable [] exclude) {
        return any(cmp, 0, requireNonNull(values), exclude, null);
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a value for each element, an exclusion mask and a time limit. */
    public long waitUntilAny(Cmp cmp, J values, boolean @Nullable [] exclude, Duration limit) {
        return any(cmp, 0, requireNonNull(values), exclude, requireNonNull(limit));
    }

    /** Returns the index of an included element that meets the comparison, or -1. */
    public long testAny(Cmp cmp, long value) {
        return any(cmp, value, null, null, NO_WAIT);
    }

    /** As {@link #testAny(Cmp, long)}, with an exclusion mask. */
    public long testAny(Cmp cmp, long value, boolean @Nullable [] exclude) {
        return any(cmp, value, null, exclude, NO_WAIT);
    }

    /** As {@link #testAny(Cmp, long)}, with a value for each element. */
    public long testAny(Cmp cmp, J values) {
        return any(cmp, 0, requireNonNull(values), null, NO_WAIT);
    }

    /** As {@link #testAny(Cmp, long)}, with a value for each element and an exclusion mask. */
    public long testAny(Cmp cmp, J values, boolean @Nullable [] exclude) {
        return any(cmp, 0, requireNonNull(values), exclude, NO_WAIT);
    }

    /** Waits until an included element meets the comparison, and returns the indices of all that do; none if none is included. */
    public long[] waitUntilSome(Cmp cmp, long value) {
        return some(cmp, value, null, null, null);
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a time limit. */
    public long[] waitUntilSome(Cmp cmp, long value, Duration limit) {
        return some(cmp, value, null, null, requireNonNull(limit));
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with an exclusion mask. */
    public long[] waitUntilSome(Cmp cmp, long value, boolean @Nullable [] exclude) {
        return some(cmp, value, null, exclude, null);
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with an exclusion mask and a time limit. */
    public long[] waitUntilSome(Cmp cmp, long value, boolean @Nullable [] exclude, Duration limit) {
        return some(cmp, value, null, exclude, requireNonNull(limit));
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a value for each element. */
    public long[] waitUntilSome(Cmp cmp, J values) {
        return some(cmp, 0, requireNonNull(values), null, null);
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a value for each element and a time limit. */
    public long[] waitUntilSome(Cmp cmp, J values, Duration limit) {
        return some(cmp, 0, requireNonNull(values), null, requireNonNull(limit));
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a value for each element and an exclusion mask. */
    public long[] waitUntilSome(Cmp cmp, J values, boolean @Nullable [] exclude) {
        return some(cmp, 0, requireNonNull(values), exclude, null);
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a value for each element, an exclusion mask and a time limit. */
    public long[] waitUntilSome(Cmp cmp, J values, boolean @Nullable [] exclude, Duration limit) {
        return some(cmp, 0, requireNonNull(values), exclude, requireNonNull(limit));
    }

    /** As {@link #waitUntilSome(Cmp, long)}, without allocating: fills {@code indices}, as long as this array, and returns the count. */
    public int waitUntilSome(long[] indices, Cmp cmp, long value, boolean @Nullable [] exclude) {
        return some(indices, cmp, value, null, exclude, null);
    }

    /** As {@link #waitUntilSome(Cmp, long)}, without allocating: fills {@code indices}, as long as this array, and returns the count. */
    public int waitUntilSome(long[] indices, Cmp cmp, J values, boolean @Nullable [] exclude) {
        return some(indices, cmp, 0, requireNonNull(values), exclude, null);
    }

    /** Returns the indices of the included elements that meet the comparison. */
    public long[] testSome(Cmp cmp, long value) {
        return some(cmp, value, null, null, NO_WAIT);
    }

    /** As {@link #testSome(Cmp, long)}, with an exclusion mask. */
    public long[] testSome(Cmp cmp, long value, boolean @Nullable [] exclude) {
        return some(cmp, value, null, exclude, NO_WAIT);
    }

    /** As {@link #testSome(Cmp, long)}, with a value for each element. */
    public long[] testSome(Cmp cmp, J values) {
        return some(cmp, 0, requireNonNull(values), null, NO_WAIT);
    }

    /** As {@link #testSome(Cmp, long)}, with a value for each element and an exclusion mask. */
    public long[] testSome(Cmp cmp, J values, boolean @Nullable [] exclude) {
        return some(cmp, 0, requireNonNull(values), exclude, NO_WAIT);
    }

    /** As {@link #testSome(Cmp, long)}, without allocating: fills {@code indices}, as long as this array, and returns the count. */
    public int testSome(long[] indices, Cmp cmp, long value, boolean @Nullable [] exclude) {
        return some(indices, cmp, value, null, exclude, NO_WAIT);
    }

    /** As {@link #testSome(Cmp, long)}, without allocating: fills {@code indices}, as long as this array, and returns the count. */
    public int testSome(long[] indices, Cmp cmp, J values, boolean @Nullable [] exclude) {
        return some(indices, cmp, 0, requireNonNull(values), exclude, NO_WAIT);
    }

    final long await(long offset, int width, Cmp cmp, long value, @Nullable Duration limit) {
        long start = start(limit);
        Waiter waiter = block.shmem.waiter;
        int round = 0;
        long seen = Memory.load(heap, offset, width);
        while (!cmp.holds(seen, value)) {
            if (expired(waiter, round, start, limit)) {
                throw new ShmemTimeoutException(
                        "the element is still " + seen + ", not " + cmp + " " + value + ", after " + limit);
            }
            if (waiter.asksWhy()) {
                explain(offset, cmp, value, seen);
            }
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
            seen = Memory.load(heap, offset, width);
        }
        met(round, offset, width);
        return seen;
    }

    /** Makes network progress if the test fails, so that a loop of tests behaves like a wait. */
    final boolean testAt(long offset, int width, Cmp cmp, long value) {
        boolean met = cmp.holds(Memory.load(heap, offset, width), value);
        if (met) {
            met(0, offset, width);
        } else {
            block.shmem.waiter.poll();
        }
        return met;
    }

    private void explain(long at, Cmp cmp, long value, long seen) {
        String element = length == 1 ? "a value" : "element " + ((at - offset) >> shift);
        block.shmem.waiter.waitsFor(element + " " + cmp + " " + value + "; it is " + seen, Waiter.Awaited.OTHER);
    }

    /** Ends a wait or a test that has succeeded. */
    private void met(int round, long offset, long bytes) {
        block.shmem.waiter.done(round);
        if (watch != null) {
            watch.onFlag(offset, bytes);
        }
    }

    private boolean all(
            Cmp cmp, long value, @Nullable J values, boolean @Nullable [] exclude, @Nullable Duration limit) {
        checkSet(value, values, exclude);
        long start = start(limit);
        int round = 0;
        for (long i = 0; i < length; i++) {
            while (included(exclude, i) && !meets(i, cmp, value, values)) {
                round = idle(round, start, limit, cmp);
                if (round == 0) {
                    return false;
                }
            }
        }
        met(round, offset, byteSize());
        return true;
    }

    private long any(Cmp cmp, long value, @Nullable J values, boolean @Nullable [] exclude, @Nullable Duration limit) {
        checkSet(value, values, exclude);
        long start = start(limit);
        int round = 0;
        do {
            boolean empty = true;
            long i = block.nextTurn(length);
            for (long left = length; left > 0; left--, i = i + 1 == length ? 0 : i + 1) {
                if (included(exclude, i)) {
                    empty = false;
                    if (meets(i, cmp, value, values)) {
                        met(round, offset, byteSize());
                        return i;
                    }
                }
            }
            round = empty ? 0 : idle(round, start, limit, cmp);
        } while (round != 0);
        return -1;
    }

    private long[] some(
            Cmp cmp, long value, @Nullable J values, boolean @Nullable [] exclude, @Nullable Duration limit) {
        long[] indices = new long[javaLength()];
        return Arrays.copyOf(indices, some(indices, cmp, value, values, exclude, limit));
    }

    private int some(
            long[] indices,
            Cmp cmp,
            long value,
            @Nullable J values,
            boolean @Nullable [] exclude,
            @Nullable Duration limit) {
        checkSet(value, values, exclude);
        if (indices.length < length) {
            throw new IllegalArgumentException(
                    "indices has room for " + indices.length + ", but the array has " + length + " elements");
        }
        long start = start(limit);
        int round = 0;
        do {
            boolean empty = true;
            int count = 0;
            for (long i = 0; i < length; i++) {
                if (included(exclude, i)) {
                    empty = false;
                    if (meets(i, cmp, value, values)) {
                        indices[count++] = i;
                    }
                }
            }
            if (count > 0) {
                met(round, offset, byteSize());
                return count;
            }
            round = empty ? 0 : idle(round, start, limit, cmp);
        } while (round != 0);
        return 0;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isTest(@Nullable Duration limit) {
        return limit == NO_WAIT;
    }

    private static long start(@Nullable Duration limit) {
        return limit == null || isTest(limit) ? 0 : System.nanoTime();
    }

    /** Tells whether the limit has passed, and if so ends the wait. A wait without a limit never reads the clock. */
    private static boolean expired(Waiter waiter, int round, long start, @Nullable Duration limit) {
        if (limit == null || System.nanoTime() - start < TimeUnit.NANOSECONDS.convert(limit)) {
            return false;
        }
        waiter.done(round);
        waiter.poll();
        return true;
    }

    /** Returns the next round of a wait, or 0 for a test, which ends here. */
    private int idle(int round, long start, @Nullable Duration limit, Cmp cmp) {
        Waiter waiter = block.shmem.waiter;
        if (isTest(limit)) {
            waiter.poll();
            return 0;
        }
        if (expired(waiter, round, start, limit)) {
            throw new ShmemTimeoutException("the wait for " + cmp + " on " + this + " was not met after " + limit);
        }
        if (waiter.asksWhy()) {
            waiter.waitsFor(cmp + " on " + this, Waiter.Awaited.OTHER);
        }
        return waiter.idle(round, Waiter.Wait.ANY_PE);
    }

    private static boolean included(boolean @Nullable [] exclude, long index) {
        return exclude == null || !exclude[(int) index];
    }

    private boolean meets(long index, Cmp cmp, long value, @Nullable J values) {
        long element = Memory.load(heap, offset + (index << shift), 1 << shift);
        return cmp.holds(element, values == null ? value : elementOf(values, (int) index));
    }

    private void checkSet(long value, @Nullable J values, boolean @Nullable [] exclude) {
        block.checkLive();
        int spare = Long.SIZE - (Byte.SIZE << shift);
        if (value << spare >> spare != value) {
            throw new IllegalArgumentException(
                    "the value " + value + " does not fit the elements of " + this + "; cast it");
        }
        if (values != null && lengthOf(values) != length) {
            throw new IllegalArgumentException("there are " + lengthOf(values) + " values for " + length + " elements");
        }
        if (exclude != null && exclude.length != length) {
            throw new IllegalArgumentException(
                    "the mask has " + exclude.length + " entries for " + length + " elements");
        }
    }
}
