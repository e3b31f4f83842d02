package io.jshmem.runtime.job.control;

import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Mac;

/**
 * Signs or verifies the frames in one direction of one control connection. The key is derived from the job's secret and
 * the nonces of both ends, and each signature also covers the frame's sequence number. So a frame cannot be replayed on
 * another connection, and a program that relays the handshake cannot insert frames. Not thread-safe.
 */
final class FrameSigner {
    static final int SIGNATURE_BYTES = 16;
    static final int NONCE_BYTES = 16;

    private final Mac mac;
    private long frames;

    private FrameSigner(JobSecret secret, String sender, byte[] greeting, byte[] hello) {
        HexFormat hex = HexFormat.of();
        this.mac =
                JobSecret.hmac(secret.derive(String.join(" ", sender, hex.formatHex(greeting), hex.formatHex(hello))));
    }

    /** Returns the signer of the client's frames, given the data of the greeting and of the hello. */
    static FrameSigner ofClient(JobSecret secret, byte[] greeting, byte[] hello) {
        return new FrameSigner(secret, "client", greeting, hello);
    }

    static FrameSigner ofServer(JobSecret secret, byte[] greeting, byte[] hello) {
        return new FrameSigner(secret, "server", greeting, hello);
    }

    /** Encodes an address for a hello frame. */
    static byte[] endpoint(InetSocketAddress address) {
        byte[] ip = address.getAddress().getAddress();
        return ByteBuffer.allocate(ip.length + Short.BYTES)
                .put(ip)
                .putShort((short) address.getPort())
                .array();
    }

    /** Returns the next frame with its signature appended to its data. */
    ControlFrame sign(ControlFrame frame) {
        byte[] data = Arrays.copyOf(frame.data(), frame.data().length + SIGNATURE_BYTES);
        System.arraycopy(signature(frame), 0, data, frame.data().length, SIGNATURE_BYTES);
        return new ControlFrame(frame.type(), frame.number(), data);
    }

    /** Returns the next frame without its signature, or throws if the signature is wrong. */
    ControlFrame check(ControlFrame signed) throws ProtocolException {
        ControlFrame frame = new ControlFrame(signed.type(), signed.number(), unsignedData(signed));
        byte[] given = Arrays.copyOfRange(signed.data(), frame.data().length, signed.data().length);
        if (!MessageDigest.isEqual(signature(frame), given)) {
            throw new ProtocolException("a control frame was not signed with this job's secret");
        }
        return frame;
    }

    static byte[] unsignedData(ControlFrame signed) {
        return Arrays.copyOf(signed.data(), Math.max(0, signed.data().length - SIGNATURE_BYTES));
    }

    private byte[] signature(ControlFrame frame) {
        mac.update(ByteBuffer.allocate(Long.BYTES).putLong(frames++).array());
        mac.update(frame.prefix());
        return Arrays.copyOf(mac.doFinal(frame.data()), SIGNATURE_BYTES);
    }
}
