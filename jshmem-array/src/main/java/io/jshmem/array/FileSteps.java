package io.jshmem.array;

import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** Runs the steps of a save or a load, each of which fails on every PE if it fails on one. */
final class FileSteps {
    static final String SHARING_ADVICE =
            "all PEs must name the same file, and their hosts must share its directory, as on a network file system";

    interface Step {
        void run() throws IOException;
    }

    private final Shmem shmem;
    private final String action;

    /** {@code action} is text such as {@code save grid.npy}. */
    FileSteps(Shmem shmem, String action) {
        this.shmem = shmem;
        this.action = action;
    }

    /** Collective. No PE returns before all have run the step. */
    void run(Step step) {
        IOException cause = null;
        try {
            step.run();
        } catch (IOException e) {
            cause = e;
        }
        String failure = Agreement.firstFailure(
                shmem,
                cause == null
                        ? null
                        : Agreement.name(shmem, shmem.myPe()) + " cannot " + action + ": " + reason(cause));
        if (failure != null) {
            throw new ShmemException(failure, cause);
        }
    }

    /** The JDK gives the commonest reasons only as the exception's class. */
    static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException missing -> "there is no such file or directory: " + missing.getFile();
            case AccessDeniedException denied -> "permission is denied for " + denied.getFile();
            default -> Objects.requireNonNullElse(e.getMessage(), e.toString());
        };
    }

    /** Refuses a directory, a device or a pipe, which could block a read for ever and must not be replaced. */
    static BasicFileAttributes checkRegular(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException("it is not a regular file");
        }
        return attributes;
    }
}
