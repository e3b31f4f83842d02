package io.jshmem.runtime.job.launch;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.control.JobSecret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Temporary copies of the class path entries that lie inside a jar, as {@code app.jar!/BOOT-INF/lib/solver.jar} does in a Spring Boot
 * application. A JVM's own class loader cannot read those.
 */
final class NestedClassPath implements AutoCloseable {
    private static final String SEPARATOR = "!/";

    private @Nullable SharedMemoryFileOwner files;
    private int copies;

    /** Returns a path for the entry that a JVM can read, which is the entry itself unless it is nested. */
    Path resolve(Path entry) {
        String[] parts = entry.toString().split(SEPARATOR, 2);
        if (parts.length < 2 || Files.exists(entry) || !Files.isRegularFile(Path.of(parts[0]))) {
            return entry;
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try (ZipFile jar = new ZipFile(parts[0])) {
            if (files == null) {
                files = SharedMemoryFileOwner.open(temporary, JobSecret.newJobId(), "classes");
                files.deleteAtExit();
            }
            Path directory = files.createDirectory(Integer.toString(copies++)).normalize();
            for (ZipEntry member : Collections.list(jar.entries())) {
                if (!member.isDirectory() && (member.getName() + "/").startsWith(parts[1] + "/")) {
                    copy(jar, member, directory);
                }
            }
            return directory.resolve(parts[1]);
        } catch (IOException e) {
            throw new ShmemException(
                    "cannot unpack " + entry + " for the PEs into " + temporary + " (java.io.tmpdir): " + e, e);
        }
    }

    private static void copy(ZipFile jar, ZipEntry member, Path directory) throws IOException {
        Path target = directory.resolve(member.getName()).normalize();
        if (!target.startsWith(directory)) {
            throw new IOException("the name " + member.getName() + " leads out of the jar");
        }
        Files.createDirectories(target.resolveSibling(""));
        try (InputStream in = jar.getInputStream(member)) {
            Files.copy(in, target);
        }
    }

    @Override
    public void close() {
        if (files != null) {
            files.close();
        }
    }
}
