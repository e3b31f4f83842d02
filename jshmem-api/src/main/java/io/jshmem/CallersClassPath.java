package io.jshmem;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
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
        // A directory on the module path stands for the jars in it.
        Stream<Path> modules = entries("jdk.module.path")
                .flatMap(entry ->
                        entry.toFile().isDirectory() ? Stream.of(entry, entry.resolve("*")) : Stream.of(entry));
        return Stream.concat(loaded, Stream.concat(entries("java.class.path"), modules))
                .distinct()
                .toList();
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
        String text = url.toString().replace(" ", "%20");
        if (text.startsWith("jar:")) {
            text = text.substring("jar:".length()).replaceFirst("!/$", "");
        }
        text = text.replaceFirst("^nested:(.*)/!", "file:$1!/");
        return text.startsWith("file:") ? Stream.of(Path.of(URI.create(text))) : Stream.empty();
    }
}
