package io.jshmem.bench.patterns;

import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.Team;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.Distribution;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.SkipException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Saving and loading an array, and one PE's sequential write and read of as many bytes. */
final class ArrayFileBenchmarks {
    private static final long DEFAULT_BYTES = 16 << 20;
    private static final int MAX_COLUMNS = 1024;
    private static final int BUFFER_BYTES = 1 << 20;

    private interface FileAction {
        void run() throws IOException;
    }

    private final Path directory;

    ArrayFileBenchmarks(Path directory) {
        this.directory = directory;
    }

    List<Benchmark> benchmarks() {
        return Stream.of(
                        Benchmark.custom("array_save", "npy", run -> npy(run, true)),
                        Benchmark.custom("array_save", "sequential", run -> sequential(run, true)),
                        Benchmark.custom("array_load", "npy", run -> npy(run, false)),
                        Benchmark.custom("array_load", "sequential", run -> sequential(run, false)))
                .map(benchmark -> benchmark.type(CType.DOUBLE).sweep(DEFAULT_BYTES, DEFAULT_BYTES, 8))
                .toList();
    }

    private void npy(Run run, boolean saving) {
        long cells = run.bytes() / Double.BYTES;
        long columns = Math.min(Long.lowestOneBit(cells), MAX_COLUMNS);
        DistributedDoubleArray array =
                DistributedArrayBenchmarks.create(run, Distribution.of(cells / columns, columns));
        Path file = newFile(run);
        array.fill(2);
        array.save(file);
        array.fill(3);
        report(run, saving ? () -> array.save(file) : () -> array.load(file));
        if (saving) {
            array.fill(0);
            array.load(file);
        }
        run.expect((saving ? 3 : 2) * cells, (long) array.reduce(ReduceOp.SUM), "the sum of the cells");
    }

    /** As {@code dd} does, it moves the same buffer again and again. A write ends on the disk, as a save does. */
    private void sequential(Run run, boolean writing) {
        Path file = newFile(run);
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        long bytes = run.leads() ? run.bytes() : 0;
        FileAction write = () -> {
            try (FileChannel channel =
                    FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                for (long left = bytes; left > 0; ) {
                    left -= channel.write(buffer.clear().limit((int) Math.min(left, BUFFER_BYTES)));
                }
                channel.force(false);
            }
        };
        FileAction read = () -> {
            try (FileChannel channel = FileChannel.open(file)) {
                while (channel.read(buffer.clear()) >= 0) {}
                run.expect(bytes, channel.position(), "the number of bytes read");
            }
        };
        perform(run.leads() ? write : () -> {});
        report(run, !run.leads() ? () -> {} : writing ? write : read);
        perform(run.leads() ? read : () -> {});
    }

    private static void report(Run run, FileAction action) {
        long[] sampleNs = new long[run.quick() ? 2 : 5];
        perform(action);
        for (int i = 0; i < sampleNs.length; i++) {
            run.shmem().barrierAll();
            long startNs = System.nanoTime();
            perform(action);
            sampleNs[i] = System.nanoTime() - startNs;
        }
        run.report(run.row(sampleNs));
    }

    /** Returns an empty file, which is removed when the row is done. Collective. */
    private Path newFile(Run run) {
        Team world = run.shmem().world();
        Path file = directory.resolve(
                "jshmem-bench-" + world.broadcast(UUID.randomUUID().toString(), Codec.STRING, 0) + ".npy");
        if (run.leads()
                && Files.isDirectory(directory)
                && Files.isWritable(directory)
                && directory.toAbsolutePath().toFile().getUsableSpace() > 2 * run.bytes()) {
            perform(() -> Files.createFile(file));
            run.onClose(() -> perform(() -> Files.delete(file)));
        }
        world.sync();
        if (world.reduce(ReduceOp.MIN, Files.exists(file) ? 1L : 0L) == 0) {
            throw new SkipException(
                    "needs a directory that all PEs can write, with room for two files; see --file-dir");
        }
        return file;
    }

    private static void perform(FileAction action) {
        try {
            action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
