package io.jshmem.runtime.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.udp.Message.Code;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Whatever bytes arrive, a message is applied inside the heap, or rejected with nothing changed. */
class DecoderTest {
    private static final int HEAP = 512;
    private static final int GUARD = 64;
    private static final int ME = 3;
    private static final long[] EDGES = {
        Long.MIN_VALUE, -8, -1, 0, 1, 2, 4, 8, HEAP - 8, HEAP - 1, HEAP, 1L << 32, 1L << 61, Long.MAX_VALUE
    };

    private final MemorySegment memory = Arena.ofAuto().allocate(GUARD + HEAP + GUARD, 64);
    private final MemorySegment heap = memory.asSlice(GUARD, HEAP);
    private final UnsafeBuffer buffer = new UnsafeBuffer(ByteBuffer.allocateDirect(128));
    private final Message message = new Message();
    private final Applier applier = new Applier(heap);

    @Property(seed = "2", tries = 20)
    void arbitraryBytesAreRejectedWholeOrAppliedInsideTheHeap(@ForAll long seed) {
        Random random = new Random(seed);
        MemorySegment before = Arena.ofAuto().allocate(memory.byteSize());
        Set<Code> applied = EnumSet.noneOf(Code.class);
        Replies replies = new Replies(heap);
        for (int i = 0; i < 20_000; i++) {
            int length = fill(random);
            before.copyFrom(memory);
            try {
                message.read(buffer, 0, length, ME);
                if (message.code() == Code.VALUE || message.code() == Code.DATA) {
                    Requests requests = new Requests();
                    requests.add(1).data.start(heap, 0, 24, random.nextInt(3) * 8L + 8, random.nextInt(3));
                    requests.onAnswer(message);
                } else {
                    replies = replies.hasRoom() ? replies : new Replies(heap);
                    applier.apply(message, replies);
                }
                applied.add(message.code());
                before.asSlice(GUARD, HEAP).copyFrom(heap);
            } catch (MalformedMessageException rejected) {
                assertThat(rejected).hasMessageStartingWith("bad ");
            }
            assertThat(memory.mismatch(before)).isEqualTo(-1);
        }
        assertThat(applied)
                .as("the bytes reach every decoder")
                .containsAll(EnumSet.complementOf(EnumSet.of(Code.HELLO, Code.DATA, Code.VALUE)));
    }

    @Test
    void aPutWhoseSignalIsOutsideTheHeapWritesNoData() {
        buffer.setMemory(0, 128, (byte) 1);
        message.write(buffer, 0, Code.PUT_SIGNAL, ME);
        message.operation(0, 0).word(0, 0).word(1, HEAP).word(2, 1);
        message.read(buffer, 0, Code.PUT_SIGNAL.header + 8, ME);
        assertThatThrownBy(() -> applier.apply(message, new Replies(heap))).hasMessage("bad offset: " + HEAP);
        assertThat(heap.mismatch(Arena.ofAuto().allocate(HEAP))).isEqualTo(-1);
    }

    @Test
    void aPeerCannotOpenMoreRequestsThanTheQueueHolds() {
        message.write(buffer, 0, Code.PING, ME);
        message.read(buffer, 0, Code.PING.header, ME);
        Replies replies = new Replies(heap);
        for (int i = 0; i < Requests.CAPACITY; i++) {
            applier.apply(message, replies);
        }
        assertThatThrownBy(() -> applier.apply(message, replies)).isInstanceOf(MalformedMessageException.class);
    }

    /** Writes random bytes, mostly shaped like a message, and returns their length. */
    private int fill(Random random) {
        byte[] noise = new byte[buffer.capacity()];
        random.nextBytes(noise);
        buffer.putBytes(0, noise);
        if (random.nextInt(10) == 0) {
            return random.nextInt(noise.length);
        }
        Code code = Code.values()[random.nextInt(Code.values().length)];
        message.write(buffer, 0, code, ME);
        message.operation(
                random.nextInt(-1, random.nextBoolean() ? 2 : 10), random.nextBoolean() ? 8 : random.nextInt(-1, 17));
        for (int word = 0; word < 4; word++) {
            message.word(word, random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : 8L * random.nextInt(6));
        }
        return random.nextBoolean() ? code.header + (code.hasData ? 8 * random.nextInt(6) : 0) : random.nextInt(80);
    }
}
