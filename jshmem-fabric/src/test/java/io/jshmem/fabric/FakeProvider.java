package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.fabric.binding.CompletionWaitSet;
import io.jshmem.fabric.binding.MessageEndpoint;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Endpoints in memory that do the worst that libfabric allows. They refuse operations, read a send's slot late, and report
 * completions late and in any order, all by a seed. They also fail on request.
 */
final class FakeProvider {
    private static final int MAX_INJECT_BYTES = 192;
    private static final int PACKET_BYTES = 8192;
    private static final int IO_ERROR = -5;

    /** A message on its way. One that was injected has no slot, and a copy of its bytes. */
    private record Message(FakeEndpoint from, int slot, ByteBuffer bytes) {}

    /** What happens to the messages that an endpoint sends. */
    enum Fault {
        NONE,
        /** The call returns an error. */
        REJECT,
        /** The sender gets a failed completion for each packet. Those of an injected message have no slot. */
        FAIL_SEND,
        /** The header arrives, and the receiver gets a failed completion. */
        FAIL_RECEIVE
    }

    final List<FakeEndpoint> endpoints;
    private final SplittableRandom random;

    FakeProvider(int count, long seed) {
        this.random = new SplittableRandom(seed);
        this.endpoints = IntStream.range(0, count).mapToObj(FakeEndpoint::new).toList();
    }

    final class FakeEndpoint implements MessageEndpoint {
        Fault fault = Fault.NONE;

        /** Changes the messages that arrive here. */
        UnaryOperator<byte[]> damage = UnaryOperator.identity();

        /** The most messages that have waited for a receive at once. */
        int mostUnexpected;

        int inserted;
        private final int number;
        private final ByteBuffer pool =
                ByteBuffer.allocate(SlotPool.SLOTS * SlotPool.SLOT_BYTES).order(ByteOrder.nativeOrder());
        private final Deque<Integer> posted = new ArrayDeque<>();
        private final Deque<Message> unexpected = new ArrayDeque<>();
        private final List<Consumer<CompletionHandler>> outcomes = new ArrayList<>();
        private final boolean[] inUse = new boolean[SlotPool.SLOTS];

        private FakeEndpoint(int number) {
            this.number = number;
        }

        boolean isReady() {
            return !outcomes.isEmpty() || (!unexpected.isEmpty() && !posted.isEmpty());
        }

        /** Delivers a message from outside the job. */
        void deliver(ByteBuffer bytes) {
            unexpected.add(new Message(this, NO_SLOT, bytes));
        }

        @Override
        public ByteBuffer pool() {
            return pool;
        }

        @Override
        public int maxInjectBytes() {
            return MAX_INJECT_BYTES;
        }

        @Override
        public byte[] name() {
            return new byte[] {(byte) number};
        }

        @Override
        public long insert(byte[] name) {
            inserted++;
            return Byte.toUnsignedInt(name[0]);
        }

        @Override
        public int receive(int slot) {
            if (refuses()) {
                return BUSY;
            }
            use(slot);
            posted.add(slot);
            return STARTED;
        }

        @Override
        public int send(int slot, int bytes, long address) {
            return transmit(slot, pool.slice(SlotPool.offset(slot), bytes), address);
        }

        @Override
        public int inject(int slot, int bytes, long address) {
            assertThat(bytes).isLessThanOrEqualTo(MAX_INJECT_BYTES);
            return transmit(NO_SLOT, ByteBuffer.allocate(bytes).put(0, pool, SlotPool.offset(slot), bytes), address);
        }

        private int transmit(int slot, ByteBuffer bytes, long address) {
            if (fault == Fault.REJECT || refuses()) {
                return fault == Fault.REJECT ? IO_ERROR : BUSY;
            }
            use(slot);
            if (fault == Fault.FAIL_SEND) {
                for (int packet = 0; packet <= bytes.capacity() / PACKET_BYTES; packet++) {
                    finish(slot, handler -> handler.onFailure(slot, "retries exceeded"));
                }
            } else {
                FakeEndpoint target = endpoints.get((int) address);
                target.unexpected.add(new Message(this, slot, bytes));
                target.mostUnexpected = Math.max(target.mostUnexpected, target.unexpected.size());
            }
            return STARTED;
        }

        private boolean refuses() {
            return random.nextInt(5) == 0;
        }

        private void use(int slot) {
            if (slot != NO_SLOT) {
                assertThat(inUse[slot]).as("a slot that is in use").isFalse();
                inUse[slot] = true;
            }
        }

        private void finish(int slot, Consumer<CompletionHandler> outcome) {
            outcomes.add(handler -> {
                if (slot != NO_SLOT) {
                    inUse[slot] = false;
                }
                outcome.accept(handler);
            });
        }

        @Override
        public boolean poll(CompletionHandler handler) {
            for (int left = random.nextInt(8); left > 0 && !unexpected.isEmpty() && !posted.isEmpty(); left--) {
                match(unexpected.remove(), posted.remove());
            }
            int count = Math.min(outcomes.size(), random.nextInt(6));
            for (int i = 0; i < count; i++) {
                outcomes.remove(random.nextInt(outcomes.size())).accept(handler);
            }
            return count > 0;
        }

        private void match(Message message, int slot) {
            byte[] sent = new byte[message.bytes.capacity()];
            message.bytes.get(0, sent);
            byte[] arriving = damage.apply(sent);
            int bytes = arriving.length;
            pool.put(SlotPool.offset(slot), arriving, 0, Math.min(bytes, SlotPool.SLOT_BYTES));
            if (bytes > SlotPool.SLOT_BYTES) {
                finish(slot, handler -> handler.onFailure(slot, "truncated"));
            } else if (message.from.fault == Fault.FAIL_RECEIVE) {
                finish(slot, handler -> handler.onFailure(slot, "remote abort"));
            } else {
                finish(slot, handler -> handler.onCompletion(slot, bytes));
            }
            if (message.slot != NO_SLOT) {
                message.from.finish(message.slot, handler -> handler.onCompletion(message.slot, 0));
            }
        }

        @Override
        public void checkHealth() {}

        @Override
        public String describe(int status) {
            return "error " + -status;
        }

        @Override
        public @Nullable CompletionWaitSet waitSet() {
            return null;
        }

        @Override
        public void close() {}
    }
}
