package io.jshmem.runtime.job.control;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The server that all PEs of a job connect to. It completes their exchanges, evaluates their stall reports and tells them
 * when the job ends. Only one thread uses it.
 *
 * <p>Exchanges need no round numbers, even across a finalize and a new init, because no PE can send its next value
 * before every PE has sent the current one.
 */
public final class Coordinator implements ControlConnection.Handler {
    /** The maximum number of PEs in a job. */
    public static final int MAX_PES = 65_536;

    /** The maximum length of a value in an exchange. */
    public static final int MAX_VALUE_BYTES = 1024;

    private static final int VALUES_PER_FRAME = 512;

    /** Decides what the PEs' events mean for the job. */
    public interface Owner {
        void onAbort(ControlConnection peer, String reason);

        void onGlobalExit(int pe, int status);

        /** A connection has closed, after a finalize or without one. */
        void onDisconnect(ControlConnection peer, boolean finalized);

        /** The first value of an exchange has arrived. */
        void onExchangeBegun();

        /**
         * A PE has sent a part of its profile.
         *
         * @throws IOException to abort the job
         */
        default void onProfile(int pe, byte[] message) throws IOException {}
    }

    private final int nPes;
    private final Owner owner;
    private final Map<Integer, ControlConnection> members = new HashMap<>();
    private final Map<Integer, byte[]> values = new HashMap<>();
    private final StallCoordinator stalls;
    private @Nullable ControlFrame ending;

    public Coordinator(int nPes, Owner owner) {
        this.nPes = nPes;
        this.owner = owner;
        this.stalls = new StallCoordinator(nPes);
    }

    @Override
    public void onJoin(ControlConnection peer) {
        int pe = peer.client().number();
        if (ending != null) {
            peer.send(ending);
        }
        if (peer.client().isAgent() || pe < 0 || pe >= nPes) {
            refuse(peer, "PE " + pe + " does not belong to this job of " + nPes + " PEs");
        } else if (members.putIfAbsent(pe, peer) != null) {
            refuse(peer, "two processes claim to be PE " + pe + "; give each its own number");
        }
    }

    private static void refuse(ControlConnection peer, String reason) {
        peer.send(ControlFrame.abort(reason));
        peer.close();
    }

    @Override
    public void onFrame(ControlConnection peer, ControlFrame frame) {
        int pe = peer.client().number();
        if (!peer.equals(members.get(pe))) {
            return;
        }
        switch (frame.type()) {
            case VALUE -> onValue(peer, frame);
            case ABORT -> owner.onAbort(peer, frame.text());
            case GLOBAL_EXIT -> owner.onGlobalExit(pe, frame.status());
            case STALL ->
                stalls.onReport(pe, StallReport.of(frame)).ifPresent(answer -> broadcast(List.of(answer.toFrame())));
            case CLOCK ->
                peer.send(new ControlFrame(
                        ControlFrame.Type.CLOCK,
                        0,
                        ByteBuffer.allocate(Long.BYTES)
                                .putLong(System.nanoTime())
                                .array()));
            case PROFILE -> onProfile(peer, frame);
            case LEAVE -> {
                members.remove(pe);
                owner.onDisconnect(peer, true);
                peer.close();
            }
            default -> peer.close();
        }
    }

    @Override
    public void onClose(ControlConnection peer) {
        if (members.remove(peer.client().number(), peer)) {
            owner.onDisconnect(peer, false);
        }
    }

    private void onProfile(ControlConnection peer, ControlFrame frame) {
        try {
            owner.onProfile(peer.client().number(), frame.data());
        } catch (IOException e) {
            owner.onAbort(peer, String.valueOf(e.getMessage()));
        }
    }

    private void onValue(ControlConnection peer, ControlFrame frame) {
        if (frame.number() != nPes) {
            owner.onAbort(peer, "it counts " + frame.number() + " PEs in the job, but PE 0 counts " + nPes);
        }
        if (ending != null) {
            return;
        }
        values.put(peer.client().number(), frame.data());
        if (values.size() == nPes) {
            List<ControlFrame> frames = new ArrayList<>();
            for (int first = 0; first < nPes; first += VALUES_PER_FRAME) {
                frames.add(pack(first, Math.min(VALUES_PER_FRAME, nPes - first)));
            }
            values.clear();
            broadcast(frames);
        } else if (values.size() == 1) {
            owner.onExchangeBegun();
        }
    }

    private void broadcast(List<ControlFrame> frames) {
        members.values().stream()
                .map(ControlConnection::broadcastGroup)
                .distinct()
                .forEach(group -> frames.forEach(group::send));
    }

    private ControlFrame pack(int first, int count) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int pe = first; pe < first + count; pe++) {
            byte[] value = Objects.requireNonNull(values.get(pe));
            packed.write(value.length >> 8);
            packed.write(value.length);
            packed.writeBytes(value);
        }
        return new ControlFrame(ControlFrame.Type.VALUES, count, packed.toByteArray());
    }

    /**
     * Sends the frame that ends the job to every PE, also to those that join later. Only the first call has an effect.
     */
    public void end(ControlFrame endFrame) {
        if (ending == null) {
            ending = endFrame;
            members.values().forEach(member -> member.send(endFrame));
        }
    }

    public boolean isConnected(int pe) {
        return members.containsKey(pe);
    }

    public boolean isEmpty() {
        return members.isEmpty();
    }

    /** Returns whether an exchange is in progress and lacks this PE's value. */
    public boolean awaits(int pe) {
        return !values.isEmpty() && !values.containsKey(pe);
    }

    /** Formats a PE's failure for the user and the other PEs, without naming the PE twice. */
    public static String describeFailure(int pe, String where, String reason) {
        String plain = reason.replaceFirst("^PE " + pe + "( failed:?|:) ", "");
        return "PE " + pe + " on " + where + " failed: " + plain;
    }
}
