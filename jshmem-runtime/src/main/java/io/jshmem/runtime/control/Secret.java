package io.jshmem.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** What the members of one job share. It never crosses the control plane: each side proves that it knows it. */
public final class Secret {
    private final String text;

    public Secret(String text) {
        this.text = text;
    }

    public static Secret random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    public String text() {
        return text;
    }

    /** Returns 32 bytes that depend on the secret and on {@code purpose}, and reveal neither. */
    public byte[] derive(String purpose) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(digest.digest(purpose.getBytes(UTF_8)));
            return digest.digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    /** Returns a public, file-name-safe name for the job. */
    public String jobId() {
        return HexFormat.of().formatHex(derive("job id"), 0, 8);
    }

    /** Answers a challenge. The type and number are included so that an answer cannot serve in another role. */
    byte[] proof(Frame.Type type, int number, byte[] challenge) {
        return derive(String.join(
                " ", type.name(), Integer.toString(number), HexFormat.of().formatHex(challenge)));
    }
}
