package io.jshmem.launcher.remote;

import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.PeCommandLine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The class-data sharing archive that the script keeps on each host, which shortens the start of a PE's JVM. */
public final class ClassCache {
    private static final Pattern OWN_CHOICE =
            Pattern.compile("-Xshare|-XX:[+-]?(AOT|Shared|ArchiveClasses|DumpLoaded)");

    private ClassCache() {}

    /**
     * A JVM whose other options are incompatible with the archive starts without it, and its warning about that is
     * turned off.
     */
    public static PeCommandLine addTo(PeCommandLine command) {
        String archive = System.getProperty("jshmemrun.cache");
        if (archive == null
                || !Files.exists(Path.of(archive))
                || !isCachedOrder(command.classPath())
                || command.optionsHere().stream().anyMatch(OWN_CHOICE.asPredicate())) {
            return command;
        }
        List<String> defaults = new ArrayList<>(
                List.of("-XX:AOTCache=" + Path.of(archive).toAbsolutePath(), "-Xlog:cds*=off,aot*=off"));
        defaults.addAll(command.jvm().defaults());
        return command.with(new JvmOptions(defaults, command.jvm().chosen()), command.cpusEach());
    }

    /** The cache holds Aeron's classes too, so it does not fit a program that brings its own. */
    private static boolean isCachedOrder(List<String> classPath) {
        return classPath.size() > 2 && classPath.get(2).endsWith("/aeron-client.jar");
    }
}
