package io.jshmem.fabric;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.CompletionWaitSet;
import io.jshmem.fabric.binding.MessageEndpoint;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.TrafficCounters;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.agrona.collections.ArrayListUtil;
import org.jspecify.annotations.Nullable;

/** One PE's streams on one libfabric endpoint. It checks each message's sender, and hands the message to that sender's stream. */
final class FabricTransport implements StreamTransport, MessageEndpoint.CompletionHandler {
    /** The window shrinks as the job grows, so that all peers together can leave about this many messages unread. */
    private static final int MAX_UNREAD_MESSAGES = 4096;

    private static final int MIN_WINDOW = 4;
    private static final int MAX_WINDOW = 16;

    /** A send without a system call costs little. Most providers send this much, with the last operation and the headers, eagerly. */
    private static final int BATCH_BYTES = 3900;

    final int myPe;
    final MessageEndpoint endpoint;
    final SlotPool slots;
    long sentBytes;

    private final StreamCredentials credentials;
    private final boolean usesSockets;
    private final Supplier<String> deviceState;
    private final @Nullable CompletionWaitSet waitSet;
    private final @Nullable WakeUpSocket wakeUps;

    /** The streams that have bytes to read, credit to return, or perhaps a peer to wake. */
    private final ArrayList<FabricStream> active = new ArrayList<>();

    private List<EndpointAddress> addresses = List.of();
    private @Nullable FabricStream[] streams = new FabricStream[0];

    /** What a message from each PE must carry, or 0 until one has claimed to come from it. */
    private long[] expectedTokens = new long[0];

    private @Nullable Listener listener;
    private long nowNs;
    private boolean receivesPosted;

    /** The last failure that could not be tied to a peer. A stranger can cause one, so it only explains a later time-out. */
    private String unexplainedFailure = "";

    /**
     * Creates the transport.
     *
     * @param wakeUps null unless the endpoint has no wait set
     * @param usesSockets whether the provider runs on the kernel's sockets
     * @param deviceState describes the device for an error message
     */
    FabricTransport(
            int myPe,
            MessageEndpoint endpoint,
            @Nullable WakeUpSocket wakeUps,
            StreamCredentials credentials,
            boolean usesSockets,
            Supplier<String> deviceState) {
        this.myPe = myPe;
        this.endpoint = endpoint;
        this.wakeUps = wakeUps;
        this.credentials = credentials;
        this.usesSockets = usesSockets;
        this.deviceState = deviceState;
        this.waitSet = endpoint.waitSet();
        this.slots = new SlotPool(endpoint);
        // Some providers allocate only now, so that only now an error shows. No PE knows this one's name yet.
        this.receivesPosted = slots.postReceives();
        endpoint.poll(this);
        endpoint.checkHealth();
    }

    @Override
    public void start(List<EndpointAddress> addresses, Listener listener) {
        this.addresses = addresses;
        this.listener = listener;
        streams = new FabricStream[addresses.size()];
        expectedTokens = new long[addresses.size()];
        if (wakeUps != null) {
            wakeUps.start(addresses);
        }
    }

    @Override
    public FabricStream stream(int pe) {
        FabricStream stream = streams[pe];
        return stream != null ? stream : newStream(pe);
    }

    private FabricStream newStream(int pe) {
        EndpointAddress peer = addresses.get(pe);
        long address;
        try {
            address = endpoint.insert(HexFormat.of().parseHex(peer.fabricName()));
        } catch (ShmemException e) {
            throw new ShmemException(
                    "cannot reach PE " + pe + " on " + peer + " (" + explain(String.valueOf(e.getMessage())) + ")", e);
        }
        int window = Integer.highestOneBit(Math.clamp(MAX_UNREAD_MESSAGES / streams.length, MIN_WINDOW, MAX_WINDOW));
        FabricStream stream = new FabricStream(this, pe, address, credentials.token(myPe, pe, peer.nonce()), window);
        streams[pe] = stream;
        return stream;
    }

    @Override
    public boolean poll(long nowNs, boolean spinning) {
        this.nowNs = nowNs;
        boolean worked = endpoint.poll(this);
        for (int i = active.size() - 1; i >= 0; i--) {
            FabricStream stream = active.get(i);
            if (stream.isReadable()) {
                requireNonNull(listener).onReadable(stream.pe);
            }
            // An answer has returned the credit already.
            boolean done = stream.returnCredit() && !stream.isReadable();
            if (wakeUps != null && stream.offered) {
                stream.offered = false;
                wakeUps.onSend(stream.pe, nowNs);
            }
            if (done) {
                stream.listed = false;
                ArrayListUtil.fastUnorderedRemove(active, i);
            }
        }
        // Last, so that no answer waits for it.
        receivesPosted = slots.postReceives();
        return worked;
    }

    @Override
    public void onCompletion(int slot, int bytes) {
        if (!SlotPool.isForReceives(slot)) {
            slots.onSendCompleted(slot);
            return;
        }
        FabricStream stream = bytes < FabricHeader.BYTES ? null : senderOfMessage(slot);
        if (stream == null) {
            slots.repost(slot);
            return;
        }
        stream.onMessage(slot, bytes - FabricHeader.BYTES);
        activate(stream);
        if (wakeUps != null) {
            wakeUps.onHeard(stream.pe, nowNs);
        }
    }

    private void activate(FabricStream stream) {
        if (!stream.listed) {
            stream.listed = true;
            active.add(stream);
        }
    }

    /** Returns the stream of the PE that has provably sent the message in a receive slot, or null. */
    private @Nullable FabricStream senderOfMessage(int slot) {
        int pe = FabricHeader.from(slots.memory, SlotPool.offset(slot));
        if (pe < 0 || pe >= streams.length || pe == myPe) {
            return null;
        }
        if (expectedTokens[pe] == 0) {
            expectedTokens[pe] = credentials.token(pe, myPe, addresses.get(myPe).nonce());
        }
        return FabricHeader.token(slots.memory, SlotPool.offset(slot)) == expectedTokens[pe] ? stream(pe) : null;
    }

    @Override
    public void onFailure(int slot, String cause) {
        if (slot == MessageEndpoint.NO_SLOT || slot == SlotPool.INJECT_SLOT) {
            unexplainedFailure = "an operation failed: " + cause;
        } else if (SlotPool.isForReceives(slot)) {
            FabricStream sender = senderOfMessage(slot);
            if (sender == null) {
                unexplainedFailure = "a receive failed: " + cause;
            } else {
                sender.fail("a receive failed: " + cause);
            }
            slots.repost(slot);
        } else {
            slots.onSendFailed(slot, "a send failed: " + cause);
        }
    }

    /** This is no error yet: a peer that has finalized closes, and the protocol waits a while before it fails the job. */
    void onBroken(int pe) {
        requireNonNull(listener).onLoss(pe);
    }

    /** Adds the device and its state to a stream's error, which may be empty. */
    String explain(String error) {
        String cause = error.isEmpty() ? unexplainedFailure : error;
        return deviceState.get() + (cause.isEmpty() ? "" : ": " + cause);
    }

    /** Whether the peer needs waking is left to the next poll, so that no message waits for a clock to be read. */
    void onWrite(FabricStream stream) {
        if (wakeUps != null) {
            stream.offered = true;
            activate(stream);
        }
    }

    /** Makes sure that a PE polls, if an arrival alone does not wake it. */
    void wake(int pe) {
        if (wakeUps != null) {
            wakeUps.send(pe);
        }
    }

    @Override
    public void doHousekeeping() {
        endpoint.checkHealth();
    }

    @Override
    public boolean prepareForSleep() {
        if (waitSet != null) {
            waitSet.arm();
        }
        return !receivesPosted || !active.isEmpty() || slots.hasSendsInFlight();
    }

    @Override
    public int batchBytes() {
        return usesSockets ? SOCKET_BATCH_BYTES : BATCH_BYTES;
    }

    @Override
    public String name() {
        return "fabric";
    }

    @Override
    public TrafficCounters traffic() {
        return new TrafficCounters(0, 0, sentBytes, 0);
    }

    /** The {@link FabricEndpoint} owns all that needs closing. */
    @Override
    public void close() {}
}
