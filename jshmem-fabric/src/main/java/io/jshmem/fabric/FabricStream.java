package io.jshmem.fabric;

import static io.jshmem.fabric.SlotPool.NONE;

import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.MessageEndpoint;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.PeerStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The bytes to and from one peer, as numbered messages. A window limits the messages that the peer has not read, since a provider
 * buffers any number of those that find no receive posted.
 */
final class FabricStream implements PeerStream {
    private static final Route ROUTE = new Route("fabric", "fabric");
    private static final int MAX_DATA_BYTES = SlotPool.SLOT_BYTES - FabricHeader.BYTES;

    final int pe;

    /** Whether it is in the transport's list of streams with work for the next poll. */
    boolean listed;

    /** Whether it has tried to send since the last poll. */
    boolean offered;

    private final FabricTransport transport;
    private final MessageEndpoint endpoint;
    private final SlotPool slots;
    private final ByteBuffer pool;
    private final long address;
    private final long token;
    private final int window;

    /** How many messages with bytes were sent, and how many of them the peer has read. */
    private int sent;

    private int readByPeer;

    /** The slot for the next send, and whether the pool has yet to grant it. */
    private int sendSlot = NONE;

    private boolean awaitsSlot;

    /** An injected message has no completion and so shows no error. A probe of a silent peer is therefore sent with one if a slot is free. */
    private boolean probing;

    /** The slots and sizes of the messages that have arrived, by their numbers modulo the window. */
    private final int[] arrivedSlots;

    private final int[] arrivedBytes;

    /** How many messages were read whole, how many of them the peer has been told of, and the bytes read of the next one. */
    private int read;

    private int readReported;
    private int readBytes;
    private String error = "";

    /** Creates the stream. {@code window} is a power of two, and the same on all PEs. */
    FabricStream(FabricTransport transport, int pe, long address, long token, int window) {
        this.transport = transport;
        this.endpoint = transport.endpoint;
        this.slots = transport.slots;
        this.pool = slots.memory;
        this.pe = pe;
        this.address = address;
        this.token = token;
        this.window = window;
        this.arrivedSlots = new int[window];
        this.arrivedBytes = new int[window];
        Arrays.fill(arrivedSlots, NONE);
    }

    /** Each message leaves before the next is copied, so both ends' copies overlap the transfer. */
    @Override
    public void write(ByteBuffer head, ByteBuffer body, long more) {
        transport.onWrite(this);
        while ((head.hasRemaining() || body.hasRemaining()) && sent - readByPeer < window && !isBroken()) {
            int headBytes = Math.min(head.remaining(), MAX_DATA_BYTES);
            int bodyBytes = Math.min(body.remaining(), MAX_DATA_BYTES - headBytes);
            int slot = slotFor(FabricHeader.BYTES + headBytes + bodyBytes);
            if (slot == NONE) {
                return;
            }
            int data = SlotPool.offset(slot) + FabricHeader.BYTES;
            pool.put(data, head, head.position(), headBytes);
            if (bodyBytes > 0) {
                pool.put(data + headBytes, body, body.position(), bodyBytes);
            }
            if (!transmit(slot, headBytes + bodyBytes)) {
                return;
            }
            sent++;
            head.position(head.position() + headBytes);
            body.position(body.position() + bodyBytes);
        }
    }

    private int slotFor(int bytes) {
        if (sendSlot == NONE && !awaitsSlot) {
            if (bytes <= endpoint.maxInjectBytes() && !(probing && slots.hasFreeSendSlot())) {
                return SlotPool.INJECT_SLOT;
            }
            awaitsSlot = true;
            slots.requestSendSlot(this);
        }
        int slot = sendSlot;
        sendSlot = NONE;
        return slot;
    }

    /** Takes the slot that a write has asked for. The bytes that the write left are offered again, so the slot will be used. */
    void onSendSlot(int slot) {
        awaitsSlot = false;
        if (isBroken()) {
            slots.releaseSendSlot(slot);
        } else {
            sendSlot = slot;
        }
    }

    private boolean transmit(int slot, int dataBytes) {
        FabricHeader.write(pool, SlotPool.offset(slot), token, transport.myPe, sent, read);
        int bytes = FabricHeader.BYTES + dataBytes;
        boolean injected = slot == SlotPool.INJECT_SLOT;
        int status = injected ? endpoint.inject(slot, bytes, address) : endpoint.send(slot, bytes, address);
        if (status == MessageEndpoint.STARTED) {
            readReported = read;
            probing &= injected;
            transport.sentBytes += dataBytes;
            return true;
        }
        if (!injected) {
            slots.releaseSendSlot(slot);
        }
        if (status != MessageEndpoint.BUSY) {
            fail("cannot send: " + endpoint.describe(status));
        }
        return false;
    }

    /** Takes a message that the peer has provably sent. */
    void onMessage(int slot, int dataBytes) {
        int at = SlotPool.offset(slot);
        // A message that was overtaken has an old count.
        readByPeer += Math.clamp(FabricHeader.readAfter(pool, at, readByPeer), 0, sent - readByPeer);
        if (dataBytes == 0 || isBroken()) {
            slots.repost(slot);
            return;
        }
        int ahead = FabricHeader.numberAfter(pool, at, read);
        int index = (read + ahead) & (window - 1);
        if (ahead < 0 || ahead >= window || arrivedSlots[index] != NONE) {
            throw new ShmemException("a message from PE " + pe + " came twice, or outside the window");
        }
        arrivedSlots[index] = slot;
        arrivedBytes[index] = dataBytes;
    }

    boolean isReadable() {
        return arrivedSlots[read & (window - 1)] != NONE;
    }

    @Override
    public void read(ByteBuffer bytes) {
        while (bytes.hasRemaining() && isReadable()) {
            int index = read & (window - 1);
            int slot = arrivedSlots[index];
            int count = Math.min(bytes.remaining(), arrivedBytes[index] - readBytes);
            bytes.put(bytes.position(), pool, SlotPool.offset(slot) + FabricHeader.BYTES + readBytes, count);
            bytes.position(bytes.position() + count);
            readBytes += count;
            if (readBytes == arrivedBytes[index]) {
                arrivedSlots[index] = NONE;
                readBytes = 0;
                read++;
                slots.repost(slot);
            }
        }
    }

    /** Returns credit in a message of its own once half of the window is owed. Tells whether less than that is owed now. */
    boolean returnCredit() {
        if (read - readReported < window / 2 || isBroken()) {
            return true;
        }
        offered = true;
        return transmit(SlotPool.INJECT_SLOT, 0);
    }

    /** Bytes were lost in either direction. Nothing more is read, so that the peer falls silent and the job fails with the cause. */
    void fail(String cause) {
        if (isBroken()) {
            return;
        }
        error = cause;
        for (int index = 0; index < window; index++) {
            if (arrivedSlots[index] != NONE) {
                slots.repost(arrivedSlots[index]);
                arrivedSlots[index] = NONE;
            }
        }
        if (sendSlot != NONE) {
            int unused = sendSlot;
            sendSlot = NONE;
            slots.releaseSendSlot(unused);
        }
        transport.onBroken(pe);
    }

    private boolean isBroken() {
        return !error.isEmpty();
    }

    @Override
    public void probeForLoss() {
        probing = true;
        transport.wake(pe);
    }

    @Override
    public ConnectionState state() {
        return isBroken() ? ConnectionState.BROKEN : ConnectionState.OPEN;
    }

    @Override
    public String lastError() {
        return transport.explain(error);
    }

    @Override
    public Route route() {
        return ROUTE;
    }
}
