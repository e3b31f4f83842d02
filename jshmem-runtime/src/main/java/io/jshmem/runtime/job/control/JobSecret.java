package io.jshmem.runtime.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret that the processes of one job share. It is never sent over the control plane: each side only proves that
 * it knows it.
 */
public final class JobSecret {
    private static final String ALGORITHM = "HmacSHA256";

    private final String text;

    public JobSecret(String text) {
        this.text = text;
    }

    public static JobSecret random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return new JobSecret(HexFormat.of().formatHex(bytes));
    }

    public static Mac hmac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    public String text() {
        return text;
    }

    /** Returns 32 bytes that depend on the secret and on {@code purpose}, and reveal neither. */
    public byte[] derive(String purpose) {
        return hmac(text.getBytes(UTF_8)).doFinal(purpose.getBytes(UTF_8));
    }

    /** Returns a public, file-name-safe name for the job. */
    public String jobId() {
        try {
            // A plain digest, because the launcher needs the name before it can start a PE, and the first HMAC takes 30
            // ms.
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(("job id " + text).getBytes(UTF_8)), 0, 8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
