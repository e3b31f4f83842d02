package io.jshmem.runtime.job.control;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Multiplexes the connections of a host's PEs over the connection of its agent, so that a broadcast from the
 * coordinator crosses the network once per host. A {@link ControlFrame.Type#RELAYED} frame has the number of a
 * connection. Its data is the hello that opened the connection, or a later frame on it, or empty when the connection
 * closes.
 */
public final class ControlRelay {
    /** The number that stands for every connection of a host. */
    private static final int EVERYONE = -1;

    private ControlRelay() {}

    static ControlFrame wrap(int connection, ControlFrame frame) {
        byte[] data = ByteBuffer.allocate(ControlFrame.HEADER_BYTES + frame.data().length)
                .put((byte) frame.type().ordinal())
                .putInt(frame.number())
                .put(frame.data())
                .array();
        return new ControlFrame(ControlFrame.Type.RELAYED, connection, data);
    }

    private static boolean isClosing(ControlFrame relayed) {
        return relayed.data().length == 0;
    }

    private static ControlFrame unwrap(ControlFrame relayed) {
        return ControlFrame.decode(ByteBuffer.wrap(relayed.data()));
    }

    /** The agent's end. It serves the PEs on one thread, and receives the coordinator's frames on another. */
    public static final class AgentEnd implements ControlConnection.Handler {
        private final Consumer<ControlFrame> coordinator;
        private final Map<ControlConnection, Integer> numbers = new HashMap<>();
        private final Map<Integer, ControlConnection> peers = new ConcurrentHashMap<>();
        private int joined;

        public AgentEnd(Consumer<ControlFrame> coordinator) {
            this.coordinator = coordinator;
        }

        @Override
        public void onJoin(ControlConnection peer) {
            int number = joined++;
            numbers.put(peer, number);
            peers.put(number, peer);
            onFrame(
                    peer,
                    ControlFrame.of(ControlFrame.Type.PE_HELLO, peer.client().number()));
        }

        @Override
        public void onFrame(ControlConnection peer, ControlFrame frame) {
            coordinator.accept(wrap(requireNonNull(numbers.get(peer)), frame));
        }

        @Override
        public void onClose(ControlConnection peer) {
            int number = requireNonNull(numbers.remove(peer));
            peers.remove(number);
            coordinator.accept(ControlFrame.of(ControlFrame.Type.RELAYED, number));
        }

        /** Passes on what the coordinator has sent. */
        public void deliver(ControlFrame relayed) {
            ControlConnection peer = peers.get(relayed.number());
            if (relayed.number() == EVERYONE) {
                ControlFrame frame = unwrap(relayed);
                peers.values().forEach(each -> each.send(frame));
            } else if (peer != null && isClosing(relayed)) {
                peer.close();
            } else if (peer != null) {
                peer.send(unwrap(relayed));
            }
        }
    }

    /**
     * The launcher's end for one agent, which presents each of its PEs as a connection. Only the coordinator's thread
     * uses it.
     */
    public static final class LauncherEnd {
        private final ControlConnection agent;
        private final ControlConnection.Handler coordinator;
        private final Map<Integer, ControlConnection> peers = new HashMap<>();
        private final ControlConnection everyone = new RelayedConnection(EVERYONE, EVERYONE);

        public LauncherEnd(ControlConnection agent, ControlConnection.Handler coordinator) {
            this.agent = agent;
            this.coordinator = coordinator;
        }

        /** Passes on what the agent has sent. */
        public void deliver(ControlFrame relayed) {
            ControlConnection peer = peers.get(relayed.number());
            if (peer == null && isClosing(relayed)) {
                agent.close();
            } else if (peer == null) {
                ControlConnection joining =
                        new RelayedConnection(relayed.number(), unwrap(relayed).number());
                peers.put(relayed.number(), joining);
                coordinator.onJoin(joining);
            } else if (isClosing(relayed)) {
                peers.remove(relayed.number());
                coordinator.onClose(peer);
            } else {
                coordinator.onFrame(peer, unwrap(relayed));
            }
        }

        /** The agent's connection has closed, and with it those of its PEs. */
        public void onClose() {
            List<ControlConnection> gone = List.copyOf(peers.values());
            peers.clear();
            gone.forEach(coordinator::onClose);
        }

        private final class RelayedConnection implements ControlConnection {
            private final int connection;
            private final int pe;

            RelayedConnection(int connection, int pe) {
                this.connection = connection;
                this.pe = pe;
            }

            @Override
            public Client client() {
                return new Client(
                        false, pe, agent.client().address(), agent.client().serverAddress());
            }

            @Override
            public ControlConnection broadcastGroup() {
                return everyone;
            }

            @Override
            public void send(ControlFrame frame) {
                agent.send(wrap(connection, frame));
            }

            @Override
            public void close() {
                agent.send(ControlFrame.of(ControlFrame.Type.RELAYED, connection));
            }
        }
    }
}
