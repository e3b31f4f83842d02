package io.jshmem.runtime.job.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlPlaneTest implements Coordinator.Owner {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int GREETING_BYTES = 25;

    private final JobSecret secret = JobSecret.random();
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private InetSocketAddress address;

    private void serve(Duration limit) throws IOException {
        ControlServer server = new ControlServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                secret,
                limit,
                Runnable::run,
                new Coordinator(1, this));
        opened.add(server);
        address = (InetSocketAddress) server.address();
    }

    private ControlClient join(JobSecret known) throws IOException {
        ControlClient client = ControlClient.connect(address, known, ControlFrame.Type.PE_HELLO, 0, LIMIT);
        opened.add(client);
        return client;
    }

    private void assertJobGoesOn(ControlClient member) throws IOException {
        member.send(new ControlFrame(ControlFrame.Type.VALUE, 1, new byte[] {42}));
        assertThat(member.receive().data()).containsExactly(0, 1, 42);
        assertThat(events).isEmpty();
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void dropsACallerWithAnotherSecret() throws IOException {
        serve(LIMIT);
        ControlClient member = join(secret);

        assertThatThrownBy(() -> join(JobSecret.random()))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("another secret");
        assertJobGoesOn(member);
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MAX_VALUE, -1, 1000, 0})
    void dropsAStrangersFrameOfABadLengthAtOnce(int length) throws IOException {
        serve(Duration.ofHours(1));
        ControlClient member = join(secret);
        try (Socket stranger = new Socket(address.getAddress(), address.getPort())) {
            stranger.setSoTimeout(60_000);
            new DataOutputStream(stranger.getOutputStream()).writeInt(length);

            assertThat(stranger.getInputStream().readAllBytes()).hasSize(GREETING_BYTES);
        }
        assertJobGoesOn(member);
    }

    /** Passes one connection on to the server through the socket {@code toServer}, and returns where it listens. */
    private InetSocketAddress relay(CompletableFuture<Socket> toServer) throws IOException {
        ServerSocket listener = new ServerSocket(0, 0, address.getAddress());
        Socket server = new Socket(address.getAddress(), address.getPort());
        opened.addAll(List.of(listener, server));
        toServer.complete(server);
        Thread.startVirtualThread(() -> {
            try (Socket client = listener.accept()) {
                Thread.startVirtualThread(
                        new FutureTask<>(() -> client.getInputStream().transferTo(server.getOutputStream())));
                server.getInputStream().transferTo(client.getOutputStream());
            } catch (IOException closed) {
                // The test has ended.
            }
        });
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    @Test
    void dropsAHelloThatWasMeantForAnotherAddress() throws IOException {
        serve(LIMIT);
        InetSocketAddress relay = relay(new CompletableFuture<>());

        assertThatThrownBy(() -> ControlClient.connect(relay, secret, ControlFrame.Type.PE_HELLO, 0, LIMIT))
                .isInstanceOf(ProtocolException.class);
        assertJobGoesOn(join(secret));
    }

    @Test
    void whoeverForwardsAConnectionCannotSpeakOnIt() throws IOException {
        serve(LIMIT);
        CompletableFuture<Socket> toServer = new CompletableFuture<>();
        ControlClient member = ControlClient.connectForwarded(relay(toServer), secret, 0, LIMIT);
        opened.add(member);
        assertJobGoesOn(member);

        ControlFrame forged = ControlFrame.abort("a reason that is longer than a signature");
        toServer.join().getOutputStream().write(forged.prefix());
        toServer.join().getOutputStream().write(forged.data());

        assertThatThrownBy(member::receive).isInstanceOf(IOException.class);
        assertThat(events).doesNotContain("abort");
    }

    @Test
    void framesThatFillTheSocketArriveInOrderAndAnInterruptClosesNothing(@TempDir Path directory) throws IOException {
        ControlConnection.Handler echo = new ControlConnection.Handler() {
            @Override
            public void onJoin(ControlConnection peer) {}

            @Override
            public void onFrame(ControlConnection peer, ControlFrame frame) {
                peer.send(frame);
                if (frame.number() == 0) {
                    peer.close();
                }
            }

            @Override
            public void onClose(ControlConnection peer) {}
        };
        byte[] data = new byte[ControlFrame.MAX_DATA_BYTES];
        new Random(1).nextBytes(data);
        for (SocketAddress at : List.of(
                UnixDomainSocketAddress.of(directory.resolve("s")),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            try (ControlServer server = new ControlServer(at, secret, LIMIT, Runnable::run, echo);
                    ControlClient client =
                            ControlClient.connect(server.address(), secret, ControlFrame.Type.PE_HELLO, 0, LIMIT)) {
                Thread.currentThread().interrupt();
                for (int number = 12; number >= 0; number--) {
                    client.send(new ControlFrame(ControlFrame.Type.OUTPUT, number, data));
                }
                for (int number = 12; number >= 0; number--) {
                    ControlFrame frame = client.receive();
                    assertThat(frame.number()).isEqualTo(number);
                    assertThat(Arrays.mismatch(frame.data(), data)).isNegative();
                }
                assertThatThrownBy(client::receive).isInstanceOf(EOFException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
        }
    }

    @Test
    void dropsASilentStranger() throws IOException {
        serve(Duration.ofMillis(100));
        try (Socket stranger = new Socket(address.getAddress(), address.getPort())) {
            stranger.setSoTimeout(60_000);

            assertThat(stranger.getInputStream().readAllBytes()).hasSize(GREETING_BYTES);
        }
    }

    @Test
    void refusesASecondProcessWithTheSameNumber() throws IOException {
        serve(LIMIT);
        ControlClient member = join(secret);

        assertThat(join(secret).receive().text()).contains("two processes claim to be PE 0");
        assertJobGoesOn(member);
    }

    @Test
    void theLargestExchangeIsSentInFramesWithinTheLimit() {
        Coordinator coordinator = new Coordinator(Coordinator.MAX_PES, this);
        List<RecordingPeer> peers = new ArrayList<>();
        for (int pe = 0; pe < Coordinator.MAX_PES; pe++) {
            peers.add(new RecordingPeer(pe, new ArrayList<>()));
            coordinator.onJoin(peers.getLast());
        }
        for (RecordingPeer peer : peers.reversed()) {
            byte[] value = new byte[Coordinator.MAX_VALUE_BYTES];
            Arrays.fill(value, (byte) peer.number());
            coordinator.onFrame(peer, new ControlFrame(ControlFrame.Type.VALUE, Coordinator.MAX_PES, value));
        }

        List<ControlFrame> frames = peers.getLast().frames();
        assertThat(frames.stream().mapToInt(ControlFrame::number).sum()).isEqualTo(Coordinator.MAX_PES);
        assertThat(frames).allMatch(frame -> frame.data().length <= ControlFrame.MAX_DATA_BYTES);
        assertThat(frames.getLast().data()).endsWith(-1);
    }

    @Override
    public void onAbort(ControlConnection peer, String reason) {
        events.add("abort");
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        events.add("global exit");
    }

    @Override
    public void onDisconnect(ControlConnection peer, boolean finalized) {
        events.add("disconnect");
    }

    @Override
    public void onExchangeBegun() {}

    private record RecordingPeer(int number, List<ControlFrame> frames) implements ControlConnection {
        @Override
        public Client client() {
            return new Client(false, number, InetAddress.getLoopbackAddress(), InetAddress.getLoopbackAddress());
        }

        @Override
        public void send(ControlFrame frame) {
            frames.add(frame);
        }

        @Override
        public void close() {}
    }
}
