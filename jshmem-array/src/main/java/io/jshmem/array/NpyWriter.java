package io.jshmem.array;

import static java.util.Objects.requireNonNull;

import io.jshmem.Codec;
import io.jshmem.ShmemException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Saves an array to a {@code .npy} file: PE 0 creates a temporary file, all PEs write their shares, and PE 0 renames it. */
final class NpyWriter {
    /** As many symbolic links as Linux follows in one path. */
    private static final int MAX_LINKS = 40;

    /**
     * Shares meet at multiples of this, so that no two PEs write to one page. Linux's NFS client extends a write beyond the end
     * of the file to its whole page, with zeros, which would replace cells that another host has written.
     */
    private static final long SHARE_ALIGNMENT_BYTES = 1 << 20;

    private final BlockStorage<?, ?> storage;

    private final Path file;
    private final boolean isRoot;

    /** Makes the temporary file's name unique, so that a PE which finds it shares the directory with PE 0. */
    private final String token;

    /** The file to replace, once this PE has found it. */
    private Path target;

    private NpyWriter(BlockStorage<?, ?> storage, Path file) {
        this.storage = storage;

        this.file = file;
        this.target = file.toAbsolutePath();
        this.isRoot = storage.shmem.myPe() == 0;
        this.token = storage.shmem
                .world()
                .broadcast(
                        HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()), Codec.STRING, 0);
    }

    /** Collective. */
    static void save(BlockStorage<?, ?> storage, Path file) {
        new NpyWriter(storage, file).run();
    }

    private void run() {
        FileSteps steps = new FileSteps(storage.shmem, "save " + file);
        try {
            steps.run(() -> {
                findTarget();
                if (isRoot) {
                    create();
                }
            });
            steps.run(this::writeShare);
            steps.run(isRoot ? this::replace : () -> {});
        } catch (ShmemException failure) {
            try {
                Files.deleteIfExists(temporary());
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    private void create() throws IOException {
        Pattern leftOver = Pattern.compile(Pattern.quote("." + target.getFileName() + ".") + "\\p{XDigit}{16}\\.tmp");
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(
                directoryOf(target),
                entry -> leftOver.matcher(entry.getFileName().toString()).matches())) {
            for (Path entry : entries) {
                Files.deleteIfExists(entry);
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        Path temporary = Files.createFile(temporary());
        PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (old != null && Files.exists(target)) {
            Files.setPosixFilePermissions(temporary, old.readAttributes().permissions());
        }
    }

    private void writeShare() throws IOException {
        ByteBuffer header = NpyHeader.encode(storage.type, storage.partition.bounds);
        try (FileChannel channel = FileChannel.open(temporary(), StandardOpenOption.WRITE)) {
            if (isRoot) {
                FileChunks.writeFully(channel, header, 0);
            }
            writeCells(channel, header.capacity());
            channel.force(false);
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "it does not see the file that " + Agreement.name(storage.shmem, 0) + " created; "
                            + FileSteps.SHARING_ADVICE,
                    e);
        }
    }

    private void writeCells(FileChannel channel, long headerBytes) throws IOException {
        long from = startOfShare(storage.shmem.myPe(), headerBytes);
        long to = startOfShare(storage.shmem.myPe() + 1, headerBytes);
        if (from == to) {
            return;
        }
        FileChunks chunks = new FileChunks(storage.partition.bounds, storage.type, false);
        chunks.forEach(chunks.holding(from), chunks.holding(to - 1) + 1, (box, strides, buffer, offset) -> {
            storage.get(box, buffer, 0, strides);
            ByteBuffer own = buffer.asByteBuffer()
                    .limit((int) Math.min(buffer.byteSize(), to - offset))
                    .position((int) Math.max(0, from - offset));
            FileChunks.writeFully(channel, own, headerBytes + offset);
        });
    }

    /** Returns the first byte that a PE writes, counted from the first cell. */
    private long startOfShare(int pe, long headerBytes) {
        long cellBytes = storage.partition.bounds.size() * storage.type.byteSize();
        long units = Math.ceilDiv(headerBytes + cellBytes, SHARE_ALIGNMENT_BYTES);
        long start = Partition.startOfPart(units, storage.shmem.nPes(), pe) * SHARE_ALIGNMENT_BYTES;
        return Math.clamp(start - headerBytes, 0, cellBytes);
    }

    private void replace() throws IOException {
        Files.move(temporary(), target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Follows symbolic links, also to a file that does not exist yet. */
    private void findTarget() throws IOException {
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new IOException("its symbolic links form a loop");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (Files.exists(target)) {
            FileSteps.checkRegular(target);
            if (!Files.isWritable(target)) {
                throw new AccessDeniedException(file.toString());
            }
        }
    }

    private Path temporary() {
        return target.resolveSibling("." + target.getFileName() + "." + token + ".tmp");
    }

    private static Path directoryOf(Path absoluteFile) {
        return requireNonNull(absoluteFile.getParent());
    }
}
