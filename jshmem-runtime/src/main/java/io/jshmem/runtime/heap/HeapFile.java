package io.jshmem.runtime.heap;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.HeapFullException;
import io.jshmem.ShmemException;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.spi.HeapCore;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * One PE's sparse heap file, and its mappings of the files of the other PEs on its host.
 *
 * <pre>
 * | padding | user region: symmetric | system region: teams' buffers, allocated by each PE for itself | AccumulateLock |
 *           ^ offset 0
 * </pre>
 *
 * The padding puts offset 0 at an address that the largest alignment divides.
 */
public final class HeapFile implements AutoCloseable {
    /** The sizes of the regions, in whole pages. They use only address space until blocks are allocated. */
    public record Regions(long user, long system) {}

    private static final byte[] ZEROS = new byte[64 << 10];

    private final Path path;
    private final long length;
    private final Arena arena = Arena.ofShared();

    /** Not a channel, because an interrupt of the allocating thread would close that. */
    private final RandomAccessFile file;

    public final long padding;
    public final MemorySegment segment;
    public final HeapRegion user;
    public final HeapRegion system;

    /** Creates and maps the file. */
    public HeapFile(Path path, Regions sizes) throws IOException {
        long capacity = sizes.user();
        this.path = path;
        this.length = capacity + sizes.system();
        Files.createFile(path, SharedMemoryFileOwner.ownerOnly());
        this.file = new RandomAccessFile(path.toFile(), "rw");
        try {
            file.setLength(length + HeapCore.MAX_ALIGNMENT);
            MemorySegment whole = mapWhole(path);
            this.padding = -whole.address() & (HeapCore.MAX_ALIGNMENT - 1);
            this.segment = whole.asSlice(padding, length);
            commit(length - AccumulateLock.BYTES, length, _ -> {});
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        this.user = new HeapRegion(this, 0, capacity, "the symmetric heap", "raise --heap or SHMEM_SYMMETRIC_SIZE");
        this.system = new HeapRegion(
                this,
                capacity,
                sizes.system() - AccumulateLock.BYTES,
                "the space for teams",
                "destroy teams that you no longer need, or raise --heap, with which this space grows up to 4 GiB");
    }

    /** Maps another PE's heap until this one is closed. */
    public MemorySegment mapPeer(Path peer, long peerPadding) throws IOException {
        return mapWhole(peer).asSlice(peerPadding, length);
    }

    /** Maps a range again, for as long as the buffer is reachable. */
    public ByteBuffer window(long offset, int bytes) {
        // This runs on a thread of its own, because an interrupt would close the channel.
        return CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                return file.getChannel().map(READ_WRITE, padding + offset, bytes);
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        },
                        task -> Thread.ofPlatform().name("jshmem-map").start(task))
                .join();
    }

    /**
     * Commits the pages of a range by writing zeros. On a full file system a write throws, whereas a store would raise
     * SIGBUS.
     */
    synchronized void commit(long from, long to, LongConsumer reached) {
        long free = path.resolveSibling("").toFile().getUsableSpace();
        try {
            if (to - from > free) {
                throw new IOException(free + " bytes are free");
            }
            file.seek(padding + from);
            for (long left = to - from; left > 0; left -= ZEROS.length) {
                file.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
                // These pages stay committed if a later write fails, so the next request must not count them again.
                reached.accept(Math.min(to, to - left + ZEROS.length));
            }
        } catch (IOException e) {
            throw new HeapFullException(path.getParent() + " has no room for " + (to - from) + " more bytes of heap ("
                    + e.getMessage() + "); enlarge it, or set shm.dir to a larger directory");
        }
    }

    /** Removes the file's name. The memory lives on until the last mapping ends. */
    public void unlink() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            System.getLogger("io.jshmem").log(System.Logger.Level.WARNING, "cannot delete " + path, e);
        }
    }

    @Override
    public void close() {
        unlink();
        try (file) {
            arena.close();
        } catch (IOException | IllegalStateException e) {
            throw new ShmemException("cannot unmap the heap; is a thread doing I/O on one of its segments? " + e, e);
        }
    }

    private MemorySegment mapWhole(Path heap) throws IOException {
        try (FileChannel channel = FileChannel.open(heap, READ, WRITE)) {
            try {
                return channel.map(READ_WRITE, 0, length + HeapCore.MAX_ALIGNMENT, arena);
            } catch (IOException e) {
                throw new ShmemException(
                        "cannot map a heap of " + length + " bytes (" + e.getMessage()
                                + "). Each PE maps the heap of every"
                                + " PE of its host, and this JVM has run out of address space (ulimit -v) or of its "
                                + ProcessLimits.maxMappings() + " mappings (vm.max_map_count)",
                        e);
            }
        }
    }
}
