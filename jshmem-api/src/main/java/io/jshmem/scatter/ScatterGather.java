package io.jshmem.scatter;

import static io.jshmem.spi.MappedRequest.mapping;

import io.jshmem.Team;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Scatter and gather on a team, with equal parts or with counts and displacements, blocking or not.
 *
 * <pre>{@code
 * ScatterGather team = ScatterGather.on(Messenger.create(shmem), shmem.world());
 * team.scatter(Payload.of(part), isRoot ? Payload.of(whole) : null, 0);
 * }</pre>
 *
 * <p>Every member makes the same calls in the same order, with the same root. The whole array, the counts and the
 * displacements are read only on the root; other members may pass null. Counts and displacements are in elements, by
 * member, and a count may be 0. The arrays need not be symmetric, and any number of calls may be in flight. No call is a
 * barrier. The data moves as a {@link Messenger}'s messages do, and under its rules.
 *
 * <p>The root throws {@link IllegalArgumentException} or {@link IndexOutOfBoundsException}, before any data moves, if its
 * parts do not fit the whole array. A PE that receives a part of another length or type than it expects throws
 * {@link IllegalStateException}.
 */
public final class ScatterGather {
    private final Messenger messenger;

    private ScatterGather(Messenger messenger) {
        this.messenger = messenger;
    }

    /** Returns the scatters and gathers of a team, which never mix with the messenger's other traffic. Collective on the team. */
    public static ScatterGather on(Messenger messenger, Team team) {
        return new ScatterGather(messenger.on(team));
    }

    /** Fills member i's {@code dest} with the i-th part of the root's {@code source}. All parts are as long as {@code dest}. */
    public void scatter(Payload dest, @Nullable Payload source, int root) {
        startScatter(dest, source, root).await();
    }

    /** Fills member i's {@code dest} with the {@code counts[i]} elements of {@code source} from {@code displacements[i]}. */
    public void scatter(
            Payload dest,
            @Nullable Payload source,
            long @Nullable [] counts,
            long @Nullable [] displacements,
            int root) {
        startScatter(dest, source, counts, displacements, root).await();
    }

    /** Makes member i's {@code source} the i-th part of the root's {@code dest}. All sources are equally long. */
    public void gather(@Nullable Payload dest, Payload source, int root) {
        startGather(dest, source, root).await();
    }

    /** Copies member i's {@code source}, of {@code counts[i]} elements, to {@code displacements[i]}. Parts must not overlap. */
    public void gather(
            @Nullable Payload dest,
            Payload source,
            long @Nullable [] counts,
            long @Nullable [] displacements,
            int root) {
        startGather(dest, source, counts, displacements, root).await();
    }

    /** Starts a scatter of equal parts. The request's result is {@code dest}. */
    public Request<Payload> startScatter(Payload dest, @Nullable Payload source, int root) {
        return start(isRoot(root) ? equalParts(source, dest) : List.of(), List.of(new Message(root, dest)), dest);
    }

    /** Starts a scatter with counts and displacements. The request's result is {@code dest}. */
    public Request<Payload> startScatter(
            Payload dest,
            @Nullable Payload source,
            long @Nullable [] counts,
            long @Nullable [] displacements,
            int root) {
        List<Message> parts = isRoot(root) ? parts(source, counts, displacements, false) : List.of();
        return start(parts, List.of(new Message(root, dest)), dest);
    }

    /** Starts a gather of equal parts. The request's result is {@code dest} on the root, and {@code source} elsewhere. */
    public Request<Payload> startGather(@Nullable Payload dest, Payload source, int root) {
        return isRoot(root)
                ? start(List.of(new Message(root, source)), equalParts(dest, source), requireOnRoot(dest))
                : start(List.of(new Message(root, source)), List.of(), source);
    }

    /** Starts a gather with counts and displacements. The request's result is as for equal parts. */
    public Request<Payload> startGather(
            @Nullable Payload dest,
            Payload source,
            long @Nullable [] counts,
            long @Nullable [] displacements,
            int root) {
        return isRoot(root)
                ? start(
                        List.of(new Message(root, source)),
                        parts(dest, counts, displacements, true),
                        requireOnRoot(dest))
                : start(List.of(new Message(root, source)), List.of(), source);
    }

    private Request<Payload> start(List<Message> outgoing, List<Message> incoming, Payload result) {
        return mapping(messenger.startExchange(outgoing, incoming), received -> {
            checkFilled(incoming, received);
            return result;
        });
    }

    /** An exchange accepts a message that is shorter than its buffer, but a scatter or gather does not. */
    private static void checkFilled(List<Message> buffers, List<Message> received) {
        for (int index = 0; index < received.size(); index++) {
            Message part = received.get(index);
            Payload buffer = buffers.get(index).payload();
            if (part.payload().byteSize() != buffer.byteSize()) {
                throw new IllegalStateException(
                        "PE " + part.pe() + " sent " + part.payload() + " where " + buffer + " were expected");
            }
        }
    }

    private boolean isRoot(int root) {
        if (root < 0 || root >= messenger.nPes()) {
            throw new IllegalArgumentException("root " + root + " is outside the team's 0.." + (messenger.nPes() - 1));
        }
        return root == messenger.myPe();
    }

    private List<Message> equalParts(@Nullable Payload whole, Payload own) {
        Payload all = requireOnRoot(whole);
        int pes = messenger.nPes();
        if (all.byteSize() != own.byteSize() * pes || all.length() % pes != 0) {
            throw new IllegalArgumentException("the root's array holds " + all + ", but must hold " + own
                    + " for each of " + pes + " PEs; slice it, or give counts and displacements");
        }
        long count = all.length() / pes;
        List<Message> parts = new ArrayList<>(pes);
        for (int pe = 0; pe < pes; pe++) {
            parts.add(new Message(pe, all.slice(pe * count, count)));
        }
        return parts;
    }

    private List<Message> parts(
            @Nullable Payload whole, long @Nullable [] counts, long @Nullable [] displacements, boolean isGather) {
        int pes = messenger.nPes();
        if (counts == null || displacements == null || counts.length != pes || displacements.length != pes) {
            throw new IllegalArgumentException(
                    "the root needs one count and one displacement for each of " + pes + " PEs");
        }
        List<Message> parts = new ArrayList<>(pes);
        for (int pe = 0; pe < pes; pe++) {
            parts.add(new Message(pe, requireOnRoot(whole).slice(displacements[pe], counts[pe])));
        }
        if (isGather) {
            checkDisjoint(counts, displacements);
        }
        return parts;
    }

    private static void checkDisjoint(long[] counts, long[] displacements) {
        List<Integer> byDisplacement = IntStream.range(0, counts.length)
                .filter(pe -> counts[pe] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(pe -> displacements[pe]))
                .toList();
        for (int index = 1; index < byDisplacement.size(); index++) {
            int before = byDisplacement.get(index - 1);
            int after = byDisplacement.get(index);
            if (displacements[before] + counts[before] > displacements[after]) {
                throw new IllegalArgumentException("the parts of PEs " + before + " and " + after
                        + " overlap at element " + displacements[after] + " of the root's array");
            }
        }
    }

    private static Payload requireOnRoot(@Nullable Payload whole) {
        if (whole == null) {
            throw new IllegalArgumentException("the root must pass the whole array; only other PEs may pass null");
        }
        return whole;
    }
}
