package io.jshmem.exchange;

import static io.jshmem.spi.MappedRequest.mapping;
import static io.jshmem.spi.MappedRequest.returning;

import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import io.jshmem.spi.MessengerCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Tagged messages and sparse exchanges among the PEs of a team.
 *
 * <pre>{@code
 * Messenger messenger = Messenger.create(shmem);
 * List<Message> outgoing = List.of(new Message(neighbour, Payload.of(values)));
 * for (Message message : messenger.exchange(outgoing)) {
 *     use(message.pe(), message.payload().doubles());
 * }
 * }</pre>
 *
 * <p>Messages from one PE to another are matched in the order sent. A message may be larger than the staging space and
 * than the symmetric heap; its limit is that of a Java array, 2<sup>31</sup> - 9 elements. An unexpected message, which
 * arrives before its receive is posted, is buffered on the Java heap. Beyond 32 MiB of such messages, senders are held
 * back until the matching receive is posted.
 *
 * <p>Messages make progress while a PE is in any wait of the library, such as a barrier, and in any method of the
 * messenger or of its requests. A receiver buffers more unexpected messages when nothing else can make progress. Two
 * PEs that send to each other at once therefore do not deadlock, and neither does a send before a barrier.
 *
 * <p>Exchanges are collective: every member starts the same ones, in the same form and order. Any number may be in
 * flight, and they never match tagged messages. A messenger is thread-safe; a buffer that is confined to a thread is
 * transferred only in that thread's calls. A PE or tag out of range throws {@link IllegalArgumentException} before
 * anything is sent.
 */
public final class Messenger implements AutoCloseable {
    /** In a receive, stands for any tag or any sender. */
    public static final int ANY = -1;

    static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

    private static final long DEFAULT_STAGING_BYTES = 1 << 20;
    private static final long MIN_STAGING_BYTES = 8 << 10;
    private static final long MAX_STAGING_BYTES = 1 << 30;

    private final Shmem shmem;
    private final MessengerCore core;
    private final int myPe;
    private final int nPes;

    private Messenger(Shmem shmem, MessengerCore core, Team team) {
        this.shmem = shmem;
        this.core = core;
        this.myPe = team.myPe();
        this.nPes = team.nPes();
    }

    /** Creates a messenger for all PEs, with 1 MiB of staging space. Collective on the world team. */
    public static Messenger create(Shmem shmem) {
        return create(shmem, DEFAULT_STAGING_BYTES);
    }

    /**
     * Creates a messenger for all PEs. Collective on the world team. It uses a team of its own and a fixed amount of
     * shared memory outside the symmetric heap: {@code stagingBytes}, plus 16 KiB per PE in a small job, falling to 2
     * KiB per PE with 65 PEs or more.
     *
     * @param stagingBytes from 8 KiB to 1 GiB
     */
    public static Messenger create(Shmem shmem, long stagingBytes) {
        if (stagingBytes < MIN_STAGING_BYTES || stagingBytes > MAX_STAGING_BYTES) {
            throw new IllegalArgumentException("stagingBytes is " + stagingBytes + ", but must be from 8 KiB to 1 GiB");
        }
        shmem.quiet();
        return new Messenger(shmem, ApiAccess.API.team(shmem.world()).createMessenger(stagingBytes), shmem.world());
    }

    /**
     * Returns a view for a team, with the team's PE numbers and with tags and exchanges of its own. Collective on that
     * team. A view takes no more memory and needs no destroy.
     */
    public Messenger on(Team members) {
        return new Messenger(shmem, core.on(ApiAccess.API.team(members)), members);
    }

    /** Returns this PE's number in the messenger's team. */
    public int myPe() {
        return myPe;
    }

    /** Returns the size of the messenger's team. */
    public int nPes() {
        return nPes;
    }

    /**
     * Lets receivers read large messages straight from {@code array}, until it is freed, which saves the copy through the
     * staging space. Collective on the world team.
     */
    public void expose(SymmetricArray<?, ?> array) {
        core.expose(
                ApiAccess.API.offsetIn(array, shmem), array.byteSize(), () -> array.isAccessible(0), shmem::syncAll);
    }

    /** Sends a message. On return the payload's memory may be reused. */
    public void send(Payload payload, int tag, int pe) {
        checkSend(payload, tag, pe);
        core.send(payload.content, payload.segment(), tag, pe);
    }

    /** Starts a {@link #send}. The request's result is {@code payload}. */
    public Request<Payload> startSend(Payload payload, int tag, int pe) {
        checkSend(payload, tag, pe);
        return returning(core.startSend(descriptorOf(payload, tag, pe)), payload);
    }

    /** Receives the oldest message with this tag from this PE into a new array. Either may be {@link #ANY}. */
    public Message receive(int tag, int pe) {
        checkReceive(tag, pe);
        return messageOf(core.receive(MessageType.RAW, MemorySegment.NULL, MessageDescriptor.NO_BUFFER, tag, pe, null));
    }

    /**
     * Receives into the start of a buffer. The message's payload is the part that was filled. It allocates nothing when the
     * buffer's last message had the same sender, tag and length.
     *
     * @throws IllegalStateException if the message is longer than the buffer or of another type; it is then dropped, and
     *     the buffer is untouched
     */
    @SuppressWarnings("ReferenceEquality") // The core returns either the same descriptor object or a new one.
    public Message receive(Payload into, int tag, int pe) {
        checkReceive(tag, pe);
        checkWritable(into.segment());
        Payload.LastReceive lastReceive = into.lastReceive;
        MessageDescriptor last = lastReceive == null ? null : lastReceive.descriptor();
        MessageDescriptor descriptor = core.receive(into.content, into.segment(), into.byteSize(), tag, pe, last);
        if (lastReceive == null || descriptor != last) {
            lastReceive = new Payload.LastReceive(descriptor, messageIn(into, descriptor));
            into.lastReceive = lastReceive;
        }
        return lastReceive.message();
    }

    /**
     * Describes the message that a receive with this tag and PE would get, if it has begun to arrive. It does not
     * block, and does not receive the message. Either may be {@link #ANY}.
     */
    public Optional<Envelope> probe(int tag, int pe) {
        checkReceive(tag, pe);
        return Optional.ofNullable(core.probe(tag, pe))
                .map(head -> new Envelope(
                        head.pe(), head.tag(), head.bytes() / head.content().width(), head.bytes()));
    }

    /** Starts a {@link #receive(int, int)}. */
    public Request<Message> startReceive(int tag, int pe) {
        checkReceive(tag, pe);
        return mapping(core.startReceive(MessageDescriptor.wish(pe, tag)), Messenger::messageOf);
    }

    /** Starts a {@link #receive(Payload, int, int)}. */
    public Request<Message> startReceive(Payload into, int tag, int pe) {
        return mapping(core.startReceive(receiveDescriptor(into, tag, pe)), descriptor -> messageIn(into, descriptor));
    }

    /**
     * Sends each message to its PE, and returns those that any member sent to this one, by sender and then in the order
     * sent. Its cost is that of this PE's own messages plus one barrier.
     */
    public List<Message> exchange(List<Message> outgoing) {
        return startExchange(outgoing).await();
    }

    /**
     * As {@link #exchange(List)}, with memory to reuse for what arrives. A message that does not fit in what is left of
     * {@code room}, or that came before this call, gets a new array instead.
     */
    public List<Message> exchange(List<Message> outgoing, MemorySegment room) {
        return startExchange(outgoing, room).await();
    }

    /**
     * An exchange with known senders, which needs no barrier. Name a sender once for each message that it sends here;
     * the result is in that order.
     */
    public List<Message> exchange(List<Message> outgoing, int[] senders) {
        return startExchange(outgoing, senders).await();
    }

    /**
     * An exchange with known senders and sizes, which also needs no new arrays. Each element of {@code incoming} gives a
     * sender, a tag and a buffer, as for {@link #receive(Payload, int, int)}; the result is in that order.
     */
    public List<Message> exchange(List<Message> outgoing, List<Message> incoming) {
        return startExchange(outgoing, incoming).await();
    }

    /** Starts an {@link #exchange(List)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing) {
        return startExchange(outgoing, MemorySegment.NULL);
    }

    /** Starts an {@link #exchange(List, MemorySegment)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, MemorySegment room) {
        List<MessageDescriptor> descriptors = sendDescriptors(outgoing);
        checkWritable(room);
        return mapping(core.startExchange(descriptors, room), Messenger::messagesOf);
    }

    /** Starts an {@link #exchange(List, int[])}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, int[] senders) {
        List<MessageDescriptor> receives = new ArrayList<>(senders.length);
        for (int sender : senders) {
            checkPe(sender);
            receives.add(MessageDescriptor.wish(sender, ANY));
        }
        return mapping(core.startExchange(sendDescriptors(outgoing), receives), Messenger::messagesOf);
    }

    /** Starts an {@link #exchange(List, List)}. */
    public Request<List<Message>> startExchange(List<Message> outgoing, List<Message> incoming) {
        List<Message> buffers = List.copyOf(incoming);
        List<MessageDescriptor> receives = new ArrayList<>(buffers.size());
        for (Message message : buffers) {
            receives.add(receiveDescriptor(message.payload(), message.tag(), message.pe()));
        }
        return mapping(core.startExchange(sendDescriptors(outgoing), receives), received -> {
            Message[] messages = new Message[received.size()];
            Arrays.setAll(messages, i -> messageIn(buffers.get(i).payload(), received.get(i)));
            return List.of(messages);
        });
    }

    /** Advances every operation in flight, without waiting. Call it now and then during a long computation. */
    public void progress() {
        core.progress();
    }

    /**
     * Completes all sends, then frees the memory of this messenger and invalidates its views. Collective on the world
     * team. Finalize frees the memory too.
     *
     * @throws IllegalStateException on a view; or, after freeing, if a message to this PE was never received
     */
    public void destroy() {
        shmem.quiet();
        core.destroy();
    }

    /**
     * As {@link #destroy}, but does not block: sends continue in the background, and the memory is freed once every PE
     * has closed or destroyed the messenger. A message that is never received fails the job at finalize. It does
     * nothing on a view, or if the messenger is already closed.
     */
    @Override
    public void close() {
        core.close();
    }

    /**
     * As {@link #close}, for a program that means to abandon the messages that it has not received. Every PE must call it.
     *
     * @throws IllegalStateException on a view
     */
    public void discard() {
        core.discard();
    }

    private List<MessageDescriptor> sendDescriptors(List<Message> outgoing) {
        List<MessageDescriptor> descriptors = new ArrayList<>(outgoing.size());
        for (Message message : outgoing) {
            checkSend(message.payload(), message.tag(), message.pe());
            descriptors.add(descriptorOf(message.payload(), message.tag(), message.pe()));
        }
        return descriptors;
    }

    private MessageDescriptor receiveDescriptor(Payload into, int tag, int pe) {
        checkReceive(tag, pe);
        checkWritable(into.segment());
        return descriptorOf(into, tag, pe);
    }

    private static MessageDescriptor descriptorOf(Payload payload, int tag, int pe) {
        return new MessageDescriptor(pe, tag, payload.content, payload.segment(), payload.byteSize());
    }

    private static Message messageOf(MessageDescriptor descriptor) {
        return new Message(descriptor.pe(), descriptor.tag(), new Payload(descriptor.content(), descriptor.data()));
    }

    private static List<Message> messagesOf(List<MessageDescriptor> received) {
        return received.stream().map(Messenger::messageOf).toList();
    }

    private static Message messageIn(Payload buffer, MessageDescriptor descriptor) {
        return new Message(descriptor.pe(), descriptor.tag(), buffer.filledWith(descriptor.bytes()));
    }

    private void checkReceive(int tag, int pe) {
        if (tag != ANY) {
            checkTag(tag);
        }
        if (pe != ANY) {
            checkPe(pe);
        }
    }

    private void checkSend(Payload payload, int tag, int pe) {
        checkTag(tag);
        checkPe(pe);
        checkUsable(payload.segment());
        if (payload.byteSize() > MAX_ELEMENTS && payload.length() > MAX_ELEMENTS) {
            throw new IllegalArgumentException(
                    "a message of " + payload + " exceeds the limit of " + MAX_ELEMENTS + "; send it in parts");
        }
    }

    private static void checkWritable(MemorySegment segment) {
        checkUsable(segment);
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("a message cannot be received into a read-only segment");
        }
    }

    private static void checkUsable(MemorySegment segment) {
        if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException("the payload's segment is closed, or confined to another thread");
        }
    }

    private static void checkTag(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("tag is " + tag + ", but must be 0 or more");
        }
    }

    private void checkPe(int pe) {
        if (pe < 0 || pe >= nPes) {
            throw new IllegalArgumentException("PE " + pe + " is outside the team's 0.." + (nPes - 1));
        }
    }
}
