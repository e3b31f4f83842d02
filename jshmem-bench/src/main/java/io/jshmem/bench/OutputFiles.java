package io.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that the output files can be written before the run starts, without changing one that exists. */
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
        files.check("--native-json", options.baseline.json());
    }

    private void check(String option, @Nullable Path file) {
        if (file == null) {
            return;
        }
        String other = optionOf.put(file.toAbsolutePath().normalize(), option);
        String problem = other != null ? other + " names the same file" : problem(file.toAbsolutePath());
        if (problem != null) {
            throw new IllegalArgumentException("cannot write " + option + " " + file + ": " + problem);
        }
    }

    private static @Nullable String problem(Path file) {
        Path directory = file.getParent();
        if (directory == null || Files.isDirectory(file)) {
            return "it is a directory";
        }
        if (!Files.isDirectory(directory)) {
            return "there is no directory " + directory;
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
