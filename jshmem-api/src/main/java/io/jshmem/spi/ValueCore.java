package io.jshmem.spi;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives on the Java heap: on primitive arrays and on values. A call first compares the members' lengths or
 * formats, and then fails on all of them or on none.
 */
public interface ValueCore {
    void reduce(ReduceOp op, ElementType type, Object array);

    void scan(ReduceOp op, ElementType type, Object array, boolean inclusive);

    void broadcast(ElementType type, Object array, int root);

    /** Returns the members' arrays, joined in a new one. */
    Object allGather(ElementType type, Object array);

    /** Returns a new array. */
    Object alltoall(ElementType type, Object array);

    Request<?> startReduce(ReduceOp op, ElementType type, Object array);

    Request<?> startBroadcast(ElementType type, Object array, int root);

    <T> T broadcast(@Nullable T value, Marshal<T> marshal, int root);

    <T> List<T> allGather(T value, Marshal<T> marshal);

    <T> List<T> gather(T value, Marshal<T> marshal, int root);

    <T> T scatter(@Nullable List<T> values, Marshal<T> marshal, int root);

    <T> List<T> alltoall(List<T> values, Marshal<T> marshal);

    <T> T reduce(T value, Marshal<T> marshal, BinaryOperator<T> operator);
}
