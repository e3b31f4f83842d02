package io.jshmem.runtime.job.control;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;

/** Gives a parser randomly damaged copies of a message. */
public final class ByteDamage {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 500);
    private static final long SEED = Long.getLong("fuzz.seed", 1);

    /** Catches the errors that its parser may give. */
    public interface Reader {
        void read(byte[] bytes) throws IOException;
    }

    private ByteDamage() {}

    public static void feed(byte[] clean, Reader reader) {
        Random random = new Random(SEED);
        for (int round = 0; round < ROUNDS; round++) {
            byte[] bytes = damage(clean, random);
            try {
                reader.read(bytes);
            } catch (IOException | RuntimeException | Error crash) {
                throw new AssertionError(
                        "round " + round + ": " + HexFormat.of().formatHex(bytes), crash);
            }
        }
    }

    private static byte[] damage(byte[] clean, Random random) {
        byte[] bytes = clean.clone();
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(bytes.length);
            int count = random.nextInt(Math.min(12, bytes.length - at));
            switch (random.nextInt(8)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at + 1);
                case 1 -> System.arraycopy(bytes, random.nextInt(bytes.length - count), bytes, at, count);
                case 2 -> Arrays.fill(bytes, at, at + count, (byte) (random.nextBoolean() ? 0 : -1));
                case 3 -> bytes[at] = (byte) random.nextInt();
                default -> bytes[at] = (byte) random.nextInt(32);
            }
        }
        return bytes;
    }
}
