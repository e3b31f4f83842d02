package io.jshmem.runtime.host;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One owner's files in the shared-memory directory. Their names share a prefix, and the owner holds a lock on one of
 * them. The kernel releases that lock however the process dies, so the same user's next job can recognize stale files
 * and delete them.
 */
public final class SharedMemoryFileOwner implements AutoCloseable {
    /**
     * Closing any descriptor of a file releases the process's lock on it, so a process must never probe its own lock
     * files.
     */
    private static final String PROCESS = "-" + ProcessHandle.current().pid() + "." + startTicks() + "-";

    private static final String LOCK = "lock";

    private final Path directory;
    private final String prefix;
    private final FileChannel lock;
    private final UserPrincipal user;
    private final Thread cleaner = Thread.ofPlatform().name("jshmem-cleaner").unstarted(this::deleteFiles);

    private SharedMemoryFileOwner(Path directory, String prefix, FileChannel lock, UserPrincipal user) {
        this.directory = directory;
        this.prefix = prefix;
        this.lock = lock;
        this.user = user;
    }

    /** Creates an owner whose files start with {@code jshmem-<jobId>-}, and deletes this user's stale files. */
    public static SharedMemoryFileOwner open(Path directory, String jobId, String owner) throws IOException {
        for (int attempt = 0; ; attempt++) {
            String prefix = "jshmem-" + jobId + PROCESS + owner + "." + attempt + "-";
            Path file = directory.resolve(prefix + LOCK);
            FileChannel lock = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), ownerOnly());
            UserPrincipal user = take(lock) ? ownerOf(file) : null;
            if (user != null) {
                SharedMemoryFileOwner fileOwner = new SharedMemoryFileOwner(directory, prefix, lock, user);
                fileOwner.deleteStaleFiles();
                return fileOwner;
            }
            // Another process found the file before it was locked, and considered it stale.
            deleteTree(file);
            lock.close();
        }
    }

    public static FileAttribute<?> ownerOnly() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    }

    /** Returns the path for one of the owner's files or directories. */
    public Path file(String name) {
        return directory.resolve(prefix + name);
    }

    /** Creates one of the owner's directories, which no other user can enter. */
    public Path createDirectory(String name) throws IOException {
        return Files.createDirectory(
                file(name), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Arranges for the files to be deleted if the JVM exits before {@link #close}. */
    public void deleteAtExit() {
        Runtime.getRuntime().addShutdownHook(cleaner);
    }

    public void keepAtExit() {
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException exiting) {
            // The hook is running or has run, and deleting the files twice does no harm.
        }
    }

    /** Any thread may call it, any number of times. */
    public void deleteFiles() {
        delete(prefix);
    }

    @Override
    public void close() {
        deleteFiles();
        keepAtExit();
        try {
            lock.close();
        } catch (IOException e) {
            System.getLogger("io.jshmem").log(System.Logger.Level.WARNING, "cannot close " + file(LOCK), e);
        }
    }

    private static boolean take(FileChannel lock) {
        try {
            return lock.tryLock() != null;
        } catch (IOException noLocksHere) {
            // Without locks no other process can consider the files stale either.
            return true;
        }
    }

    /** Returns null if the file is gone. */
    private static @Nullable UserPrincipal ownerOf(Path path) throws IOException {
        try {
            return Files.getOwner(path, NOFOLLOW_LINKS);
        } catch (NoSuchFileException gone) {
            return null;
        }
    }

    private void deleteStaleFiles() {
        for (String name : names()) {
            Path other = directory.resolve(name);
            if (name.endsWith("-" + LOCK) && !name.contains(PROCESS) && isOurs(other)) {
                try (FileChannel channel = FileChannel.open(other, WRITE, NOFOLLOW_LINKS)) {
                    if (channel.tryLock() != null) {
                        delete(name.substring(0, name.length() - LOCK.length()));
                    }
                } catch (IOException | OverlappingFileLockException goneOrBeingDeleted) {
                    // Nothing to do here.
                }
            }
        }
    }

    /** The lock file is deleted last, so that the other files are still found if this process dies in between. */
    private void delete(String start) {
        for (String name : names()) {
            if (name.startsWith(start) && !name.equals(start + LOCK) && isOurs(directory.resolve(name))) {
                deleteTree(directory.resolve(name));
            }
        }
        deleteTree(directory.resolve(start + LOCK));
    }

    private static void deleteTree(Path path) {
        File[] inside = Files.isDirectory(path, NOFOLLOW_LINKS) ? path.toFile().listFiles() : null;
        for (int i = 0; inside != null && i < inside.length; i++) {
            deleteTree(inside[i].toPath());
        }
        boolean _ = path.toFile().delete();
    }

    /** Leaves out other programs' files, whose names may not be representable in this locale. */
    private List<String> names() {
        List<String> names = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(directory.toFile().list(), new String[0])) {
            if (name.startsWith("jshmem-")
                    && StandardCharsets.US_ASCII.newEncoder().canEncode(name)) {
                names.add(name);
            }
        }
        return names;
    }

    private boolean isOurs(Path path) {
        try {
            return user.equals(ownerOf(path));
        } catch (IOException hidden) {
            return false;
        }
    }

    /**
     * The start time distinguishes processes with the same id, as in containers. It is the 22nd field, and the second
     * may contain spaces.
     */
    private static String startTicks() {
        String stat = String.join(" ", ProcFiles.lines(Path.of("/proc/self/stat")));
        return stat.isEmpty() ? "0" : stat.substring(stat.lastIndexOf(')')).split(" ")[20];
    }
}
