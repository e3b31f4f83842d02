package io.jshmem.layout;

import org.jspecify.annotations.Nullable;

/** A lower and an upper bound in bytes. Null stands for no bounds at all. Arithmetic that overflows throws. */
record Span(long lower, long upper) {
    /** Returns the bounds of {@code count} copies, of which the first is at {@code offset}. */
    static @Nullable Span repeat(@Nullable Span span, long offset, long count, long stride) {
        if (span == null || count == 0) {
            return null;
        }
        long last = Math.addExact(offset, Math.multiplyExact(count - 1, stride));
        return new Span(
                Math.addExact(span.lower, Math.min(offset, last)), Math.addExact(span.upper, Math.max(offset, last)));
    }

    static @Nullable Span union(@Nullable Span one, @Nullable Span other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return new Span(Math.min(one.lower, other.lower), Math.max(one.upper, other.upper));
    }

    long length() {
        return Math.subtractExact(upper, lower);
    }
}
