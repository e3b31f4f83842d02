package io.jshmem.runtime.settings;

import io.jshmem.ShmemException;
import io.jshmem.spi.TextFiles;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small text files that configure a job: the settings file, a hostfile and {@code jvm.options}. */
public final class ConfigFiles {
    private static final int MAX_CHARS = 1 << 20;

    private ConfigFiles() {}

    /** Returns a file's text. {@code kind} names the file in messages, as in "hostfile". */
    public static String read(Path file, String kind) {
        StringBuilder text = new StringBuilder();
        char[] chunk = new char[8192];
        try (Reader reader = TextFiles.newReader(file)) {
            for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
                if (text.append(chunk, 0, count).length() > MAX_CHARS) {
                    throw new ShmemException("the " + kind + " " + file + " is larger than the limit of 1 MiB");
                }
            }
            return text.toString();
        } catch (NoSuchFileException e) {
            throw new ShmemException("there is no " + kind + " " + file, e);
        } catch (IOException e) {
            throw new ShmemException("cannot read the " + kind + " " + file + ": " + e, e);
        }
    }

    /** Throws if an entry of such a file was saved in another encoding, such as UTF-16. Comments need no such check. */
    public static void requireUtf8(String entry, String where) {
        if (entry.contains("\0") || entry.contains("\uFFFD")) {
            throw new ShmemException(where + ": this is not UTF-8 text; save the file as UTF-8");
        }
    }
}
