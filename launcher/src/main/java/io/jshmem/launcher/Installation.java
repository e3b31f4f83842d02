package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.launcher.remote.PathMapping;
import io.jshmem.runtime.settings.ConfigFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The location of this copy of jshmem, which is a checkout or an unpacked archive. The script passes it in system
 * properties.
 *
 * @param script the {@code jshmemrun} script, which other hosts run at the same path
 */
record Installation(Path script, Path lib, Path conf) {
    PathMapping pathMapping() {
        return PathMapping.here(lib, conf);
    }

    /** Returns the script as the user named it, perhaps through links. */
    Path typedScript() {
        return Path.of(System.getProperty("jshmemrun.typed", script.toString()));
    }

    static Installation find() {
        return new Installation(path("jshmemrun.script"), path("jshmemrun.lib"), path("jshmemrun.conf"));
    }

    private static Path path(String property) {
        return Path.of(Objects.requireNonNull(System.getProperty(property), "start the launcher with jshmemrun"));
    }

    /** Returns jshmem's own jars. They come first on every PE's class path, so that they match the launcher. */
    List<String> core() {
        return jars("jshmem-(api|array|runtime)");
    }

    /** Returns Aeron and Agrona, in the order that their class cache was made with. */
    List<String> network() {
        return jars("aeron-(client|driver)|agrona");
    }

    /** Returns the runtime's other libraries. */
    List<String> libraries() {
        return jars("aeron-annotations|jshmem-fabric");
    }

    /** Returns all that the benchmarks need beyond {@link #core} and {@link #network}. */
    List<String> benchmarks() {
        return jars("(?!jshmem-(api|array|runtime|launcher)|aeron-(client|driver)|agrona).*");
    }

    private List<String> jars(String pattern) {
        Pattern name = Pattern.compile("(" + pattern + ")\\.jar");
        try (Stream<Path> files = Files.list(lib)) {
            return files.filter(
                            file -> name.matcher(file.getFileName().toString()).matches())
                    .map(Path::toString)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new ShmemException("cannot list jshmem's jars: " + e, e);
        }
    }

    Path settingsFile() {
        return conf.resolve("jshmem.properties");
    }

    /** Returns the options in conf/jvm.options, which has one per line. */
    List<String> jvmOptions() {
        Path file = conf.resolve("jvm.options");
        Pattern comment = Pattern.compile("(^|\\s)#.*");
        List<String> options = (Files.exists(file) ? ConfigFiles.read(file, "options file") : "")
                .lines()
                .map(line -> comment.matcher(line).replaceFirst("").strip())
                .filter(line -> !line.isEmpty())
                .flatMap(line -> Stream.of(line.split("\\s+(?=-)")))
                .map(option -> option.replaceFirst("^(--[\\w-]+)\\s+", "$1="))
                .toList();
        for (String option : options) {
            ConfigFiles.requireUtf8(option, file.toString());
            if (!option.startsWith("-")) {
                throw new ShmemException(file + ": '" + option + "' is not a JVM option; start a comment with #");
            }
        }
        return options;
    }
}
