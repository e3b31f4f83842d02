package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Team} on values that a {@link Codec} encodes. */
abstract sealed class CodecCollectives extends ArrayCollectives permits Team {
    CodecCollectives() {}

    /** Returns the root's value on every member. The other members' values are ignored, and may be null. */
    public <T> T broadcast(@Nullable T value, Codec<T> codec, int root) {
        return live().values().broadcast(value, new CodecMarshal<>(codec), checkRoot(root));
    }

    /** Returns every member's value, in team order. */
    public <T> List<T> allGather(T value, Codec<T> codec) {
        return live().values().allGather(value, new CodecMarshal<>(codec));
    }

    /** Returns every member's value, in team order, on the root, and an empty list on the others. */
    public <T> List<T> gather(T value, Codec<T> codec, int root) {
        return live().values().gather(value, new CodecMarshal<>(codec), checkRoot(root));
    }

    /** Returns the i-th of the root's values on member i. The other members' lists are ignored, and may be null. */
    public <T> T scatter(@Nullable List<T> values, Codec<T> codec, int root) {
        return live().values().scatter(values, new CodecMarshal<>(codec), checkRoot(root));
    }

    /** Sends the j-th value to member j, and returns a list whose i-th value came from member i. */
    public <T> List<T> alltoall(List<T> values, Codec<T> codec) {
        return live().values().alltoall(values, new CodecMarshal<>(codec));
    }

    /**
     * Combines the members' values in team order, and returns the result to all. The operator must be associative, but
     * need not be commutative. It gets copies, so it may change and return either operand.
     */
    public <T> T reduce(T value, Codec<T> codec, BinaryOperator<T> operator) {
        return live().values().reduce(value, new CodecMarshal<>(codec), requireNonNull(operator));
    }
}
