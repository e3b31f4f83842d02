package io.jshmem.launcher.remote;

import io.jshmem.runtime.job.PeCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The archive of a PE's classes that the script keeps on each host, to shorten a JVM's start. */
final class ClassCache {
    private static final Pattern OWN_CHOICE =
            Pattern.compile("-Xshare|-XX:[+-]?(AOT|Shared|ArchiveClasses|DumpLoaded)");

    private ClassCache() {}

    /** A JVM whose other options rule the archive out starts without it, and is told to say nothing of that. */
    static PeCommand addTo(PeCommand command) {
        String archive = System.getProperty("jshmemrun.cache");
        if (archive == null
                || !Files.exists(Path.of(archive))
                || command.jvmOptions().stream().anyMatch(OWN_CHOICE.asPredicate())) {
            return command;
        }
        List<String> options = new ArrayList<>(
                List.of("-XX:SharedArchiveFile=" + Path.of(archive).toAbsolutePath(), "-Xlog:cds*=off,aot*=off"));
        options.addAll(command.jvmOptions());
        return new PeCommand(
                options,
                command.classPath(),
                command.programJar(),
                command.mainClass(),
                command.args(),
                command.environment(),
                command.directory(),
                command.binding(),
                command.debugPort(),
                command.interactive());
    }
}
