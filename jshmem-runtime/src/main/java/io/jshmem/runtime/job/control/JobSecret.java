package io.jshmem.runtime.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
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
        return new JobSecret(randomText(24));
    }

    /** Returns a new public name for a job, which is safe in file names. */
    public static String newJobId() {
        return randomText(8);
    }

    private static String randomText(int bytes) {
        return HexFormat.of().formatHex(randomBytes(bytes));
    }

    /** Reads the kernel's generator, as {@code SecureRandom} does, without the time that loading the security providers takes. */
    public static byte[] randomBytes(int count) {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            new DataInputStream(random).readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new ShmemException("cannot read random bytes: " + e, e);
        }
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
}
