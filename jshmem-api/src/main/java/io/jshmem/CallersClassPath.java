package io.jshmem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds where this JVM has its classes, for the PEs of a {@link ShmemJob}. */
final class CallersClassPath {
    private CallersClassPath() {}

    /**
     * Returns the JVM's class path and module path. A build tool or Spring Boot may have loaded the program and jshmem from
     * elsewhere, so the entries of their class loaders come first.
     */
    static List<Path> with(Class<?> program) {
        Stream<Path> loaded = Stream.of(program, ShmemJob.class)
                .flatMap(type -> type.getClassLoader() instanceof URLClassLoader loader
                        ? Stream.of(loader.getURLs())
                        : Stream.empty())
                .flatMap(CallersClassPath::pathOf);
        Stream<Path> modules = entries("jdk.module.path").flatMap(CallersClassPath::modulesAt);
        return Stream.concat(loaded, Stream.concat(entries("java.class.path"), modules))
                .distinct()
                .toList();
    }

    /** A directory on the module path is a module itself, or holds modules as jars or as directories. */
    static Stream<Path> modulesAt(Path entry) {
        File[] exploded = entry.toFile().listFiles(child -> new File(child, "module-info.class").isFile());
        return exploded == null
                ? Stream.of(entry)
                : Stream.concat(
                        Stream.of(entry, entry.resolve("*")),
                        Stream.of(exploded).map(File::toPath).sorted());
    }

    private static Stream<Path> entries(String property) {
        return Stream.of(System.getProperty(property, "").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of);
    }

    /**
     * Gives an entry inside a jar as {@code app.jar!/lib/x.jar}. Its URL is {@code jar:file:app.jar!/lib/x.jar!/} or, since Spring
     * Boot 3.2, {@code jar:nested:app.jar/!lib/x.jar!/}.
     */
    private static Stream<Path> pathOf(URL url) {
        String text = url.toString();
        if (text.startsWith("jar:")) {
            text = text.substring("jar:".length()).replaceFirst("!/$", "");
        }
        text = text.replaceFirst("^nested:(.*)/!", "file:$1!/");
        if (!text.startsWith("file:")) {
            return Stream.empty();
        }
        // A class loader also takes URLs that are no URIs: relative ones, and those with characters that are not
        // escaped.
        String escaped = text.replaceFirst("^file:(//[^/]*)?", "")
                .replaceAll("%(?!\\p{XDigit}{2})", "%25")
                .replace("+", "%2B");
        return Stream.of(Path.of(URLDecoder.decode(escaped, UTF_8)).toAbsolutePath());
    }
}
