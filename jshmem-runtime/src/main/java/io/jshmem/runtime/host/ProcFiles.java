package io.jshmem.runtime.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the kernel's text files. A missing file, as on systems other than Linux, reads as empty. */
public final class ProcFiles {
    private ProcFiles() {}

    public static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }

    /** Returns the first word after {@code key} on the line that starts with it, or an empty string. */
    static String word(Path file, String key) {
        for (String line : lines(file)) {
            if (line.startsWith(key)) {
                String rest = line.substring(key.length()).strip();
                return rest.indexOf(' ') < 0 ? rest : rest.substring(0, rest.indexOf(' '));
            }
        }
        return "";
    }
}
