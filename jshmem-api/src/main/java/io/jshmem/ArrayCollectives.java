package io.jshmem;

import static io.jshmem.ElementType.BYTE;
import static io.jshmem.ElementType.DOUBLE;
import static io.jshmem.ElementType.FLOAT;
import static io.jshmem.ElementType.INT;
import static io.jshmem.ElementType.LONG;
import static io.jshmem.ElementType.SHORT;
import static io.jshmem.spi.MappedRequest.returning;

import io.jshmem.spi.Operators;
import io.jshmem.spi.TeamCore;
import java.lang.reflect.Array;

/** The collectives of a {@link Team} on Java arrays, once for each element type. */
abstract sealed class ArrayCollectives permits CodecCollectives {
    ArrayCollectives() {}

    /** Returns the team's core, or throws if the team has been destroyed. */
    abstract TeamCore live();

    abstract int worldPe(int pe);

    /**
     * Combines the members' arrays, element by element, in place. Every member gets the same bits.
     *
     * @throws IllegalArgumentException on every member if their lengths, types or operators differ
     */
    public void reduce(ReduceOp op, long[] array) {
        live().values().reduce(checked(op, LONG, array), LONG, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, for bytes. */
    public void reduce(ReduceOp op, byte[] array) {
        live().values().reduce(checked(op, BYTE, array), BYTE, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, for shorts. */
    public void reduce(ReduceOp op, short[] array) {
        live().values().reduce(checked(op, SHORT, array), SHORT, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, for ints. */
    public void reduce(ReduceOp op, int[] array) {
        live().values().reduce(checked(op, INT, array), INT, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, for floats. */
    public void reduce(ReduceOp op, float[] array) {
        live().values().reduce(checked(op, FLOAT, array), FLOAT, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, for doubles. */
    public void reduce(ReduceOp op, double[] array) {
        live().values().reduce(checked(op, DOUBLE, array), DOUBLE, array);
    }

    /**
     * Copies the root's array into every other member's array.
     *
     * @throws IllegalArgumentException on every member if their lengths, types or roots differ
     */
    public void broadcast(long[] array, int root) {
        live().values().broadcast(LONG, array, checkRoot(root));
    }

    /** As {@link #broadcast(long[], int)}, for bytes. */
    public void broadcast(byte[] array, int root) {
        live().values().broadcast(BYTE, array, checkRoot(root));
    }

    /** As {@link #broadcast(long[], int)}, for shorts. */
    public void broadcast(short[] array, int root) {
        live().values().broadcast(SHORT, array, checkRoot(root));
    }

    /** As {@link #broadcast(long[], int)}, for ints. */
    public void broadcast(int[] array, int root) {
        live().values().broadcast(INT, array, checkRoot(root));
    }

    /** As {@link #broadcast(long[], int)}, for floats. */
    public void broadcast(float[] array, int root) {
        live().values().broadcast(FLOAT, array, checkRoot(root));
    }

    /** As {@link #broadcast(long[], int)}, for doubles. */
    public void broadcast(double[] array, int root) {
        live().values().broadcast(DOUBLE, array, checkRoot(root));
    }

    /** Returns the members' arrays, whose lengths may differ, concatenated in team order in a new array. */
    public long[] allGather(long[] array) {
        return (long[]) live().values().allGather(LONG, array);
    }

    /** As {@link #allGather(long[])}, for bytes. */
    public byte[] allGather(byte[] array) {
        return (byte[]) live().values().allGather(BYTE, array);
    }

    /** As {@link #allGather(long[])}, for shorts. */
    public short[] allGather(short[] array) {
        return (short[]) live().values().allGather(SHORT, array);
    }

    /** As {@link #allGather(long[])}, for ints. */
    public int[] allGather(int[] array) {
        return (int[]) live().values().allGather(INT, array);
    }

    /** As {@link #allGather(long[])}, for floats. */
    public float[] allGather(float[] array) {
        return (float[]) live().values().allGather(FLOAT, array);
    }

    /** As {@link #allGather(long[])}, for doubles. */
    public double[] allGather(double[] array) {
        return (double[]) live().values().allGather(DOUBLE, array);
    }

    /**
     * Sends block j of the array to member j, and returns a new array whose block i came from member i.
     *
     * @throws IllegalArgumentException on every member unless all arrays have the same length, which is a multiple of
     *     the team's size
     */
    public long[] alltoall(long[] array) {
        return (long[]) live().values().alltoall(LONG, array);
    }

    /** As {@link #alltoall(long[])}, for bytes. */
    public byte[] alltoall(byte[] array) {
        return (byte[]) live().values().alltoall(BYTE, array);
    }

    /** As {@link #alltoall(long[])}, for shorts. */
    public short[] alltoall(short[] array) {
        return (short[]) live().values().alltoall(SHORT, array);
    }

    /** As {@link #alltoall(long[])}, for ints. */
    public int[] alltoall(int[] array) {
        return (int[]) live().values().alltoall(INT, array);
    }

    /** As {@link #alltoall(long[])}, for floats. */
    public float[] alltoall(float[] array) {
        return (float[]) live().values().alltoall(FLOAT, array);
    }

    /** As {@link #alltoall(long[])}, for doubles. */
    public double[] alltoall(double[] array) {
        return (double[]) live().values().alltoall(DOUBLE, array);
    }

    /** As {@link #reduce(ReduceOp, long[])}, in place, but member i gets the result of members 0 to i. */
    public void inclusiveScan(ReduceOp op, long[] array) {
        live().values().scan(checked(op, LONG, array), LONG, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, for bytes. */
    public void inclusiveScan(ReduceOp op, byte[] array) {
        live().values().scan(checked(op, BYTE, array), BYTE, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, for shorts. */
    public void inclusiveScan(ReduceOp op, short[] array) {
        live().values().scan(checked(op, SHORT, array), SHORT, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, for ints. */
    public void inclusiveScan(ReduceOp op, int[] array) {
        live().values().scan(checked(op, INT, array), INT, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, for floats. */
    public void inclusiveScan(ReduceOp op, float[] array) {
        live().values().scan(checked(op, FLOAT, array), FLOAT, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, for doubles. */
    public void inclusiveScan(ReduceOp op, double[] array) {
        live().values().scan(checked(op, DOUBLE, array), DOUBLE, array, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long[])}, without member i's own part. Member 0 gets the operator's identity. */
    public void exclusiveScan(ReduceOp op, long[] array) {
        live().values().scan(checked(op, LONG, array), LONG, array, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long[])}, for bytes. */
    public void exclusiveScan(ReduceOp op, byte[] array) {
        live().values().scan(checked(op, BYTE, array), BYTE, array, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long[])}, for shorts. */
    public void exclusiveScan(ReduceOp op, short[] array) {
        live().values().scan(checked(op, SHORT, array), SHORT, array, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long[])}, for ints. */
    public void exclusiveScan(ReduceOp op, int[] array) {
        live().values().scan(checked(op, INT, array), INT, array, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long[])}, for floats. */
    public void exclusiveScan(ReduceOp op, float[] array) {
        live().values().scan(checked(op, FLOAT, array), FLOAT, array, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long[])}, for doubles. */
    public void exclusiveScan(ReduceOp op, double[] array) {
        live().values().scan(checked(op, DOUBLE, array), DOUBLE, array, false);
    }

    /** Starts a {@link #reduce(ReduceOp, long[])}, whose result is {@code array}. */
    public Pending<long[]> startReduce(ReduceOp op, long[] array) {
        return returning(live().values().startReduce(checked(op, LONG, array), LONG, array), array);
    }

    /** As {@link #startReduce(ReduceOp, long[])}, for bytes. */
    public Pending<byte[]> startReduce(ReduceOp op, byte[] array) {
        return returning(live().values().startReduce(checked(op, BYTE, array), BYTE, array), array);
    }

    /** As {@link #startReduce(ReduceOp, long[])}, for shorts. */
    public Pending<short[]> startReduce(ReduceOp op, short[] array) {
        return returning(live().values().startReduce(checked(op, SHORT, array), SHORT, array), array);
    }

    /** As {@link #startReduce(ReduceOp, long[])}, for ints. */
    public Pending<int[]> startReduce(ReduceOp op, int[] array) {
        return returning(live().values().startReduce(checked(op, INT, array), INT, array), array);
    }

    /** As {@link #startReduce(ReduceOp, long[])}, for floats. */
    public Pending<float[]> startReduce(ReduceOp op, float[] array) {
        return returning(live().values().startReduce(checked(op, FLOAT, array), FLOAT, array), array);
    }

    /** As {@link #startReduce(ReduceOp, long[])}, for doubles. */
    public Pending<double[]> startReduce(ReduceOp op, double[] array) {
        return returning(live().values().startReduce(checked(op, DOUBLE, array), DOUBLE, array), array);
    }

    /** Starts a {@link #broadcast(long[], int)}, whose result is {@code array}. */
    public Pending<long[]> startBroadcast(long[] array, int root) {
        return returning(live().values().startBroadcast(LONG, array, checkRoot(root)), array);
    }

    /** As {@link #startBroadcast(long[], int)}, for bytes. */
    public Pending<byte[]> startBroadcast(byte[] array, int root) {
        return returning(live().values().startBroadcast(BYTE, array, checkRoot(root)), array);
    }

    /** As {@link #startBroadcast(long[], int)}, for shorts. */
    public Pending<short[]> startBroadcast(short[] array, int root) {
        return returning(live().values().startBroadcast(SHORT, array, checkRoot(root)), array);
    }

    /** As {@link #startBroadcast(long[], int)}, for ints. */
    public Pending<int[]> startBroadcast(int[] array, int root) {
        return returning(live().values().startBroadcast(INT, array, checkRoot(root)), array);
    }

    /** As {@link #startBroadcast(long[], int)}, for floats. */
    public Pending<float[]> startBroadcast(float[] array, int root) {
        return returning(live().values().startBroadcast(FLOAT, array, checkRoot(root)), array);
    }

    /** As {@link #startBroadcast(long[], int)}, for doubles. */
    public Pending<double[]> startBroadcast(double[] array, int root) {
        return returning(live().values().startBroadcast(DOUBLE, array, checkRoot(root)), array);
    }

    final int checkRoot(int root) {
        worldPe(root);
        return root;
    }

    private static ReduceOp checked(ReduceOp op, ElementType type, Object array) {
        return Operators.check(op, type, Array.getLength(array));
    }
}
