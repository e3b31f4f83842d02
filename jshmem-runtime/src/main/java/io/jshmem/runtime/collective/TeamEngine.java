package io.jshmem.runtime.collective;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.core.Trace;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.ElementType;
import io.jshmem.spi.TeamCore;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One team on this PE. Each member places the team's area where it likes and tells the others, so teams need no
 * agreement on free space, and there is no limit on their number but memory.
 */
public final class TeamEngine implements TeamCore {
    private static final long NO_AREA = -1;

    private final Fabric fabric;
    private final Placement placement;
    private final int[] members;
    private final Workspace work;

    /** The collectives' own context, which no program's quiet or session touches. */
    private final ContextCore core;

    private final long area;
    private final long[] edges;
    private final AtomicBoolean busy = new AtomicBoolean();
    private @Nullable Levels levels;
    private ActiveSets.@Nullable Meeting meeting;
    private LongConsumer watch = call -> {};
    private @Nullable Object event;
    private long calls;
    private boolean released;

    /** Takes this PE's area for a team of the given world PEs. The team works once it is {@linkplain #connect connected}. */
    TeamEngine(Fabric fabric, int[] members) {
        this.fabric = fabric;
        this.members = members;
        this.placement = new Placement(fabric, members);
        this.area = fabric.system().allocate(placement.areaBytes(), Group.LINE);
        this.work = new Workspace(fabric, () -> watch.accept(calls));
        this.core = fabric.createContext(members);
        this.edges = new long[members.length + 1];
    }

    /** Makes a team at init, when the members have allocated alike and so put its area at one offset. */
    public static TeamEngine predefined(Fabric fabric, int[] members) {
        TeamEngine team = new TeamEngine(fabric, members);
        team.connect(_ -> team.area);
        return team;
    }

    /** Asks {@code areas} only about the members that this PE talks to. */
    Levels connect(IntToLongFunction areas) {
        levels = new Levels(work, core, placement, areas);
        return levels;
    }

    void connectOnFirstUse(ActiveSets.Meeting meeting) {
        this.meeting = meeting;
    }

    long area() {
        return area;
    }

    /** Returns the number of collectives entered. */
    public long calls() {
        return calls;
    }

    /** Has long waits call {@code watch} with the number of the current collective, so that it can end a hopeless one. */
    public void watchWith(LongConsumer watch) {
        this.watch = watch;
    }

    @Override
    public int myPe() {
        return placement.rank;
    }

    @Override
    public int nPes() {
        return members.length;
    }

    @Override
    public int worldPe(int pe) {
        return members[pe];
    }

    @Override
    public int teamPe(int worldPe) {
        // Most teams are evenly spaced, so the first guess is right.
        int guess = members.length == 1 ? 0 : (worldPe - members[0]) / (members[1] - members[0]);
        if (guess >= 0 && guess < members.length && members[guess] == worldPe) {
            return guess;
        }
        for (int pe = 0; pe < members.length; pe++) {
            if (members[pe] == worldPe) {
                return pe;
            }
        }
        return -1;
    }

    @Override
    public ContextCore createContext() {
        return fabric.createContext(members);
    }

    @Override
    public void sync() {
        Levels team = enter("sync", 0);
        try {
            team.sync();
        } finally {
            leave();
        }
    }

    @Override
    public void broadcast(long dest, long source, long bytes, int root, boolean writeRoot) {
        if (bytes == 0) {
            return;
        }
        Levels team = enter("broadcast", bytes);
        try {
            team.broadcast(root == placement.rank && !writeRoot ? source : dest, source, bytes, root);
        } finally {
            leave();
        }
    }

    @Override
    public long collect(long dest, long capacity, long source, long bytes) {
        Levels team = enter("collect", bytes);
        try {
            team.words.gather(bytes, capacity);
            long room = capacity;
            for (int pe = 0; pe < members.length; pe++) {
                edges[pe + 1] = edges[pe] + team.words.first(pe);
                room = Math.min(room, team.words.second(pe));
            }
            long total = edges[members.length];
            if (total > room) {
                throw new IllegalArgumentException("collect brings " + total + " bytes, but dest has room for " + room);
            }
            if (total > 0) {
                team.allgather(dest, source, edges);
            }
            return total;
        } finally {
            leave();
        }
    }

    @Override
    public void fcollect(long dest, long source, long bytes) {
        if (bytes == 0) {
            return;
        }
        Levels team = enter("fcollect", bytes);
        try {
            for (int pe = 1; pe < edges.length; pe++) {
                edges[pe] = pe * bytes;
            }
            team.allgather(dest, source, edges);
        } finally {
            leave();
        }
    }

    @Override
    public void alltoall(long dest, long destStride, long source, long sourceStride, int width, long count) {
        if (count == 0) {
            return;
        }
        Levels team = enter("alltoall", count * width * members.length);
        try {
            team.alltoall(dest, destStride * width, source, sourceStride * width, width, count);
        } finally {
            leave();
        }
    }

    @Override
    public void reduce(ReduceOp op, ElementType type, long dest, long source, long bytes) {
        if (bytes == 0) {
            return;
        }
        Levels team = enter("reduce", bytes);
        try {
            team.reduce(work.combiner(op, type), dest, source, bytes);
        } finally {
            leave();
        }
    }

    @Override
    public long reduce(ReduceOp op, ElementType type, long bits) {
        Levels team = enter("reduce", Long.BYTES);
        try {
            return team.words.reduce(work.combiner(op, type), bits);
        } finally {
            leave();
        }
    }

    @Override
    public void scan(ReduceOp op, ElementType type, long dest, long source, long bytes, boolean inclusive) {
        if (bytes == 0) {
            return;
        }
        Levels team = enter("scan", bytes);
        try {
            team.scan(work.combiner(op, type), dest, source, bytes, inclusive);
        } finally {
            leave();
        }
    }

    @Override
    public int agree(long first, long second, boolean flag) {
        Levels team = enter("heap call or split", 0);
        try {
            return team.words.agree(
                    work.combiner(ReduceOp.MAX, ElementType.LONG), first, second, flag ? placement.rank : NOBODY);
        } finally {
            leave();
        }
    }

    @Override
    public long[] gather(long first, long second) {
        Levels team = enter("heap call or split", 0);
        try {
            team.words.gather(first, second);
            long[] words = new long[2 * members.length];
            for (int pe = 0; pe < members.length; pe++) {
                words[2 * pe] = team.words.first(pe);
                words[2 * pe + 1] = team.words.second(pe);
            }
            return words;
        } finally {
            leave();
        }
    }

    @Override
    public @Nullable TeamCore split(int[] chosen, int... arguments) {
        int[] worldPes = new int[chosen.length];
        for (int i = 0; i < chosen.length; i++) {
            worldPes[i] = members[chosen[i]];
        }
        TeamEngine child = null;
        String problem = "see that PE's message";
        try {
            child = chosen.length == 0 ? null : new TeamEngine(fabric, worldPes);
        } catch (HeapFullException e) {
            problem = e.getMessage();
        }
        try {
            long[] words = gather(child != null ? child.area : chosen.length == 0 ? 0 : NO_AREA, pack(arguments));
            for (int pe = 0; pe < members.length; pe++) {
                if (words[2 * pe + 1] != words[1]) {
                    throw new IllegalArgumentException(
                            "the arguments of a team split differ: PE 0 of the parent passed "
                                    + unpack(words[1], arguments.length) + " and PE " + pe + " "
                                    + unpack(words[2 * pe + 1], arguments.length));
                }
                if (words[2 * pe] == NO_AREA) {
                    throw new HeapFullException("PE " + members[pe] + " has no memory for another team: " + problem);
                }
            }
            if (child != null) {
                child.connect(member -> words[2 * chosen[member]]);
            }
            return child;
        } catch (RuntimeException e) {
            if (child != null && fabric.job().isRunning()) {
                child.release();
            }
            throw e;
        }
    }

    /** Packs three arguments of 21 bits, which holds every number that matters in a job of up to a million PEs. */
    private static long pack(int[] arguments) {
        long packed = 0;
        for (int i = 0; i < arguments.length; i++) {
            packed |= (Math.clamp(arguments[i], -(1 << 20), (1 << 20) - 1) & 0x1F_FFFFL) << (21 * i);
        }
        return packed;
    }

    private static String unpack(long packed, int count) {
        long[] arguments = new long[count];
        Arrays.setAll(arguments, i -> packed << (43 - 21 * i) >> 43);
        return Arrays.toString(arguments);
    }

    @Override
    public void destroy() {
        Levels team = enter("destroy", 0);
        try {
            // Credits may still be on their way to areas that are about to be reused.
            quiet();
            team.syncForLeaving();
            release();
        } finally {
            leave();
        }
    }

    void quiet() {
        core.quiet();
    }

    void release() {
        released = true;
        core.close();
        work.release();
        fabric.system().free(area, placement.areaBytes());
    }

    private Levels enter(String operation, long bytes) {
        fabric.job().check();
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException(
                    "two threads of PE " + fabric.myPe() + " are in collectives of one team at once"
                            + " (barrierAll and heap calls belong to the world team); give each thread a team of its own");
        }
        calls++;
        event = fabric.trace().collective(operation, members.length, bytes);
        Levels team = levels;
        return team != null && !released ? team : enterFirst();
    }

    private Levels enterFirst() {
        try {
            if (released || meeting == null) {
                throw new IllegalStateException("the active set was used after its pSync was freed");
            }
            return meeting.connect(this);
        } catch (RuntimeException e) {
            leave();
            throw e;
        }
    }

    private void leave() {
        Trace.end(event);
        busy.setRelease(false);
    }
}
