package io.jshmem.conformance;

import io.jshmem.SymmetricArray;
import io.jshmem.exchange.Message;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The suite's checks. Each throws an {@link AssertionError} that gives the values. */
final class Expect {
    private Expect() {}

    static void that(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError("expected that " + what);
        }
    }

    static void equal(long expected, long actual, String what) {
        if (expected != actual) {
            throw new AssertionError(what + ": expected " + expected + ", but was " + actual);
        }
    }

    static void equal(Object expected, @Nullable Object actual, String what) {
        if (!expected.equals(actual)) {
            throw new AssertionError(what + ": expected " + expected + ", but was " + actual);
        }
    }

    static void equal(long[] expected, long[] actual, String what) {
        equal(expected.length, actual.length, what);
        int at = Arrays.mismatch(expected, actual);
        if (at >= 0) {
            equal(expected[at], actual[at], what + ", element " + at + " of " + actual.length);
        }
    }

    static void equal(byte[] expected, byte[] actual, String what) {
        equal(expected.length, actual.length, what);
        int at = Arrays.mismatch(expected, actual);
        if (at >= 0) {
            equal(expected[at], actual[at], what + ", byte " + at + " of " + actual.length);
        }
    }

    /** Checks that this PE's copy of an array holds exactly these bytes. */
    static void holds(byte[] expected, SymmetricArray<?, ?> array, String what) {
        equal(expected, Bytes.of(array), what);
    }

    /** Checks that a message holds exactly these bytes. */
    static void holds(byte[] expected, Message message, String what) {
        equal(expected, message.payload().bytes(), what);
    }

    static void illegalArgument(Runnable action, Object... parts) {
        refused(IllegalArgumentException.class, action, parts);
    }

    static void illegalState(Runnable action, Object... parts) {
        refused(IllegalStateException.class, action, parts);
    }

    static void outOfBounds(Runnable action, Object... parts) {
        refused(IndexOutOfBoundsException.class, action, parts);
    }

    /** Checks that an action throws, with each of the parts in its message. */
    static void refused(Class<? extends Throwable> type, Runnable action, Object... parts) {
        try {
            action.run();
        } catch (RuntimeException thrown) {
            String message = String.valueOf(thrown.getMessage());
            if (type.isInstance(thrown) && Stream.of(parts).allMatch(part -> message.contains(part.toString()))) {
                return;
            }
            throw new AssertionError(
                    "expected " + type.getSimpleName() + " naming " + List.of(parts) + ", but got " + thrown, thrown);
        }
        throw new AssertionError("expected " + type.getSimpleName() + ", but the call returned");
    }
}
