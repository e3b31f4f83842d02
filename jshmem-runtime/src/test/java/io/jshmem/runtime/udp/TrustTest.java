package io.jshmem.runtime.udp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.boot.ThreadBootstrap;
import io.jshmem.runtime.core.Backoff;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Trace;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.ContextCore;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Transports on loopback, joined by hand so that one of them can be a stranger. */
class TrustTest {
    private static final class End implements AutoCloseable, Bootstrap.Listener {
        final MemorySegment heap = Arena.ofAuto().allocate(4096, 64);
        final JobState job = new JobState();
        final UdpTransport transport;

        End(ThreadBootstrap meeting, int pe, String timeout) {
            transport =
                    new UdpTransport(Settings.load(Map.of("udp.timeout", timeout)), meeting.join(pe, this), heap, job);
        }

        ContextCore start(byte[]... addresses) throws IOException {
            transport.start(List.of(addresses), new Backoff(job, transport, new Trace(0), true));
            return transport.createContext();
        }

        boolean isUntouched() {
            return heap.mismatch(Arena.ofAuto().allocate(4096)) == -1;
        }

        @Override
        public void onAbort(String reason) {}

        @Override
        public void onGlobalExit(int pe, int status) {}

        @Override
        public void close() {
            transport.close();
        }
    }

    private final ThreadBootstrap meeting = new ThreadBootstrap(3);

    @Test
    void anotherJobChangesNothingEvenWithTheRightAddress() throws IOException {
        try (End target = new End(meeting, 0, "60");
                End stranger = new End(new ThreadBootstrap(2), 1, "0.5")) {
            target.start(target.transport.address(), stranger.transport.address());
            ContextCore context = stranger.start(target.transport.address(), stranger.transport.address());
            assertThatThrownBy(() -> context.store(0, 8, 1, 0))
                    .hasMessageContainingAll("PE 1 on localhost", "no answer from PE 0 on localhost");
            assertThat(target.isUntouched()).isTrue();
            assertThat(target.job.isRunning()).isTrue();
        }
    }

    @Test
    void aStreamWithTheRightIdButAHelloForAnotherPeChangesNothing() throws IOException {
        try (End target = new End(meeting, 0, "60");
                End impostor = new End(meeting, 1, "0.5")) {
            // The target takes itself for PE 0. The impostor has the stream id, but signs its hello for PE 2.
            byte[] at = target.transport.address();
            target.start(at, impostor.transport.address(), at);
            ContextCore context = impostor.start(at, impostor.transport.address(), at);
            assertThatThrownBy(() -> {
                        context.store(0, 8, 1, 2);
                        context.quiet();
                    })
                    .hasMessageContaining("no answer");
            assertThat(target.isUntouched()).isTrue();
            assertThat(target.job.isRunning()).isTrue();
        }
    }

    @Test
    void aHelloHoldsForOneSecretSessionAndPair() {
        Credentials credentials = new Credentials("the secret of this job".getBytes(UTF_8));
        Message hello = hello(credentials.hello(1, 0, 77, 5));
        assertThat(credentials.isGenuine(hello, 0, 77, 5)).isTrue();
        assertThat(credentials.isGenuine(hello, 2, 77, 5)).isFalse();
        assertThat(credentials.isGenuine(hello, 0, 78, 5)).isFalse();
        assertThat(credentials.isGenuine(hello, 0, 77, 6)).isFalse();
        assertThat(new Credentials("the secret of another".getBytes(UTF_8)).isGenuine(hello, 0, 77, 5))
                .isFalse();
        assertThat(credentials.isGenuine(hello.word(0, 2), 0, 77, 5)).isFalse();
    }

    @Test
    void noiseOnThePortIsIgnored() throws IOException {
        try (End target = new End(meeting, 0, "60");
                End peer = new End(meeting, 1, "60");
                DatagramChannel noise = DatagramChannel.open()) {
            target.start(target.transport.address(), peer.transport.address());
            ContextCore context = peer.start(target.transport.address(), peer.transport.address());
            int port = Integer.parseInt(
                    Address.decode(target.transport.address()).endpoint().split(":")[1]);
            Random random = new Random(3);
            for (int i = 0; i < 2000; i++) {
                byte[] bytes = new byte[random.nextInt(200)];
                random.nextBytes(bytes);
                ByteBuffer frame = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
                if (bytes.length >= 8) {
                    // Aeron's version, and one of its frame types.
                    frame.put(4, (byte) 0).putShort(6, (short) random.nextInt(8));
                }
                noise.send(frame, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            }
            context.quiet();
            assertThat(context.load(0, 8, 0)).isZero();
            assertThat(target.isUntouched()).isTrue();
            context.store(8, 8, 42, 0);
            context.quiet();
            assertThat(target.heap.get(ValueLayout.JAVA_LONG, 8)).isEqualTo(42);
            assertThat(target.job.isRunning()).isTrue();
        }
    }

    @Test
    void aMembersMessageOutsideTheHeapEndsTheJob() throws IOException {
        try (End target = new End(meeting, 0, "60");
                End peer = new End(meeting, 1, "60")) {
            target.start(target.transport.address(), peer.transport.address());
            ContextCore context = peer.start(target.transport.address(), peer.transport.address());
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

    private static Message hello(byte[] body) {
        UnsafeBuffer buffer = new UnsafeBuffer(ByteBuffer.allocateDirect(64));
        Message message = new Message();
        message.write(buffer, 0, Message.Code.HELLO, 0);
        buffer.putBytes(8, body);
        message.read(buffer, 0, 8 + body.length, 0);
        return message;
    }
}
