package io.jshmem.runtime.udp;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * What a PE derives from the job's secret. Datagrams with another stream id are dropped unread, and a stream counts only
 * if its first message proves the secret. Later messages are not signed, so whoever can read the traffic can forge it.
 */
final class Credentials {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int NOBODY = -1;

    private final Mac mac;

    Credentials(byte[] secret) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    /** Returns the id of the streams to the PE with this nonce. */
    int streamId(long nonce) {
        return ByteBuffer.wrap(proof(NOBODY, NOBODY, 0, nonce)).getInt();
    }

    /** Returns a hello's word and data. The proof holds for one Aeron session between two PEs. */
    byte[] hello(int from, int to, int sessionId, long nonceOfReceiver) {
        byte[] proof = proof(from, to, sessionId, nonceOfReceiver);
        return ByteBuffer.allocate(Long.BYTES + proof.length)
                .order(ByteOrder.nativeOrder())
                .putLong(from)
                .put(proof)
                .array();
    }

    /** Tells whether a message is the hello of the PE that it names. */
    boolean isGenuine(Message message, int to, int sessionId, long nonceOfReceiver) {
        if (message.code() != Message.Code.HELLO || message.word(0) != (int) message.word(0) || message.word(0) < 0) {
            return false;
        }
        MemorySegment shown = message.data().asSlice(message.dataOffset(), message.dataBytes());
        return MessageDigest.isEqual(
                proof((int) message.word(0), to, sessionId, nonceOfReceiver), shown.toArray(ValueLayout.JAVA_BYTE));
    }

    private byte[] proof(int from, int to, int sessionId, long nonce) {
        return mac.doFinal(ByteBuffer.allocate(20)
                .putInt(from)
                .putInt(to)
                .putInt(sessionId)
                .putLong(nonce)
                .array());
    }
}
