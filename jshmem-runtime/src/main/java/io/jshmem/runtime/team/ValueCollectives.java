package io.jshmem.runtime.team;

import static io.jshmem.runtime.team.CollectiveCall.JAVA;
import static io.jshmem.runtime.team.CollectiveCall.SELF_CHECKED;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.JavaArrayCollectives;
import io.jshmem.runtime.collective.ReductionKernels;
import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import io.jshmem.runtime.team.InFlightOperands.Operands;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import io.jshmem.spi.ValueCore;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The collectives on Java arrays and values. Data for all members goes through {@link JavaArrayCollectives}. Data for a
 * single member is sent as a message.
 */
final class ValueCollectives implements ValueCore {
    private static final long CHANNEL = 0;
    private static final int VALUE = 0;

    /** The tag of the empty message that stands for a value which its sender failed to make. */
    private static final int NO_VALUE = 1;

    /** Values as bytes, or why there are none. */
    private record Encoded(List<byte[]> parts, @Nullable RuntimeException problem) {}

    private static final Encoded NOTHING = new Encoded(List.of(), null);

    private final TeamEngine team;
    private final int size;
    private final int rank;

    ValueCollectives(TeamEngine team) {
        this.team = team;
        this.size = team.nPes();
        this.rank = team.myPe();
    }

    @Override
    public void reduce(ReduceOp op, ElementType type, Object array) {
        long bytes = bytes(type, array);
        try (Scope scope = enterAgreed(Routine.REDUCE.with(op, type, 0), array, bytes, true)) {
            scope.algorithms().arrays.reduce(op, type, array, bytes);
        }
    }

    @Override
    public void scan(ReduceOp op, ElementType type, Object array, boolean inclusive) {
        long bytes = bytes(type, array);
        try (Scope scope = enterAgreed(Routine.scan(inclusive).with(op, type, 0), array, bytes, true)) {
            scope.algorithms().arrays.scan(op, type, array, bytes, inclusive);
        }
    }

    @Override
    public void broadcast(ElementType type, Object array, int root) {
        long bytes = bytes(type, array);
        try (Scope scope = enterAgreed(Routine.BROADCAST.with(null, type, root), array, bytes, rank != root)) {
            scope.algorithms().arrays.broadcast(array, bytes, root);
        }
    }

    @Override
    public Object allGather(ElementType type, Object array) {
        long signature = marked(Routine.ALL_GATHER.with(null, type, 0));
        long bytes = bytes(type, array);
        try (Scope scope = team.guard.enter(signature, bytes)) {
            team.teams.operands.await(team.work, array, 0, 0, 0, bytes);
            ArgumentAgreement.require(
                    scope.algorithms(), signature, 0, null, () -> new CollectiveCall(signature, bytes).toString());
            long[] bounds = bounds(scope.algorithms(), bytes, type);
            Object all = ReductionKernels.newArray(type, bounds[size]);
            scope.algorithms().arrays.allgather(all, array, bounds);
            return all;
        }
    }

    @Override
    public Object alltoall(ElementType type, Object array) {
        long bytes = bytes(type, array);
        try (Scope scope = enterAgreed(Routine.ALLTOALL.with(null, type, 0), array, bytes, false)) {
            if (Array.getLength(array) % size != 0) {
                throw new IllegalArgumentException("the array has " + Array.getLength(array) + " " + type
                        + "s, but needs one block of the same length for each of " + size + " PEs");
            }
            Object result = ReductionKernels.newArray(type, bytes);
            scope.algorithms().arrays.alltoall(result, array, 1 << type.shift(), bytes / size);
            return result;
        }
    }

    @Override
    public Request<?> startReduce(ReduceOp op, ElementType type, Object array) {
        long signature = marked(Routine.REDUCE.with(op, type, 0));
        long bytes = bytes(type, array);
        return team.nonblocking().start(signature, bytes, new Operands(array, 0, bytes, 0, bytes), algorithms -> {
            ArgumentAgreement.require(algorithms, signature, bytes);
            algorithms.arrays.reduce(op, type, array, bytes);
        });
    }

    @Override
    public Request<?> startBroadcast(ElementType type, Object array, int root) {
        long signature = marked(Routine.BROADCAST.with(null, type, root));
        long bytes = bytes(type, array);
        return team.nonblocking()
                .start(signature, bytes, new Operands(array, 0, rank == root ? 0 : bytes, 0, bytes), algorithms -> {
                    ArgumentAgreement.require(algorithms, signature, bytes);
                    algorithms.arrays.broadcast(array, bytes, root);
                });
    }

    @Override
    public <T> T broadcast(@Nullable T value, Marshal<T> marshal, int root) {
        Encoded mine = rank == root ? encode(value, marshal) : NOTHING;
        return decode(
                onValues(Routine.BROADCAST, root, marshal, mine, algorithms -> share(algorithms, mine, root)), marshal);
    }

    @Override
    public <T> List<T> allGather(T value, Marshal<T> marshal) {
        Encoded mine = encode(value, marshal);
        long[] bounds = new long[size + 1];
        byte[] all = onValues(Routine.ALL_GATHER, 0, marshal, mine, algorithms -> {
            byte[] own = mine.parts.getFirst();
            System.arraycopy(bounds(algorithms, own.length, ElementType.BYTE), 0, bounds, 0, bounds.length);
            byte[] joined = new byte[(int) bounds[size]];
            algorithms.arrays.allgather(joined, own, bounds);
            return joined;
        });
        List<T> values = new ArrayList<>(size);
        for (int member = 0; member < size; member++) {
            values.add(marshal.decode(all, (int) bounds[member], (int) (bounds[member + 1] - bounds[member])));
        }
        return values;
    }

    @Override
    public <T> List<T> gather(T value, Marshal<T> marshal, int root) {
        Encoded mine = encode(value, marshal);
        int senders = rank == root ? size : 0;
        return decodeAll(
                onValues(Routine.GATHER, root, marshal, mine, algorithms -> swap(algorithms, mine, root, 0, senders)),
                marshal);
    }

    @Override
    public <T> T scatter(@Nullable List<T> values, Marshal<T> marshal, int root) {
        Encoded mine = rank == root ? encodeEach(values, marshal) : NOTHING;
        List<byte[]> parts =
                onValues(Routine.SCATTER, root, marshal, mine, algorithms -> swap(algorithms, mine, 0, root, 1));
        return decode(parts.getFirst(), marshal);
    }

    @Override
    public <T> List<T> alltoall(List<T> values, Marshal<T> marshal) {
        Encoded mine = encodeEach(values, marshal);
        return decodeAll(
                onValues(Routine.ALLTOALL, 0, marshal, mine, algorithms -> swap(algorithms, mine, 0, 0, size)),
                marshal);
    }

    @Override
    public <T> T reduce(T value, Marshal<T> marshal, BinaryOperator<T> operator) {
        Encoded mine = encode(value, marshal);
        byte[] bytes = onValues(Routine.REDUCE, 0, marshal, mine, algorithms -> {
            Encoded total = fold(team.messages(algorithms), mine, marshal, operator);
            ArgumentAgreement.require(algorithms, marked(Routine.REDUCE.plain()), marshal, total.problem);
            return share(algorithms, total, 0);
        });
        return decode(bytes, marshal);
    }

    /** Returns the root's one value on every member. */
    private byte[] share(HierarchicalCollectives algorithms, Encoded mine, int root) {
        return algorithms.arrays.share(rank == root ? mine.parts.getFirst() : new byte[0], root);
    }

    /** A binomial tree in rank order: each member combines the results of the ranks after it, and sends that to its parent. */
    private <T> Encoded fold(MessageEngine messages, Encoded mine, Marshal<T> marshal, BinaryOperator<T> operator) {
        List<MessageDescriptor> later = new ArrayList<>();
        int distance = 1;
        for (; distance < size && (rank & distance) == 0; distance *= 2) {
            if (rank + distance < size) {
                later.add(messages.receive(CHANNEL, rank + distance, MessageDescriptor.ANY));
            }
        }
        Encoded run = mine;
        if (later.stream().anyMatch(message -> message.tag() == NO_VALUE)) {
            run = NOTHING;
        } else if (!later.isEmpty()) {
            try {
                T total = decode(mine.parts.getFirst(), marshal);
                for (MessageDescriptor message : later) {
                    total = operator.apply(total, decode(arrayOf(message), marshal));
                }
                run = encode(total, marshal);
            } catch (RuntimeException e) {
                run = new Encoded(List.of(), e);
            }
        }
        if (rank != 0) {
            boolean made = !run.parts.isEmpty();
            MemorySegment data = MemorySegment.ofArray(made ? run.parts.getFirst() : new byte[0]);
            messages.send(CHANNEL, rank - distance, made ? VALUE : NO_VALUE, MessageType.BYTES, data);
        }
        return run;
    }

    /** Sends part i to member {@code firstTo + i}, and returns the parts of {@code senders} members from {@code firstFrom} on. */
    private List<byte[]> swap(
            HierarchicalCollectives algorithms, Encoded mine, int firstTo, int firstFrom, int senders) {
        MessageEngine messages = team.messages(algorithms);
        List<Request<?>> sends = new ArrayList<>();
        for (int i = 0; i < mine.parts.size(); i++) {
            int index = (rank + i) % mine.parts.size();
            MemorySegment data = MemorySegment.ofArray(mine.parts.get(index));
            int to = firstTo + index;
            sends.add(messages.startSend(
                    CHANNEL, to, new MessageDescriptor(to, VALUE, MessageType.BYTES, data, data.byteSize())));
        }
        List<byte[]> parts = new ArrayList<>();
        for (int i = 0; i < senders; i++) {
            parts.add(arrayOf(messages.receive(CHANNEL, firstFrom + i, VALUE)));
        }
        sends.forEach(send -> team.work.await(send::test));
        return parts;
    }

    private <R> R onValues(
            Routine kind, int root, Marshal<?> marshal, Encoded mine, Function<HierarchicalCollectives, R> collective) {
        long signature = marked(kind.with(null, null, root));
        long bytes = mine.parts.stream().mapToLong(part -> part.length).sum();
        try (Scope scope = team.guard.enter(signature, bytes)) {
            ArgumentAgreement.require(scope.algorithms(), signature, marshal, mine.problem);
            return collective.apply(scope.algorithms());
        }
    }

    private Scope enterAgreed(long signature, Object array, long bytes, boolean written) {
        Scope scope = team.guard.enter(marked(signature), bytes);
        try {
            team.teams.operands.await(team.work, array, 0, written ? bytes : 0, 0, bytes);
            ArgumentAgreement.require(scope.algorithms(), marked(signature), bytes);
            return scope;
        } catch (RuntimeException | Error e) {
            scope.close();
            throw e;
        }
    }

    /** Returns where each member's bytes begin when all are joined. */
    private long[] bounds(HierarchicalCollectives algorithms, long bytes, ElementType type) {
        algorithms.metadata.gather(bytes, 0);
        long[] bounds = new long[size + 1];
        for (int member = 0; member < size; member++) {
            bounds[member + 1] = bounds[member] + algorithms.metadata.first(member);
        }
        if (bounds[size] >> type.shift() > Marshal.MAX_BYTES) {
            throw new IllegalArgumentException("allGather brings " + (bounds[size] >> type.shift()) + " " + type
                    + "s, but a Java array holds at most " + Marshal.MAX_BYTES + "; gather them in parts");
        }
        return bounds;
    }

    private <T> Encoded encodeEach(@Nullable List<T> values, Marshal<T> marshal) {
        try {
            if (values == null || values.size() != size) {
                throw new IllegalArgumentException(
                        (values == null ? "the list is null" : "the list has " + values.size() + " values")
                                + ", but needs one for each of " + size + " PEs");
            }
            return new Encoded(values.stream().map(marshal::encode).toList(), null);
        } catch (RuntimeException e) {
            return new Encoded(List.of(), e);
        }
    }

    private static <T> Encoded encode(@Nullable T value, Marshal<T> marshal) {
        try {
            if (value == null) {
                throw new IllegalArgumentException("null cannot be sent as " + marshal.format());
            }
            return new Encoded(List.of(marshal.encode(value)), null);
        } catch (RuntimeException e) {
            return new Encoded(List.of(), e);
        }
    }

    private static <T> T decode(byte[] bytes, Marshal<T> marshal) {
        return marshal.decode(bytes, 0, bytes.length);
    }

    private static <T> List<T> decodeAll(List<byte[]> parts, Marshal<T> marshal) {
        List<T> values = new ArrayList<>(parts.size());
        parts.forEach(part -> values.add(decode(part, marshal)));
        return values;
    }

    private static byte[] arrayOf(MessageDescriptor message) {
        return (byte[]) message.data().heapBase().orElseThrow();
    }

    private static long marked(long signature) {
        return signature | JAVA | SELF_CHECKED;
    }

    private static long bytes(ElementType type, Object array) {
        return (long) Array.getLength(array) << type.shift();
    }
}
