package io.jshmem.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads the text files that users write. They are decoded as UTF-8, a leading byte-order mark is dropped, and malformed
 * bytes become U+FFFD, so that a comment in another encoding does no harm.
 */
public final class TextFiles {
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private TextFiles() {}

    /** Opens a file for reading. The caller closes the reader. */
    public static BufferedReader newReader(Path file) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8));
        try {
            reader.mark(1);
            if (reader.read() != BYTE_ORDER_MARK) {
                reader.reset();
            }
            return reader;
        } catch (IOException e) {
            reader.close();
            throw e;
        }
    }

    /** Returns the whole text of a file. */
    public static String read(Path file) throws IOException {
        try (BufferedReader reader = newReader(file)) {
            return reader.readAllAsString();
        }
    }
}
