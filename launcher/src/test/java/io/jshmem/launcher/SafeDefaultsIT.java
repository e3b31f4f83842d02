package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.host.MemoryLimit;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the launcher does so that a job neither harms its host nor gives itself away to the host's other users. */
@Tag("system")
class SafeDefaultsIT extends Workbench {
    private static final String HANDSHAKE = "JDWP-Handshake";
    private static final String AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups ";

    private long maxHeap(String options) throws Exception {
        return Long.parseLong(
                scenario(options, "echo", "flag:MaxHeapSize").exits(0).lines().getFirst());
    }

    @Test
    void theJavaHeapsOfAHostShareItsMemoryUnlessTheUserSetsThem() throws Exception {
        long memory = MemoryLimit.ofThisProcess("").bytes();

        assertThat(6 * maxHeap("-np 6")).isBetween(memory / 8, memory / 2);
        assertThat(maxHeap("-np 2 -J-Xmx100g")).isEqualTo(100L << 30);
    }

    @Test
    void aFullJavaHeapAndAKillEachNameTheFlag() throws Exception {
        assertThat(scenario("-np 2 -J-Xmx64m", "fill-heap")
                        .exits(1)
                        .err()
                        .lines()
                        .toList()
                        .getLast())
                .contains("PE 1", "OutOfMemoryError", "raise it with -J-Xmx");
        assertThat(scenario("-np 2", "exit", "137").exits(137).err()).contains("SIGKILL", "lower -J-Xmx or --heap");
    }

    @Test
    @Tag("system")
    void aPeInALongCountedLoopGoesOnServingTheNetwork() throws Exception {
        // Only C2 leaves a loop without safepoints.
        String options = "-np 2 --transport net -J-Djshmem.udp.timeout=1.5 -J-XX:TieredStopAtLevel=4";

        scenario(options, "long-loop").exits(0);
        assertThat(scenario(options + " -J-XX:-UseCountedLoopSafepoints", "long-loop")
                        .exits(1)
                        .err())
                .contains("no answer from PE 1", "long counted loop");
    }

    @Test
    void aRecordingHoldsNoSecret() throws Exception {
        environment.put("JSHMEM_SECRET", "for-jobs-under-other-launchers");
        String secret = scenario("-np 1 -J-XX:StartFlightRecording=filename=pe.jfr", "secret")
                .exits(0)
                .lines()
                .getLast()
                .substring("secret ".length());

        assertThat(secret).hasSize(48);
        assertThat(Files.readString(folder.resolve("pe.jfr"), ISO_8859_1))
                .contains(shm.toString())
                .doesNotContain(secret, "for-jobs-under-other-launchers");
    }

    @Test
    void aSecretInTheEnvironmentIsRefusedWhileFlightRecorderRuns() throws Exception {
        environment.putAll(Map.of(
                "JSHMEM_SECRET",
                "for-jobs-under-other-launchers",
                "JSHMEM_RENDEZVOUS",
                "127.0.0.1:28751",
                "JSHMEM_PE",
                "0",
                "JSHMEM_NPES",
                "2",
                "JDK_JAVA_OPTIONS",
                "-XX:StartFlightRecording"));

        assertThat(start(plainJava("ring")).exits(1).err()).contains("JSHMEM_SECRET_FILE");
    }

    @Test
    void eachPeWaitsForADebuggerOnItsOwnLoopbackPort() throws Exception {
        LauncherRun run = scenario("-np 2 --debug-port 28731", "ring").printed(2);
        assertThat(run.out()).contains("address: 28731", "address: 28732");

        for (int port : new int[] {28731, 28732}) {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                debugger.getOutputStream().write(HANDSHAKE.getBytes(US_ASCII));
                assertThat(debugger.getInputStream().readNBytes(HANDSHAKE.length()))
                        .asString()
                        .isEqualTo(HANDSHAKE);
                // The event of the JVM's start. A PE whose debugger then leaves runs on.
                assertThat(debugger.getInputStream().read()).isZero();
            }
        }
        assertThat(run.exits(0).out()).contains("got 1");
    }

    @Test
    @Tag("system")
    void anotherUserCannotDebugAPe() throws Exception {
        LauncherRun run = scenario("-np 1 --debug-port 28741", "ring").printed(1);
        String attach =
                "bash -c 'exec 3<>/dev/tcp/127.0.0.1/28741; printf " + HANDSHAKE + " >&3; head -c 14 <&3; true'";

        assertThat(start("sh", "-c", AS_NOBODY + attach + " || true").exits(0).out())
                .isEmpty();
        LauncherRun.await(() -> run.err().contains("refused a connection"));
        assertThat(start("sh", "-c", attach).exits(0).out()).isEqualTo(HANDSHAKE);
    }

    /** Makes a cache that looks up to date, and runs a PE that prints the name of its archive. */
    private LauncherRun withCacheIn(String name, String then) throws Exception {
        String jdk = Path.of(System.getProperty("java.home")).getFileName().toString();
        start(
                        "sh",
                        "-c",
                        "mkdir " + name + " && cp -a \"$0\"/launcher/target/cache/" + jdk + " " + name + " && " + then,
                        ROOT.toString())
                .exits(0);
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("JSHMEMRUN_CACHE", name);
        return scenario("-np 1", "echo", "flag:AOTCache").exits(0);
    }

    @Test
    void noArchiveIsLoadedFromADirectoryNamedOffOrFromOneThatOthersCanWrite() throws Exception {
        assertThat(withCacheIn("mine", "true").out()).contains("/mine/", "/pe.aot");
        assertThat(scenario("-np 1 --transport net", "echo", "flag:AOTCache")
                        .exits(0)
                        .out())
                .contains("/mine/", "/network.aot");
        assertThat(withCacheIn("off", "true").out()).isBlank();

        LauncherRun open = withCacheIn("open", "chmod o+w open/*");
        assertThat(open.out()).isBlank();
        assertThat(open.err()).contains("another user can change");
    }

    @Test
    @Tag("system")
    void noArchiveOfAnotherUserIsLoaded() throws Exception {
        assertThat(withCacheIn("theirs", "chown 65534 theirs/*/pe.aot").out()).isBlank();
    }
}
