package io.jshmem.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyFileTest {
    private static final ShmemConfig SMALL = ShmemConfig.defaults().withHeapSize(16 << 20);
    private static final String GOOD = "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }";
    private static final List<String> PIECES = List.of(
            ("{;};(;);[;];';\";,;:; ;\n;\u2028;\u0663;\ud83d\ude00;L;-;0;99;0,;2147483648;72057594037927936;9223372036854775807;"
                            + "True;>;|;c16;[('a', '<i2')];'shape': (6,),;'descr': '<f8',")
                    .split(";"));
    private static final Path THREAD_IO = Path.of("/proc/thread-self/io");

    @TempDir
    Path directory;

    /** The file has several chunks, and the blocks cut across them. */
    @ParameterizedTest
    @CsvSource({"1, <, False", "2, >, True", "3, <, True", "3, >, False"})
    void everyVersionAndOrderLoadsAndSavesInRowMajorOrder(int version, String order, String fortran) throws Exception {
        int[] shape = {3, 700, 401};
        int[] cells = IntStream.range(0, 3 * 700 * 401).toArray();
        ByteBuffer data = ByteBuffer.allocate(4 * cells.length)
                .order(order.equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        for (int n : cells) {
            data.putInt(
                    fortran.equals("True")
                            ? (n % shape[0] * shape[1] + n / shape[0] % shape[1]) * shape[2] + n / shape[0] / shape[1]
                            : n);
        }
        String header = "{\"shape\":(3L,700,401), 'fortran_order':" + fortran + ",'descr':'" + order + "i4'}";
        Path file = write("in.npy", npy(version, header + " ".repeat(version == 1 ? 0 : 70_000), data.array()));
        Shmem.testThreads(4, SMALL, shmem -> {
            var array =
                    DistributedIntArray.create(shmem, Distribution.ofFile(file).ghosts(1));
            array.load(file);
            array.save(file);
        });
        ByteBuffer saved = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
        assertThat(new String(saved.array(), 10, 118, ISO_8859_1))
                .matches("\\{'descr': '.i4', 'fortran_order': False, 'shape': \\(3, 700, 401\\), } *\n");
        assertThat(saved.position(128).asIntBuffer()).isEqualByComparingTo(IntBuffer.wrap(cells));
    }

    /** A row is one cell longer than a chunk, so a share starts inside a chunk and also holds very short ones. */
    @Test
    @Timeout(60)
    void noTwoPesWriteToOnePage() throws Exception {
        assumeTrue(Files.isReadable(THREAD_IO), "needs the kernel's counts of a thread's I/O");
        Path file = directory.resolve("pages.npy");
        int[] cells = IntStream.range(0, 3 * 262_145).toArray();
        List<Long> shares = Shmem.callThreads(3, SMALL, shmem -> {
            var array = DistributedIntArray.create(shmem, Distribution.of(3, 262_145));
            if (shmem.myPe() == 0) {
                array.put(array.bounds(), cells);
            }
            long before = bytesWrittenByThread();
            array.save(file);
            return bytesWrittenByThread() - before;
        });
        assertThat(shares).containsExactly(2L << 20, 1L << 20, 128L + 12);
        ByteBuffer saved = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
        assertThat(saved.position(128).asIntBuffer()).isEqualByComparingTo(IntBuffer.wrap(cells));
    }

    @Test
    void aBadFileIsRefusedOnEveryPeAndChangesNothing() throws Exception {
        byte[] good = npy(1, GOOD, new byte[24]);
        Map<Path, String> files = new LinkedHashMap<>();
        for (int length : new int[] {0, 7, 30, good.length - 1}) {
            files.put(write("cut" + length, Arrays.copyOf(good, length)), "cut short");
        }
        files.put(write("long", Arrays.copyOf(good, good.length + 4)), "damaged: it has " + (good.length + 4));
        files.put(write("text", "these are not the bytes of an array".getBytes(UTF_8)), "not a .npy file");
        files.put(write("version", npy(4, GOOD, new byte[24])), "version 4.0");
        files.put(write("hugeHeader", npy(2, " ".repeat(2 << 20), new byte[0])), "claims 2097153 bytes");
        files.put(
                changed("<i4", "<f4"),
                "'<f4' (float) and shape (2, 3), but the array has type 'i4' (int) and shape (2, 3)");
        files.put(changed("<i4", "<u4"), "'<u4'");
        files.put(changed("'<i4'", "[('a', '<i2'), ('b', '<i2')]"), "('a', '<i2')");
        files.put(changed("<i4", "|O"), "'|O'");
        files.put(changed("2, 3", "3, 2"), "(3, 2), but the array has type 'i4' (int) and shape (2, 3)");
        files.put(changed("2, 3", "1000000, 1000000"), "need 4000000000");
        for (String shape : List.of("", "-2, -3", "4294967296, 4294967296", "99999999999999999999", "2, x")) {
            files.put(changed("2, 3", shape), "claims the shape (" + shape + ")");
        }
        files.put(changed("False", "0"), "header is damaged");
        files.put(changed("shape", "shade"), "header is damaged");
        files.put(changed("}", "'more': 1}"), "header is damaged");
        files.put(changed("}", ""), "header is damaged");
        files.put(directory.resolve("missing"), "no such file");
        files.put(directory, "not a regular file");
        Shmem.testThreads(3, SMALL, shmem -> {
            var array = DistributedIntArray.create(shmem, Distribution.of(2, 3));
            array.fill(1);
            files.forEach((file, reason) -> assertThatThrownBy(() -> array.load(file))
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContainingAll("cannot load " + file, reason));
            assertThat(array.reduce(ReduceOp.SUM)).isEqualTo(6);
        });
        assertThatThrownBy(() -> Distribution.ofFile(changed("2, 3", "1000000, 1000000")))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("cut short");
        for (String type : List.of("|O", "<f0")) {
            assertThatThrownBy(() -> Distribution.ofFile(changed("<i4", type))).hasMessageContaining("only numbers");
        }
    }

    @Test
    void aHeaderWithRandomDamageLoadsOrIsRefused() throws Exception {
        int rounds = Integer.getInteger("fuzz.rounds", 400);
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        Path file = write("damaged.npy", new byte[0]);
        Shmem.testThreads(1, SMALL, shmem -> {
            var array = DistributedIntArray.create(shmem, Distribution.of(2, 3));
            int refused = 0;
            for (int round = 0; round < rounds; round++) {
                // Some file systems flush a file that is emptied and written again.
                Files.delete(file);
                Files.write(file, damaged(random));
                long startNs = System.nanoTime();
                refused += isRefused(round, () -> array.load(file)) ? 1 : 0;
                boolean _ = isRefused(
                        round,
                        () -> assertThat(Distribution.ofFile(file).bounds().size())
                                .isLessThan(file.toFile().length()));
                assertThat(System.nanoTime() - startNs).as("round " + round).isLessThan(10_000_000_000L);
            }
            assertThat(refused).isBetween(rounds / 2, rounds - 1);
        });
    }

    private static boolean isRefused(int round, Runnable call) {
        try {
            call.run();
            return false;
        } catch (ShmemException refusal) {
            assertThat(refusal.getMessage())
                    .as("round " + round)
                    .doesNotContain("Exception", "\n")
                    .hasSizeLessThan(1000);
            return true;
        } catch (RuntimeException | Error crash) {
            throw new AssertionError("round " + round, crash);
        }
    }

    /** Most damage is to the text, whose length then stays right, so that it reaches the parser. */
    private static byte[] damaged(Random random) {
        StringBuilder text = new StringBuilder(GOOD);
        for (int edits = random.nextInt(5); edits > 0 && text.length() < 50_000; edits--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(12));
            switch (random.nextInt(6)) {
                case 0 -> text.delete(from, to);
                case 1 -> text.insert(from, (char) random.nextInt(256));
                case 2 -> text.insert(from, text.substring(from, to).repeat(1 << random.nextInt(17)));
                case 3 -> text.replace(from, to, PIECES.get(random.nextInt(PIECES.size())));
                default -> text.insert(from, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        byte[] bytes = npy(1 + random.nextInt(3), text.toString(), new byte[24]);
        if (random.nextInt(4) == 0) {
            bytes[random.nextInt(random.nextBoolean() ? 12 : bytes.length)] = (byte) random.nextInt();
        }
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length + 8)) : bytes;
    }

    @Test
    void pesWithDirectoriesOfTheirOwnAreToldSo() throws Exception {
        Shmem.testThreads(2, SMALL, shmem -> {
            Path own = Files.createDirectory(directory.resolve("host" + shmem.myPe()));
            Path file = own.resolve("array.npy");
            var array = DistributedIntArray.create(shmem, Distribution.of(2, 3));
            assertThatThrownBy(() -> array.save(file)).hasMessageContainingAll("PE 1", "must share its directory");
            assertThat(own).isEmptyDirectory();
            for (int writer = 0; writer < 2; writer++) {
                if (shmem.myPe() == writer) {
                    Files.setLastModifiedTime(
                            Files.write(file, npy(1, GOOD, new byte[24])), FileTime.fromMillis(1000L * writer));
                }
                assertThatThrownBy(() -> array.load(file)).hasMessageContainingAll("PE 1", "must share its directory");
            }
        });
    }

    @Test
    void aSaveKeepsLinksAndPermissionsAndReplacesOnlyFiles() throws Exception {
        Path file = write("private.npy", new byte[1]);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(directory.resolve("link.npy"), file);
        Path dangling = Files.createSymbolicLink(directory.resolve("dangling.npy"), Path.of("new.npy"));
        Path loop = Files.createSymbolicLink(directory.resolve("loop.npy"), Path.of("loop.npy"));
        Shmem.testThreads(2, SMALL, shmem -> {
            var array = DistributedIntArray.create(shmem, Distribution.of(2, 3));
            array.save(link);
            array.save(dangling);
            assertThatThrownBy(() -> array.save(loop)).hasMessageContaining("form a loop");
            assertThatThrownBy(() -> array.save(directory)).hasMessageContaining("not a regular file");
            assertThatThrownBy(() -> array.save(directory.resolve("missing/array.npy")))
                    .hasMessageContaining("no such file or directory");
        });
        assertThat(link).isSymbolicLink();
        assertThat(file).hasSize(128 + 24);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(directory.toFile().list())
                .containsExactlyInAnyOrder("private.npy", "link.npy", "dangling.npy", "new.npy", "loop.npy");
    }

    @Tag("system")
    @Test
    void numPyAndJshmemReadEachOthersFiles() throws Exception {
        python("""
                for name, a in arrays:
                    for version in 1, 2, 3:
                        with open(f'{name}-{version}.npy', 'wb') as out:
                            stored = (a, a.astype(a.dtype.newbyteorder()), np.asfortranarray(a))[version - 1]
                            np.lib.format.write_array(out, stored, (version, 0))
                """);
        List<String> names = List.of(directory.toFile().list());
        Shmem.testThreads(3, SMALL, shmem -> {
            for (String name : names) {
                Distribution shape =
                        Distribution.ofFile(directory.resolve(name)).ghosts(1);
                DistributedArray<?, ?> array = switch (name.substring(0, 2)) {
                    case "f8" -> DistributedDoubleArray.create(shmem, shape);
                    case "f4" -> DistributedFloatArray.create(shmem, shape);
                    case "i8" -> DistributedLongArray.create(shmem, shape);
                    default -> DistributedIntArray.create(shmem, shape);
                };
                array.load(directory.resolve(name));
                array.save(directory.resolve(name + ".out"));
                array.free();
            }
        });
        python("""
                for name, a in arrays:
                    for version in 1, 2, 3:
                        b = np.load(f'{name}-{version}.npy.out')
                        assert b.dtype == a.dtype and b.flags.c_contiguous and np.array_equal(a, b), (name, version)
                """);
    }

    private void python(String script) throws Exception {
        String arrays = """
                import numpy as np
                shapes = {'f8': (5, 4, 3), 'f4': (7,), 'i8': (2, 3, 1, 2, 2, 1, 3), 'i4': (9, 11), 'i4-empty': (0, 3)}
                arrays = [(n, (np.arange(np.prod(s)) * 1.5 - 7).reshape(s).astype(n[:2])) for n, s in shapes.items()]
                """;
        // Debian's NumPy belongs to the system's own Python, which need not be the first on the PATH.
        Process python = new ProcessBuilder("/usr/bin/python3", "-c", arrays + script)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(python.getInputStream().readAllBytes(), UTF_8);
        assertThat(python.waitFor()).as(output).isZero();
    }

    private static long bytesWrittenByThread() throws IOException {
        return Long.parseLong(Files.readString(THREAD_IO).replaceFirst("(?s).*wchar: (\\d+).*", "$1"));
    }

    private Path changed(String from, String to) throws IOException {
        return Files.write(
                Files.createTempFile(directory, "changed", ""), npy(1, GOOD.replace(from, to), new byte[24]));
    }

    private Path write(String name, byte[] bytes) throws IOException {
        return Files.write(directory.resolve(name), bytes);
    }

    private static byte[] npy(int version, String header, byte[] data) {
        byte[] text = (header + "\n").getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length + data.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        file.put((byte) 0x93).put("NUMPY".getBytes(UTF_8)).putShort((short) version);
        return (version == 1 ? file.putShort((short) text.length) : file.putInt(text.length))
                .put(text)
                .put(data)
                .array();
    }
}
