package io.jshmem.launcher.remote;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * The directories that the launcher's paths start with. The JVM resolves symbolic links in them, but another host may
 * have only the names that the user typed.
 *
 * @param directory the launcher's working directory
 * @param typedDirectory the same directory as the user's shell names it
 * @param lib the installation's jars
 * @param conf the installation's settings
 */
public record PathMapping(String directory, String typedDirectory, String lib, String conf) {
    public static PathMapping here(Path lib, Path conf) {
        String real = Path.of("").toAbsolutePath().toString();
        String typed = System.getenv().getOrDefault("PWD", real);
        return new PathMapping(real, isSameDirectory(typed, real) ? typed : real, lib.toString(), conf.toString());
    }

    private static boolean isSameDirectory(String typed, String real) {
        try {
            return Path.of(typed).isAbsolute() && Files.isSameFile(Path.of(typed), Path.of(real));
        } catch (IOException | InvalidPathException stale) {
            return false;
        }
    }

    /** Translates one of the launcher's paths for the host whose directories are {@code own}. */
    String rename(String path, PathMapping own) {
        String installed = moved(moved(path, lib, own.lib), conf, own.conf);
        String typed = moved(path, directory, typedDirectory);
        if (!installed.equals(path) || typed.equals(path)) {
            return installed;
        }
        return new File(typed.replaceFirst("/\\*$", "")).exists() ? typed : path;
    }

    private static String moved(String path, String from, String to) {
        return path.equals(from) || path.startsWith(from + "/") ? to + path.substring(from.length()) : path;
    }
}
