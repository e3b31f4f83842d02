package io.jshmem.array;

import io.jshmem.ElementType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Cuts an array into boxes that are contiguous in its file, numbered in the file's order. So a PE reads or
 * writes in large pieces whatever the shape of its block, and patch transfers take the cells from or to their owners.
 */
final class FileChunks {
    /** Large enough for a file system, and small enough to stay in a cache between the copy and the system call. */
    private static final int CHUNK_BYTES = 1 << 20;

    /** Moves one chunk between the array and the file. */
    interface Transfer {
        /** {@code strides} give the order of the box's cells in {@code buffer}, and {@code offset} counts bytes from the first cell in the file. */
        void move(Box box, long[] strides, MemorySegment buffer, long offset) throws IOException;
    }

    private final UnaryOperator<long[]> reorder;
    private final Box file;
    private final long width;
    private final long[] chunkShape;
    private final Box chunks;

    FileChunks(Box bounds, ElementType type, boolean fortranOrder) {
        this.reorder = fortranOrder ? FileChunks::reversed : UnaryOperator.identity();
        this.file = new Box(bounds.lo, reorder.apply(bounds.hi));
        this.width = type.byteSize();
        this.chunkShape = chunkShape(file, CHUNK_BYTES / width);
        this.chunks = new Box(file.lo, new long[chunkShape.length]);
        Arrays.setAll(chunks.hi, d -> Math.ceilDiv(file.hi[d], chunkShape[d]));
    }

    long count() {
        return chunks.size();
    }

    /** Returns the number of the chunk that holds a byte, which is counted from the first cell in the file. */
    long holding(long offset) {
        long[] index = file.indexAt(offset / width);
        Arrays.setAll(index, d -> index[d] / chunkShape[d]);
        return chunks.positionOf(index);
    }

    /** Moves the chunks from {@code first} up to, but without, {@code end}. */
    void forEach(long first, long end, Transfer transfer) throws IOException {
        // The progress thread may be the one that fills the buffer, so the arena is shared.
        try (Arena arena = Arena.ofShared()) {
            MemorySegment buffer = arena.allocate(Math.min(CHUNK_BYTES, file.size() * width), width);
            for (long n = first; n < end; n++) {
                long[] place = chunks.indexAt(n);
                Box chunk = new Box(new long[place.length], new long[place.length]);
                Arrays.setAll(chunk.lo, d -> place[d] * chunkShape[d]);
                Arrays.setAll(chunk.hi, d -> Math.min(file.hi[d], chunk.lo[d] + chunkShape[d]));
                transfer.move(
                        new Box(reorder.apply(chunk.lo), reorder.apply(chunk.hi)),
                        reorder.apply(chunk.strides()),
                        buffer.asSlice(0, chunk.size() * width),
                        file.positionOf(chunk.lo) * width);
            }
        }
    }

    static void readFully(FileChannel channel, ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, position + buffer.position()) < 0) {
                throw new IOException("it is cut short or damaged: it ends after " + channel.size() + " bytes");
            }
        }
    }

    static void writeFully(FileChannel channel, ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            channel.write(buffer, position + buffer.position());
        }
    }

    /** Takes the last dimensions whole for as long as they fit, then a part of one, and one index of the others. */
    private static long[] chunkShape(Box file, long maxCells) {
        long[] shape = new long[file.dimensions()];
        long room = maxCells;
        for (int d = shape.length - 1; d >= 0; d--) {
            shape[d] = Math.clamp(file.hi[d], 1, room);
            room /= shape[d];
        }
        return shape;
    }

    private static long[] reversed(long[] values) {
        return IntStream.range(0, values.length)
                .mapToLong(d -> values[values.length - 1 - d])
                .toArray();
    }
}
