package io.jshmem.spi;

/** Turns values into bytes and back. Both ways throw unchecked exceptions that name the type. */
public interface Marshal<T> {
    /** The most bytes of a value: the length of the longest Java array. */
    int MAX_BYTES = Integer.MAX_VALUE - 8;

    byte[] encode(T value);

    T decode(byte[] bytes, int from, int length);

    /** Returns a name that is equal on PEs that use the same encoding, as far as that can be known. */
    String format();
}
