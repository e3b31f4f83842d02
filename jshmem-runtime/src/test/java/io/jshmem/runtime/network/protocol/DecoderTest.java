package io.jshmem.runtime.network.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.network.protocol.BufferPool.Buffer;
import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Whatever bytes arrive, a message is applied inside the heap, or rejected with nothing changed. */
class DecoderTest {
    private static final int HEAP = 512;
    private static final int GUARD = 64;
    private static final long[] EDGES = {
        Long.MIN_VALUE, -8, -1, 0, 1, 2, 4, 8, HEAP - 8, HEAP - 1, HEAP, 1L << 32, 1L << 61, Long.MAX_VALUE
    };

    private final MemorySegment memory = Arena.ofAuto().allocate(GUARD + HEAP + GUARD, 64);
    private final MemorySegment heap = memory.asSlice(GUARD, HEAP);
    private final BufferPool buffers = new BufferPool(heap, 1500);
    private final Buffer buffer = new Buffer(BufferPool.BYTES);
    private final MessageHeader message = new MessageHeader(buffer.bytes);

    @Property(seed = "2", tries = 20)
    void arbitraryBytesAreRejectedWholeOrAppliedInsideTheHeap(@ForAll long seed) {
        Random random = new Random(seed);
        MemorySegment before = Arena.ofAuto().allocate(memory.byteSize());
        Set<Code> applied = EnumSet.noneOf(Code.class);
        for (int i = 0; i < 20_000; i++) {
            fill(random);
            before.copyFrom(memory);
            try {
                message.read(0, MessageHeader.MAX_HEADER);
                apply(random);
                applied.add(message.code());
                before.asSlice(GUARD, HEAP).copyFrom(heap);
            } catch (MalformedMessageException rejected) {
                assertThat(rejected).hasMessageStartingWith("bad ");
            }
            assertThat(memory.mismatch(before)).isEqualTo(-1);
        }
        assertThat(applied)
                .as("the bytes reach every decoder")
                .containsAll(EnumSet.complementOf(EnumSet.of(Code.WARNING, Code.DATA)));
    }

    @Test
    void aPutWhoseSignalIsOutsideTheHeapIsRejectedBeforeItsData() {
        MessageHeader.write(buffer.bytes, 0, Code.PUT_SIGNAL, 0, 0, 8, HEAP, 1);
        message.read(0, MessageHeader.MAX_HEADER);
        assertThatThrownBy(() -> new RemoteOperationHandler(buffers, new ReplyQueue(buffers)).apply(message))
                .hasMessage("bad offset: " + HEAP);
    }

    @Test
    void aPeerCannotOpenMoreRequestsThanTheQueueHolds() {
        MessageHeader.write(buffer.bytes, 0, Code.PING, 0, 0, 0, 0, 0);
        message.read(0, Code.PING.header);
        RemoteOperationHandler handler = new RemoteOperationHandler(buffers, new ReplyQueue(buffers));
        for (int i = 0; i < PendingRequests.CAPACITY; i++) {
            handler.apply(message);
        }
        assertThatThrownBy(() -> handler.apply(message)).isInstanceOf(MalformedMessageException.class);
    }

    private void apply(Random random) {
        RemoteOperationHandler handler = new RemoteOperationHandler(buffers, new ReplyQueue(buffers));
        StridedCursor sink;
        if (message.code() == Code.VALUE || message.code() == Code.DATA) {
            PendingRequests requests =
                    new PendingRequests(new IntrusiveQueue.Pool<>(PendingRequests.PendingRequest::new));
            requests.add(1).data.start(heap, 0, 24, random.nextInt(3) * 8L + 8, random.nextInt(3));
            sink = requests.onAnswer(message);
        } else {
            sink = handler.apply(message);
        }
        if (sink != null) {
            boolean indexed = message.code() == Code.SCATTER || message.code() == Code.GATHER;
            do {
                sink.unpack(buffer.segment, MessageHeader.MAX_HEADER, HEAP);
            } while (indexed && sink.left() > 0);
            assertThat(sink.left()).isZero();
            handler.endPut();
        }
    }

    /** Writes random bytes, mostly shaped like a message. */
    private void fill(Random random) {
        byte[] noise = new byte[MessageHeader.MAX_HEADER + HEAP];
        random.nextBytes(noise);
        buffer.bytes.put(0, noise);
        if (random.nextInt(4) == 0) {
            // Indices, most of which lie inside the heap.
            for (int at = 0; at < noise.length; at += Integer.BYTES) {
                buffer.bytes.putInt(at, random.nextInt(HEAP / 7));
            }
        }
        if (random.nextInt(10) > 0) {
            int detail = MessageHeader.detail(
                    random.nextInt(-1, random.nextBoolean() ? 2 : 10),
                    random.nextBoolean() ? 8 : random.nextInt(-1, 17));
            Code code = Code.values()[random.nextInt(Code.values().length)];
            MessageHeader.write(buffer.bytes, 0, code, detail, word(random), word(random), word(random), word(random));
        }
    }

    private static long word(Random random) {
        return random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : 8L * random.nextInt(6);
    }
}
