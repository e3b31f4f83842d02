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
 * One owner's files in the shared-memory folder. Their names share a prefix, and the owner holds a lock on one of them. The
 * kernel drops that lock however the process dies, so the next claim of the same user finds dead files and deletes them.
 */
public final class SharedMemoryFileOwner implements AutoCloseable {
    /** Closing any descriptor of a file drops the process's lock on it, so a process never looks at its own claims. */
    private static final String PROCESS = "-" + ProcessHandle.current().pid() + "." + startTicks() + "-";

    private static final String LOCK = "lock";

    private final Path folder;
    private final String prefix;
    private final FileChannel lock;
    private final UserPrincipal user;
    private final Thread cleaner = Thread.ofPlatform().name("jshmem-cleaner").unstarted(this::deleteFiles);

    private SharedMemoryFileOwner(Path folder, String prefix, FileChannel lock, UserPrincipal user) {
        this.folder = folder;
        this.prefix = prefix;
        this.lock = lock;
        this.user = user;
    }

    /** Makes a claim whose files start with {@code jshmem-<jobId>-}, and deletes those of this user's dead ones. */
    public static SharedMemoryFileOwner open(Path folder, String jobId, String owner) throws IOException {
        for (int attempt = 0; ; attempt++) {
            String prefix = "jshmem-" + jobId + PROCESS + owner + "." + attempt + "-";
            Path file = folder.resolve(prefix + LOCK);
            FileChannel lock = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), forUserAlone());
            UserPrincipal user = take(lock) ? ownerOf(file) : null;
            if (user != null) {
                SharedMemoryFileOwner claim = new SharedMemoryFileOwner(folder, prefix, lock, user);
                claim.sweep();
                return claim;
            }
            // Another process found the file before it was locked, and took it for dead.
            deleteTree(file);
            lock.close();
        }
    }

    public static FileAttribute<?> forUserAlone() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    }

    /** Returns the path for one of the owner's files or folders. */
    public Path file(String name) {
        return folder.resolve(prefix + name);
    }

    /** Has the files deleted if the JVM exits while the claim is open. */
    public void deleteAtExit() {
        Runtime.getRuntime().addShutdownHook(cleaner);
    }

    public void keepAtExit() {
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException exiting) {
            // The hook is running or has run, and deletes what is deleted already.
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
            // Then no sweep gets one either.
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

    private void sweep() {
        for (String name : names()) {
            Path other = folder.resolve(name);
            if (name.endsWith("-" + LOCK) && !name.contains(PROCESS) && isOurs(other)) {
                try (FileChannel channel = FileChannel.open(other, WRITE, NOFOLLOW_LINKS)) {
                    if (channel.tryLock() != null) {
                        delete(name.substring(0, name.length() - LOCK.length()));
                    }
                } catch (IOException | OverlappingFileLockException goneOrBeingSwept) {
                    // Nothing to do here.
                }
            }
        }
    }

    /** The lock goes last, so that a death in between leaves the rest to be found. */
    private void delete(String start) {
        for (String name : names()) {
            if (name.startsWith(start) && !name.equals(start + LOCK) && isOurs(folder.resolve(name))) {
                deleteTree(folder.resolve(name));
            }
        }
        deleteTree(folder.resolve(start + LOCK));
    }

    private static void deleteTree(Path path) {
        File[] inside = Files.isDirectory(path, NOFOLLOW_LINKS) ? path.toFile().listFiles() : null;
        for (int i = 0; inside != null && i < inside.length; i++) {
            deleteTree(inside[i].toPath());
        }
        boolean _ = path.toFile().delete();
    }

    /** Leaves out other programs' names, which this locale may be unable to spell. */
    private List<String> names() {
        List<String> names = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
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

    /** Tells apart processes with one id, as in containers. It is the 22nd field, and the second may hold blanks. */
    private static String startTicks() {
        String stat = String.join(" ", ProcFiles.lines(Path.of("/proc/self/stat")));
        return stat.isEmpty() ? "0" : stat.substring(stat.lastIndexOf(')')).split(" ")[20];
    }
}
