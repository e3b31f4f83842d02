package io.jshmem.runtime.network.stream;

import io.jshmem.runtime.job.control.JobSecret;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.concurrent.ThreadLocalRandom;
import javax.crypto.Mac;

/**
 * What a PE derives from the job's secret. A stream is accepted only if it starts with a hello that proves the secret. Later
 * bytes are not signed, so whoever can read the traffic can forge it.
 *
 * <pre>
 *  0      4
 * | from | HMAC of: wire version, from, to, the receiver's nonce |
 * </pre>
 */
public final class StreamCredentials {
    public static final int HELLO_BYTES = 36;
    public static final int NOBODY = -1;

    private static final int WIRE_VERSION = 2;

    private final Mac mac;

    public StreamCredentials(byte[] secret) {
        mac = JobSecret.hmac(secret);
    }

    /** Returns a nonce for an {@link EndpointAddress}. It need not be secret. */
    public static long newNonce() {
        return ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
    }

    /** Returns the first 64 bits of a hello's proof, for a transport without connections, where each message carries it. */
    public long token(int from, int to, long nonceOfReceiver) {
        return ByteBuffer.wrap(hello(from, to, nonceOfReceiver)).getLong(Integer.BYTES);
    }

    /** Returns the number that marks datagrams for the PE with this nonce. Others are dropped unread. */
    public int streamId(long nonce) {
        return ByteBuffer.wrap(hello(NOBODY, NOBODY, nonce)).getInt(Integer.BYTES);
    }

    public byte[] hello(int from, int to, long nonceOfReceiver) {
        byte[] proof = mac.doFinal(ByteBuffer.allocate(20)
                .putInt(WIRE_VERSION)
                .putInt(from)
                .putInt(to)
                .putLong(nonceOfReceiver)
                .array());
        return ByteBuffer.allocate(HELLO_BYTES).putInt(from).put(proof).array();
    }

    /** Returns the PE whose genuine hello this is, or {@link #NOBODY}. */
    public int sender(byte[] hello, int to, long nonceOfReceiver) {
        int from = hello.length == HELLO_BYTES ? ByteBuffer.wrap(hello).getInt() : NOBODY;
        return from >= 0 && MessageDigest.isEqual(hello(from, to, nonceOfReceiver), hello) ? from : NOBODY;
    }
}
