package io.jshmem.launcher.remote;

import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.PeCommandLine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The AOT caches that the script keeps on each host, which shorten the start of a PE's JVM. */
public final class ClassCache {
    private static final Pattern OWN_CHOICE =
            Pattern.compile("-Xshare|-XX:[+-]?(AOT|Shared|ArchiveClasses|DumpLoaded)");

    private ClassCache() {}

    /**
     * A JVM whose other options are incompatible with the archive starts without it, and its warning about that is
     * turned off.
     */
    public static PeCommandLine addTo(PeCommandLine command) {
        String directory = System.getProperty("jshmemrun.cache");
        // The caches are made for jshmem on the class path.
        if (directory == null || !command.modulePath().isEmpty()) {
            return command;
        }
        Path archive = Path.of(directory, hasAeronFirst(command.classPath()) ? "network.aot" : "pe.aot");
        if (!Files.exists(archive) || command.optionsHere().stream().anyMatch(OWN_CHOICE.asPredicate())) {
            return command;
        }
        List<String> defaults =
                new ArrayList<>(List.of("-XX:AOTCache=" + archive.toAbsolutePath(), "-Xlog:cds*=off,aot*=off"));
        defaults.addAll(command.jvm().defaults());
        return command.with(new JvmOptions(defaults, command.jvm().chosen()), command.cpusEach());
    }

    /** A cache fits a class path that starts with the jars of its classes. A JVM loads all of them, so only one cache has Aeron's. */
    private static boolean hasAeronFirst(List<String> classPath) {
        return classPath.stream()
                .dropWhile(entry -> !entry.endsWith("/jshmem-runtime.jar"))
                .skip(1)
                .limit(1)
                .anyMatch(entry -> entry.endsWith("/aeron-client.jar"));
    }
}
