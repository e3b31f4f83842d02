package io.jshmem.runtime.network.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.core.Accumulator;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.runtime.network.protocol.BufferPool.Buffer;
import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import io.jshmem.spi.AtomicOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever bytes arrive, a message is applied inside the heap and outside its lock, or rejected with nothing changed. */
class DecoderTest {
    private static final int HEAP = 512;
    private static final int GUARD = 64;
    private static final long[] EDGES = {
        Long.MIN_VALUE, -8, -1, 0, 1, 2, 4, 8, HEAP - 8, HEAP - 1, HEAP, 1L << 32, 1L << 61, Long.MAX_VALUE
    };

    private final MemorySegment memory = Arena.ofAuto().allocate(GUARD + HEAP + AccumulateLock.BYTES + GUARD, 64);
    private final MemorySegment heap = memory.asSlice(GUARD, HEAP + AccumulateLock.BYTES);
    private final BufferPool buffers = new BufferPool(heap, 1500, 30 << 10);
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
                message.read(0, HEAP);
                apply(random);
                applied.add(message.code());
                before.asSlice(GUARD, HEAP).copyFrom(heap.asSlice(0, HEAP));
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
        assertThatThrownBy(() -> newHandler().apply(message)).hasMessage("bad offset: " + HEAP);
    }

    @Test
    void aPeerCannotOpenMoreRequestsThanTheQueueHolds() {
        MessageHeader.write(buffer.bytes, 0, Code.PING, 0, 0, 0, 0, 0);
        message.read(0, Code.PING.header);
        RemoteOperationHandler handler = newHandler();
        for (int i = 0; i < PendingRequests.CAPACITY; i++) {
            handler.apply(message);
        }
        assertThatThrownBy(() -> handler.apply(message)).isInstanceOf(MalformedMessageException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "ADD, 8, 4, 8, 2, 8, alignment of offset",
        "ADD, 8, 0, 12, 2, 16, size",
        "ADD, 8, 0, 8, 2, 12, stride",
        "ADD, 3, 0, 6, 2, 6, width",
        "SWAP, 8, 0, 8, 2, 8, accumulate operation",
        "FLOATING_ADD, 2, 0, 8, 2, 8, accumulate operation",
        "FETCH, 0, 0, 8, 2, 0, stride",
        "FETCH, 0, 0, 8, 2, -8, stride",
        "FETCH, 0, 0, 8, 0, 8, block count",
        "FETCH, 0, 8, 8, 64, 8, block count",
        "FETCH, 0, 0, 8, 3, 4611686018427387904, block count",
        "FETCH, 0, 0, 64, 9, 1, block count"
    })
    void aPatchWithABadFieldIsRejected(
            AtomicOp op, int width, long offset, long block, long count, long stride, String field) {
        int detail = MessageHeader.withDimensions(MessageHeader.detail(op.ordinal(), width), 1);
        MessageHeader.write(buffer.bytes, 0, Code.PUT, detail, offset, block, count, stride);
        message.read(0, MessageHeader.MAX_HEADER);
        assertThatThrownBy(() -> newHandler().apply(message)).hasMessageStartingWith("bad " + field + ":");
    }

    @ParameterizedTest
    @CsvSource({"PUT, 8", "GET, 255", "STORE, 1"})
    void tooManyDimensionsAreRejected(Code code, int dimensions) {
        MessageHeader.write(buffer.bytes, 0, code, MessageHeader.withDimensions(0, dimensions), 0, 8, 0, 0);
        assertThatThrownBy(() -> message.read(0, Long.BYTES)).hasMessage("bad number of dimensions: " + dimensions);
    }

    private RemoteOperationHandler newHandler() {
        return new RemoteOperationHandler(buffers, new ReplyQueue(buffers), new Accumulator(new JobState()));
    }

    private void apply(Random random) {

        RemoteOperationHandler handler = newHandler();
        StridedCursor sink;
        if (message.code() == Code.VALUE || message.code() == Code.DATA) {
            PendingRequests requests =
                    new PendingRequests(new IntrusiveQueue.Pool<>(PendingRequests.PendingRequest::new));
            requests.add(1).data.start(heap, 0, random.nextInt(5) * 8L);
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
                    random.nextBoolean() ? 8 * random.nextInt(2) : random.nextInt(-1, 17));
            Code code = Code.values()[random.nextInt(Code.values().length)];
            int dimensions = random.nextBoolean() ? 0 : random.nextInt(4);
            for (int at = 0; at < code.header + dimensions * MessageHeader.DIMENSION_BYTES; at += Long.BYTES) {
                buffer.bytes.putLong(at, word(random));
            }
            MessageHeader.write(
                    buffer.bytes,
                    0,
                    code,
                    MessageHeader.withDimensions(detail, dimensions),
                    word(random),
                    word(random),
                    word(random),
                    word(random));
        }
    }

    private static long word(Random random) {
        return random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : 8L * random.nextInt(6);
    }
}
