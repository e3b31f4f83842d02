package io.jshmem.runtime.job.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A hub, and 1,024 PEs behind the agents of 16 hosts, with no socket. */
class ControlRelayTest implements Coordinator.Owner {
    private static final int HOSTS = 16;
    private static final int EACH = 64;
    private static final int PES = HOSTS * EACH;

    private final Coordinator coordinator = new Coordinator(PES, this);
    private final List<String> events = new ArrayList<>();
    private final List<Agent> agents = new ArrayList<>();
    private final List<End> pes = new ArrayList<>();

    ControlRelayTest() {
        for (int pe = 0; pe < PES; pe++) {
            if (pe % EACH == 0) {
                agents.add(new Agent());
            }
            pes.add(new End(pe, _ -> {}));
            agents.getLast().near.onJoin(pes.getLast());
        }
    }

    @Test
    void anExchangeCrossesToEachHostOnce() {
        for (End pe : pes) {
            agents.get(pe.number / EACH)
                    .near
                    .onFrame(pe, new ControlFrame(ControlFrame.Type.VALUE, PES, new byte[100]));
        }

        assertThat(pes).allSatisfy(pe -> assertThat(pe.bytes).isEqualTo(102L * PES));
        assertThat(agents).allSatisfy(agent -> assertThat(agent.link.bytes).isBetween(102L * PES, 103L * PES));
    }

    @Test
    void aPeThatLeavesIsHungUpOnAndMayJoinAgain() {
        ControlRelay.AgentEnd near = agents.getFirst().near;
        near.onFrame(pes.get(3), ControlFrame.of(ControlFrame.Type.LEAVE, 0));
        assertThat(pes).filteredOn(pe -> pe.closed).containsExactly(pes.get(3));

        near.onJoin(new End(3, _ -> {}));
        near.onClose(pes.get(3));

        assertThat(events).containsExactly("3 left");
        assertThat(coordinator.isConnected(3)).isTrue();
    }

    @Test
    void aLostAgentTakesItsPesAlong() {
        agents.getLast().near.onClose(pes.getLast());
        agents.get(1).far.onClose();

        assertThat(events).hasSize(1 + EACH).startsWith("1023 lost").contains("64 lost", "127 lost");
        assertThat(coordinator.isConnected(128)).isTrue();
    }

    @Override
    public void onAbort(ControlConnection peer, String reason) {
        events.add(reason);
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        events.add(pe + " exits");
    }

    @Override
    public void onDisconnect(ControlConnection peer, boolean finalized) {
        events.add(peer.client().number() + (finalized ? " left" : " lost"));
    }

    @Override
    public void onExchangeBegun() {}

    private final class Agent {
        final End link = new End(0, frame -> this.near.deliver(frame));
        final ControlRelay.LauncherEnd far = new ControlRelay.LauncherEnd(link, coordinator);
        final ControlRelay.AgentEnd near = new ControlRelay.AgentEnd(far::deliver);
    }

    private static final class End implements ControlConnection {
        final int number;
        long bytes;
        boolean closed;
        private final Consumer<ControlFrame> receiver;

        End(int number, Consumer<ControlFrame> receiver) {
            this.number = number;
            this.receiver = receiver;
        }

        @Override
        public Client client() {
            return new Client(false, number, InetAddress.getLoopbackAddress(), InetAddress.getLoopbackAddress());
        }

        @Override
        public void send(ControlFrame frame) {
            bytes += frame.data().length;
            receiver.accept(frame);
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
