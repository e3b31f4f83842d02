package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.ShmemJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShmemJobTest {
    static final class Program {
        public static void main(String[] args) throws IOException, InterruptedException {
            switch (args[0]) {
                case "describe" ->
                    Shmem.run(shmem -> IO.println(Arrays.asList(
                            shmem.myPe(),
                            shmem.nPes(),
                            args[1],
                            System.getenv("COLOR"),
                            System.getProperty("shape"),
                            System.getProperty("jshmem.heap.size"),
                            socketGuard())));
                case "nest" ->
                    Shmem.run(shmem -> {
                        if (shmem.myPe() == 1) {
                            IO.print(job(1, "describe", "inner").run().output());
                        }
                    });
                case "resources" -> {
                    for (String name : List.of("own.txt", "library.txt")) {
                        System.out.write(
                                ClassLoader.getSystemResourceAsStream(name).readAllBytes());
                    }
                    IO.print(" " + System.getProperty("java.class.path").split(":")[0]);
                }
                case "flood" -> {
                    while (!System.out.checkError()) {
                        System.out.write(new byte[1 << 20]);
                    }
                }
                default -> Thread.sleep(Duration.ofMinutes(2));
            }
        }

        /** Returns the permissions of the directory of the launcher's socket, if that is not TCP. */
        private static String socketGuard() throws IOException {
            Path socket = Path.of(System.getProperty("jshmemrun.coordinator"));
            return socket.isAbsolute()
                    ? PosixFilePermissions.toString(Files.getPosixFilePermissions(socket.getParent()))
                    : "tcp";
        }
    }

    private static ShmemJob job(int nPes, String... args) {
        return ShmemJob.of(nPes, Program.class).args(args).timeout(Duration.ofSeconds(100));
    }

    @Test
    void passesAllThatIsSetAndLeavesNothing(@TempDir Path parent) throws IOException {
        Path shm = Files.createDirectory(parent.resolve("too long for a socket".repeat(5)));
        Path directory = Path.of("target");
        Path relative = directory.toRealPath().relativize(shm);
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        ShmemJob.Result result = job(2, "describe", "a 'b' $c;")
                .environment("COLOR", "red")
                .jvmOptions("-Dshape=round", "-XX:+UseParallelGC")
                .config(ShmemConfig.defaults().with("heap.size", "8m").with("shm.dir", relative.toString()))
                .directory(directory)
                .run();

        assertThat(result.toString()).isEqualTo("status 0");
        assertThat(result.output(1)).isEqualTo("[1, 2, a 'b' $c;, red, round, 8m, tcp]\n");
        assertThat(result.output().lines()).hasSize(2);
        assertThat(shm).isEmptyDirectory();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("jshmem"));
    }

    @Test
    void aPesOwnJobIsANewJob() {
        ShmemJob.Result result = job(2, "nest").run();

        assertThat(result.output()).as(result.toString()).isEqualTo("[0, 1, inner, null, null, null, rwx------]\n");
    }

    /** As under a build tool that keeps the program off the JVM's own class path. */
    @Test
    void aProgramMayComeFromAUrlClassLoader(@TempDir Path parent) throws Exception {
        Path classes = Files.createDirectory(parent.resolve("with a blank"));
        Path source = Files.writeString(classes.resolve("Apart.java"), "void main() { IO.println(7); }");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-proc:none", source.toString()))
                .isZero();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            assertThat(ShmemJob.of(1, loader.loadClass("Apart")).run().output()).isEqualTo("7\n");
        }
    }

    /** The loader names its entries in both of Spring Boot's forms. */
    @Test
    void aProgramMayComeFromInsideAJar(@TempDir Path parent) throws Exception {
        Path jar = Files.write(
                parent.resolve("my app.jar"),
                zip(Map.of(
                        "BOOT-INF/classes/own.txt", "own".getBytes(UTF_8),
                        "BOOT-INF/lib/x.jar", zip(Map.of("library.txt", "+library".getBytes(UTF_8))))));
        URLStreamHandler unused = new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) throws IOException {
                throw new IOException("only the name is read");
            }
        };
        String outer = jar.toUri().getRawPath();
        URL[] urls = {
            URL.of(URI.create("jar:nested:" + outer + "/!BOOT-INF/classes/!/"), unused),
            URL.of(URI.create("jar:file:" + outer + "!/BOOT-INF/lib/x.jar!/"), unused)
        };
        byte[] code = Files.readAllBytes(
                Path.of(Program.class.getResource("ShmemJobTest$Program.class").toURI()));
        try (var loader = new URLClassLoader(urls) {
            final Class<?> program = defineClass(null, code, 0, code.length);
        }) {
            ShmemJob.Result result =
                    ShmemJob.of(1, loader.program).args("resources").run();
            assertThat(result.output())
                    .as(result.toString())
                    .startsWith("own+library /")
                    .endsWith("/BOOT-INF/classes");
            assertThat(Path.of(result.output().split(" ", 2)[1])).doesNotExist();
        }
    }

    private static byte[] zip(Map<String, byte[]> members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> member : members.entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                zip.write(member.getValue());
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void aJvmThatCannotStartGivesItsReason() {
        assertThat(job(1).jvmOptions("-Xmx1k").run().failure().orElseThrow()).contains("Too small maximum heap");
    }

    @Test
    void aMissingClassIsAFailedJob() {
        ShmemJob.Result result = ShmemJob.of(1, "no.Such").run();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.failure().orElseThrow())
                .matches("PE 0 on .* exited with status 1 after printing: .*ClassNotFoundException: no.Such");
        assertThat(result.errorOutput()).contains("no.Such");
    }

    @Test
    void endlessOutputEndsTheJob() {
        assertThat(job(1, "flood").run().failure().orElseThrow()).contains("64 MiB", "inheritOutput()");
    }

    @Test
    void anInterruptEndsTheJobAndIsKept() {
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> job(2, "sleep").run())
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @Test
    void aFailedAssertionInTheListenerFailsTheJob() {
        ShmemJob.Result result = job(1, "describe", "anything")
                .onOutput((line, _) -> {
                    throw new AssertionError("unwelcome");
                })
                .run();

        assertThat(result.status()).isOne();
        assertThat(result.failure().orElseThrow()).contains("unwelcome");
    }

    @Test
    void mistakesAreRefusedBeforeAnythingStarts() {
        assertThatThrownBy(() -> job(0).run()).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() ->
                        job(1).config(ShmemConfig.defaults().with("heap", "1m")).run())
                .hasMessageContaining("did you mean heap.size");
        assertThatThrownBy(() -> job(1, "größe").environment("LC_ALL", "C").run())
                .hasMessageContaining("set LC_ALL=C.UTF-8");
        assertThatThrownBy(() -> ShmemJob.ofJar(1, Path.of("no.jar")).run()).hasMessage("there is no jar file no.jar");
    }
}
