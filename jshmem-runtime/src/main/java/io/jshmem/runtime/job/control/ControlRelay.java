package io.jshmem.runtime.job.control;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Carries the connections of a host's PEs over the one of its agent, so that what the hub tells all PEs crosses the network
 * once a host. A {@link ControlFrame.Type#RELAYED} has a connection's number, and as its data a whole frame: the hello that opened
 * the connection, one that was said on it, or nothing when it closes.
 */
public final class ControlRelay {
    /** The number that stands for every connection of a host. */
    private static final int EVERYONE = -1;

    private ControlRelay() {}

    private static ControlFrame wrap(int connection, ControlFrame frame) {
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

    /** The agent's end. It serves the PEs on one thread, and hears the hub on another. */
    public static final class Near implements ControlConnection.Handler {
        private final Consumer<ControlFrame> hub;
        private final Map<ControlConnection, Integer> numbers = new HashMap<>();
        private final Map<Integer, ControlConnection> peers = new ConcurrentHashMap<>();
        private int joined;

        public Near(Consumer<ControlFrame> hub) {
            this.hub = hub;
        }

        @Override
        public void onJoin(ControlConnection peer) {
            int number = joined++;
            numbers.put(peer, number);
            peers.put(number, peer);
            onFrame(peer, ControlFrame.of(ControlFrame.Type.PE_HELLO, peer.number()));
        }

        @Override
        public void onFrame(ControlConnection peer, ControlFrame frame) {
            hub.accept(wrap(requireNonNull(numbers.get(peer)), frame));
        }

        @Override
        public void onClose(ControlConnection peer) {
            int number = requireNonNull(numbers.remove(peer));
            peers.remove(number);
            hub.accept(ControlFrame.of(ControlFrame.Type.RELAYED, number));
        }

        /** Passes on what the hub has sent. */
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

    /** The hub's end for one agent, which makes its PEs look like callers. The hub's thread uses it. */
    public static final class Far {
        private final ControlConnection agent;
        private final ControlConnection.Handler hub;
        private final Map<Integer, ControlConnection> peers = new HashMap<>();
        private final ControlConnection everyone = new Behind(EVERYONE, EVERYONE);

        public Far(ControlConnection agent, ControlConnection.Handler hub) {
            this.agent = agent;
            this.hub = hub;
        }

        /** Passes on what the agent has sent. */
        public void deliver(ControlFrame relayed) {
            ControlConnection peer = peers.get(relayed.number());
            if (peer == null) {
                ControlConnection joining =
                        new Behind(relayed.number(), unwrap(relayed).number());
                peers.put(relayed.number(), joining);
                hub.onJoin(joining);
            } else if (isClosing(relayed)) {
                peers.remove(relayed.number());
                hub.onClose(peer);
            } else {
                hub.onFrame(peer, unwrap(relayed));
            }
        }

        /** The agent's connection has closed, and with it those of its PEs. */
        public void onClose() {
            List<ControlConnection> gone = List.copyOf(peers.values());
            peers.clear();
            gone.forEach(hub::onClose);
        }

        private final class Behind implements ControlConnection {
            private final int connection;
            private final int pe;

            Behind(int connection, int pe) {
                this.connection = connection;
                this.pe = pe;
            }

            @Override
            public boolean isAgent() {
                return false;
            }

            @Override
            public int number() {
                return pe;
            }

            @Override
            public InetAddress serverAddress() {
                return agent.serverAddress();
            }

            @Override
            public InetAddress address() {
                return agent.address();
            }

            @Override
            public ControlConnection withNeighbours() {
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
