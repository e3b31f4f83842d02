package io.jshmem.fabric;

import java.nio.ByteBuffer;

/**
 * The header of each libfabric message, in native byte order.
 *
 * <pre>
 *  0       8      12       14     16
 * | token | from | number | read | bytes of the stream ...
 * </pre>
 *
 * The token proves the job's secret. The number counts the messages with bytes that the sender has sent to this receiver before.
 * "Read" counts those that it has read from this receiver, and so returns credit. Both wrap around. A message without bytes only
 * returns credit.
 */
final class FabricHeader {
    static final int BYTES = 16;

    private static final int FROM = 8;
    private static final int NUMBER = 12;
    private static final int READ = 14;

    private FabricHeader() {}

    static void write(ByteBuffer pool, int at, long token, int from, int number, int read) {
        pool.putLong(at, token)
                .putInt(at + FROM, from)
                .putShort(at + NUMBER, (short) number)
                .putShort(at + READ, (short) read);
    }

    /** Makes sure that a receive which fails is not taken for a message from the slot's last sender. */
    static void erase(ByteBuffer pool, int at) {
        pool.putInt(at + FROM, -1);
    }

    static long token(ByteBuffer pool, int at) {
        return pool.getLong(at);
    }

    static int from(ByteBuffer pool, int at) {
        return pool.getInt(at + FROM);
    }

    /** Returns how far the message's number is ahead of {@code base}. */
    static int numberAfter(ByteBuffer pool, int at, int base) {
        return (short) (pool.getShort(at + NUMBER) - base);
    }

    /** Returns how far the message's count of read messages is ahead of {@code base}. */
    static int readAfter(ByteBuffer pool, int at, int base) {
        return (short) (pool.getShort(at + READ) - base);
    }
}
