package io.jshmem.bench.baseline;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary directory for native programs, and a runner whose log is in it. It is also removed if the JVM exits. */
final class BuildDirectory implements AutoCloseable {
    final Path path;
    final CommandRunner runner;
    private final Thread hook = new Thread(this::delete);

    BuildDirectory(HostLayout hosts) throws IOException {
        // Other hosts must see the program, and the working directory is what they share with this one.
        path = (hosts.logins().size() == 1
                        ? Files.createTempDirectory("jshmem-baseline-")
                        : Files.createTempDirectory(Path.of(""), "jshmem-baseline-"))
                .toAbsolutePath();
        runner = new CommandRunner(path.resolve("log"));
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        delete();
        ShutdownHooks.remove(hook);
    }

    private void delete() {
        File[] files = path.toFile().listFiles();
        Stream.of(files == null ? new File[0] : files).forEach(File::delete);
        path.toFile().delete();
    }
}
