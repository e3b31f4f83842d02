package io.jshmem.runtime.job.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged stream of control frames is refused by its connection, or does no harm to those who read the frames. */
class DamagedFramesTest implements Coordinator.Owner {
    @TempDir
    Path directory;

    @Test
    void fromAPeOrItsAgent() throws IOException {
        List<ControlFrame> own = List.of(
                new ControlFrame(ControlFrame.Type.VALUE, 1, new byte[] {1, 2}),
                new StallReport(7, EnumSet.allOf(StallReport.Fact.class), "in a", "lost b").toFrame(),
                ControlFrame.of(ControlFrame.Type.CLOCK, 0),
                ControlFrame.abort("no"),
                ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, 0, 3),
                ControlFrame.of(ControlFrame.Type.LEAVE, 0));
        List<ControlFrame> frames = new ArrayList<>(own);
        ControlRelay.AgentEnd agent = new ControlRelay.AgentEnd(frames::add);
        Peer pe = new Peer(_ -> {});
        agent.onJoin(pe);
        own.forEach(frame -> agent.onFrame(pe, frame));
        agent.onClose(pe);

        fuzz(frames, true, () -> {
            Coordinator coordinator = new Coordinator(1, this);
            ControlRelay.LauncherEnd relay = new ControlRelay.LauncherEnd(pe, coordinator);
            coordinator.onJoin(pe);
            return frame -> {
                if (frame.type() == ControlFrame.Type.RELAYED) {
                    relay.deliver(frame);
                } else {
                    coordinator.onFrame(pe, frame);
                }
            };
        });
    }

    @Test
    void toAPeOrItsAgent() throws IOException {
        List<ControlFrame> own = List.of(
                new ControlFrame(ControlFrame.Type.VALUES, 2, new byte[] {0, 1, 42, 0, 0}),
                new StallCoordinator.Answer(StallCoordinator.Step.NOTE, "waits").toFrame(),
                new ControlFrame(ControlFrame.Type.CLOCK, 0, new byte[Long.BYTES]),
                ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, 0, 3));
        List<ControlFrame> frames = new ArrayList<>(own);
        for (ControlFrame frame : own) {
            frames.add(ControlRelay.wrap(0, frame));
            frames.add(ControlRelay.wrap(-1, frame));
        }
        frames.add(ControlFrame.of(ControlFrame.Type.RELAYED, 0));
        ControlRelay.AgentEnd agent = new ControlRelay.AgentEnd(_ -> {});
        agent.onJoin(new Peer(DamagedFramesTest::readAsPe));

        fuzz(frames, false, () -> frame -> {
            if (frame.type() == ControlFrame.Type.RELAYED) {
                agent.deliver(frame);
            } else {
                readAsPe(frame);
            }
        });
    }

    private static void readAsPe(ControlFrame frame) {
        Object _ = switch (frame.type()) {
            case VALUES -> frame.values();
            case STALL -> StallCoordinator.Answer.of(frame);
            case CLOCK -> ByteBuffer.wrap(frame.data()).getLong();
            case GLOBAL_EXIT -> frame.status();
            default -> frame.text();
        };
    }

    private void fuzz(List<ControlFrame> frames, boolean toServer, Supplier<Consumer<ControlFrame>> readers)
            throws IOException {
        ByteArrayOutputStream clean = new ByteArrayOutputStream();
        for (ControlFrame frame : frames) {
            clean.writeBytes(frame.prefix());
            clean.writeBytes(frame.data());
        }
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(directory.resolve("s")));
            assertThat(read(listener, clean.toByteArray(), toServer, readers.get()))
                    .isEqualTo(frames.size());
            ByteDamage.feed(clean.toByteArray(), bytes -> read(listener, bytes, toServer, readers.get()));
        }
    }

    /** Returns how many frames the connection accepts. */
    private static int read(ServerSocketChannel listener, byte[] bytes, boolean toServer, Consumer<ControlFrame> reader)
            throws IOException {
        try (SocketChannel sender = SocketChannel.open(listener.getLocalAddress())) {
            sender.write(ByteBuffer.wrap(bytes));
        }
        int accepted = 0;
        try (SocketChannel socket = listener.accept();
                Selector selector = Selector.open()) {
            FrameChannel channel = new FrameChannel(socket, selector, toServer ? "a connection" : null);
            while (true) {
                ControlFrame frame = channel.poll(ControlFrame.MAX_DATA_BYTES);
                if (frame != null) {
                    reader.accept(frame);
                    accepted++;
                }
            }
        } catch (EOFException | ProtocolException endedOrRefused) {
            return accepted;
        }
    }

    @Override
    public void onAbort(ControlConnection peer, String reason) {}

    @Override
    public void onGlobalExit(int pe, int status) {}

    @Override
    public void onDisconnect(ControlConnection peer, boolean finalized) {}

    @Override
    public void onExchangeBegun() {}

    private record Peer(Consumer<ControlFrame> receiver) implements ControlConnection {
        @Override
        public Client client() {
            return new Client(false, 0, InetAddress.getLoopbackAddress(), InetAddress.getLoopbackAddress());
        }

        @Override
        public void send(ControlFrame frame) {
            receiver.accept(frame);
        }

        @Override
        public void close() {}
    }
}
