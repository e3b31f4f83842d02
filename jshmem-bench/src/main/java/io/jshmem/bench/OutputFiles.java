package io.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses output files that cannot be written, before any time is spent, and without changing one that exists. */
final class OutputFiles {
    private final Map<Path, String> optionOf = new HashMap<>();

    private OutputFiles() {}

    /** Throws {@link IllegalArgumentException}, with a message for the user, at the first bad file. */
    static void check(BenchOptions options) {
        OutputFiles files = new OutputFiles();
        if (options.limits != null) {
            files.optionOf.put(options.limits.toAbsolutePath().normalize(), "--limits");
        }
        files.check("--json", options.json);
        files.check("--csv", options.csv);
        files.check("--hlog", options.hlog);
        files.check("--html", options.html);
        files.check("--native-json", options.twin.json());
    }

    private void check(String option, @Nullable Path file) {
        if (file == null) {
            return;
        }
        String other = optionOf.put(file.toAbsolutePath().normalize(), option);
        String fault = other != null ? other + " names the same file" : fault(file.toAbsolutePath());
        if (fault != null) {
            throw new IllegalArgumentException("cannot write " + option + " " + file + ": " + fault);
        }
    }

    private static @Nullable String fault(Path file) {
        Path folder = file.getParent();
        if (folder == null || Files.isDirectory(file)) {
            return "it is a folder";
        }
        if (!Files.isDirectory(folder)) {
            return "there is no folder " + folder;
        }
        if (Files.exists(file) || Files.isSymbolicLink(file)) {
            return Files.isWritable(file) ? null : "it is not writable";
        }
        try {
            Files.delete(Files.createFile(file));
            return null;
        } catch (IOException e) {
            return "it cannot be created (" + e + ")";
        }
    }
}
