package io.jshmem.array;

import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Loads an array from a {@code .npy} file. */
final class NpyReader {
    private NpyReader() {}

    static Distribution distributionOf(Path file) {
        try (FileChannel channel = open(file)) {
            return NpyHeader.read(channel).checkedShape();
        } catch (IOException e) {
            throw new ShmemException("cannot read " + file + ": " + FileSteps.reason(e), e);
        }
    }

    /** Collective. */
    static void load(BlockStorage<?, ?> storage, Path file) {
        Shmem shmem = storage.shmem;
        String version = versionOf(file);
        String difference = Agreement.difference(shmem, version);
        if (difference != null) {
            throw new ShmemException("cannot load " + file + ": " + difference + "; " + FileSteps.SHARING_ADVICE);
        }
        FileSteps steps = new FileSteps(shmem, "load " + file);
        // No cell changes until every PE has found the header right.
        steps.run(() -> {
            try (FileChannel channel = open(file)) {
                NpyHeader.read(channel).checkHolds(storage.type, storage.partition.bounds);
            }
        });
        steps.run(() -> {
            try (FileChannel channel = open(file)) {
                if (!versionOf(file).equals(version)) {
                    throw new IOException("another program changed it during the load");
                }
                readShare(storage, channel);
            } finally {
                shmem.quiet();
            }
        });
    }

    private static void readShare(BlockStorage<?, ?> storage, FileChannel channel) throws IOException {
        NpyHeader header = NpyHeader.read(channel);
        ValueLayout bits = storage.type.byteSize() == Long.BYTES ? ValueLayout.JAVA_LONG : ValueLayout.JAVA_INT;
        FileChunks chunks = new FileChunks(storage.partition.bounds, storage.type, header.fortranOrder());
        Shmem shmem = storage.shmem;
        chunks.forEach(
                Partition.startOfPart(chunks.count(), shmem.nPes(), shmem.myPe()),
                Partition.startOfPart(chunks.count(), shmem.nPes(), shmem.myPe() + 1),
                (box, strides, buffer, offset) -> {
                    FileChunks.readFully(channel, buffer.asByteBuffer(), header.dataOffset() + offset);
                    if (!header.order().equals(bits.order())) {
                        MemorySegment.copy(buffer, bits.withOrder(header.order()), 0, buffer, bits, 0, box.size());
                    }
                    storage.put(box, buffer, strides);
                });
    }

    private static FileChannel open(Path file) throws IOException {
        FileSteps.checkRegular(file);
        return FileChannel.open(file);
    }

    /** Tells apart the files that hosts with directories of their own have under one name. */
    private static String versionOf(Path file) {
        // An open makes a network file system refresh the attributes that this host has cached.
        try (FileChannel _ = open(file)) {
            BasicFileAttributes attributes = FileSteps.checkRegular(file);
            return "a file of " + attributes.size() + " bytes from " + attributes.lastModifiedTime();
        } catch (IOException _) {
            return "no file that it can read";
        }
    }
}
