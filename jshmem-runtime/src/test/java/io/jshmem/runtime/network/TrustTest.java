package io.jshmem.runtime.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.spi.ContextCore;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a PE does with traffic that is not its job's. */
@Tag("system")
class TrustTest {
    private final ThreadBootstrap meeting = new ThreadBootstrap(3);

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp", "transport=net"})
    void anotherJobChangesNothingEvenWithTheRightAddress(String settings) throws IOException {
        try (End target = new End(meeting, 0, settings);
                End stranger = new End(new ThreadBootstrap(2), 1, settings + " udp.timeout=0.5")) {
            target.start(target, stranger);
            assertNoAnswer(stranger.start(target, stranger), 0, target);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp"})
    void aHelloForAnotherPeChangesNothing(String settings) throws IOException {
        try (End target = new End(meeting, 0, settings);
                End impostor = new End(meeting, 1, settings + " udp.timeout=2");
                End twin = new End(meeting, 1, settings);
                End third = new End(meeting, 2, settings)) {
            // UDP sends a hello only once PE 2 has granted a stream, so another asks for that in the impostor's name.
            third.start(target, impostor, third);
            twin.start(target, impostor, third).store(0, 8, 1, 2);
            // The target takes itself for PE 0. The impostor knows the secret, but signs its hello for PE 2.
            target.start(target, impostor, target);
            assertNoAnswer(impostor.start(target, impostor, target), 2, target);
        }
    }

    @Test
    void aHelloHoldsForOneSecretSessionAndPair() {
        StreamCredentials credentials = new StreamCredentials("the secret of this job".getBytes(UTF_8));
        byte[] hello = credentials.hello(1, 0, 77);
        assertThat(credentials.sender(hello, 0, 77)).isOne();
        assertThat(List.of(
                        credentials.sender(hello, 2, 77),
                        credentials.sender(hello, 0, 78),
                        credentials.sender(
                                ByteBuffer.wrap(hello.clone()).putInt(2).array(), 0, 77),
                        credentials.sender(new byte[3], 0, 77),
                        new StreamCredentials("the secret of another".getBytes(UTF_8)).sender(hello, 0, 77)))
                .containsOnly(StreamCredentials.NOBODY);
    }

    @Test
    void noiseOnTheUdpPortIsIgnored() throws IOException {
        try (End target = new End(meeting, 0, "transport=udp");
                End peer = new End(meeting, 1, "transport=udp");
                DatagramChannel noise = DatagramChannel.open()) {
            target.start(target, peer);
            InetSocketAddress port = new InetSocketAddress(
                    target.address().ip(), target.address().udpPort());
            Random random = new Random(3);
            for (int i = 0; i < 2000; i++) {
                byte[] bytes = new byte[random.nextInt(200)];
                random.nextBytes(bytes);
                ByteBuffer frame = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
                if (bytes.length >= 8) {
                    // Aeron's version, and one of its frame types.
                    frame.put(4, (byte) 0).putShort(6, (short) random.nextInt(-1, 8));
                }
                noise.send(frame, port);
            }
            assertServes(peer.start(target, peer), target);
        }
    }

    @Test
    void strangersOnTheTcpPortHoldUpNobodyAndAreLetGo() throws IOException {
        List<Socket> strangers = new ArrayList<>();
        try (End target = new End(meeting, 0, "transport=tcp");
                End peer = new End(meeting, 1, "transport=tcp udp.timeout=5")) {
            target.start(target, peer);
            Random random = new Random(4);
            for (int i = 0; i < 100; i++) {
                strangers.add(new Socket(target.address().ip(), target.address().tcpPort()));
                // Nothing, half a hello, or a wrong one.
                byte[] noise = new byte[i % 3 * StreamCredentials.HELLO_BYTES / 2];
                random.nextBytes(noise);
                strangers.getLast().getOutputStream().write(noise);
            }
            assertServes(peer.start(target, peer), target);
            strangers.get(2).setSoTimeout(60_000);
            assertThat(strangers.get(2).getInputStream().read())
                    .as("all that a wrong hello gets")
                    .isEqualTo(-1);
            // This is sooner than a stranger's time runs out.
            strangers.getFirst().setSoTimeout(3000);
            assertThat(strangers.getFirst().getInputStream().read())
                    .as("what the oldest of too many silent ones gets")
                    .isEqualTo(-1);
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp"})
    void aMembersMessageOutsideTheHeapAbortsTheJob(String settings) throws IOException {
        try (End target = new End(meeting, 0, settings);
                End peer = new End(meeting, 1, settings)) {
            target.start(target, peer);
            ContextCore context = peer.start(target, peer);
            context.put(4090, new long[] {-1}, 0, 8, 0);
            context.store(0, 8, 1, 0);
            assertThatThrownBy(() -> {
                        while (true) {
                            Thread.sleep(1);
                            target.job.check();
                        }
                    })
                    .hasMessageContaining("rejected a message from PE 1: bad offset: 4090");
            assertThat(target.isUntouched()).isTrue();
        }
    }

    private static void assertNoAnswer(ContextCore context, int pe, End target) {
        assertThatThrownBy(() -> {
                    context.store(0, 8, 1, pe);
                    context.quiet();
                })
                .hasMessageContainingAll("PE 1 on localhost", "no answer from PE " + pe + " on localhost");
        assertThat(target.isUntouched()).isTrue();
        assertThat(target.job.isRunning()).isTrue();
    }

    private static void assertServes(ContextCore context, End target) {
        assertThat(context.load(0, 8, 0)).isZero();
        assertThat(target.isUntouched()).isTrue();
        context.store(8, 8, 42, 0);
        context.quiet();
        assertThat(target.heap.get(ValueLayout.JAVA_LONG, 8)).isEqualTo(42);
        assertThat(target.job.isRunning()).isTrue();
    }
}
