package io.jshmem.runtime.team;

import io.jshmem.HeapFullException;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Allocates memory for a new team or message engine on a team's members, so that it fails on all of them or on none. */
final class TeamSplitter {
    private static final long NO_AREA = -1;
    private static final String ELSEWHERE = "see that PE's message";

    private TeamSplitter() {}

    /** Makes the team of the {@code chosen} members, if any. The arguments must be equal on all. */
    static @Nullable TeamEngine split(
            TeamEngine parent, HierarchicalCollectives algorithms, int[] chosen, int... arguments) {
        TeamEngine child = null;
        String problem = ELSEWHERE;
        try {
            int[] worldPes = Arrays.stream(chosen).map(parent::worldPe).toArray();
            child = chosen.length == 0 ? null : new TeamEngine(parent.teams, worldPes);
        } catch (HeapFullException e) {
            problem = e.getMessage();
        }
        try {
            long area = child != null ? child.area() : chosen.length == 0 ? 0 : NO_AREA;
            long[] words = algorithms.metadata.gatherAll(area, pack(arguments));
            for (int pe = 0; pe < parent.nPes(); pe++) {
                if (words[2 * pe + 1] != words[1]) {
                    throw new IllegalArgumentException(
                            "the arguments of a team split differ: PE 0 of the parent passed "
                                    + unpack(words[1], arguments.length) + " and PE " + pe + " "
                                    + unpack(words[2 * pe + 1], arguments.length));
                }
                if (words[2 * pe] == NO_AREA) {
                    throw new HeapFullException(
                            "PE " + parent.worldPe(pe) + " has no memory for another team: " + problem);
                }
            }
            if (child != null) {
                child.connect(parent.work.stamp + parent.history.teamId(), member -> words[2 * chosen[member]]);
            }
            return child;
        } catch (RuntimeException e) {
            if (child != null && parent.teams.peers.job.isRunning()) {
                child.release();
            }
            throw e;
        }
    }

    /** Returns each member's new, zeroed area, which lasts as long as {@code owner}. */
    static long[] allocateOnAll(
            CollectiveWorkspace owner, HierarchicalCollectives algorithms, int[] members, long bytes) {
        long area = NO_AREA;
        String problem = ELSEWHERE;
        try {
            area = owner.allocate(bytes);
        } catch (HeapFullException e) {
            problem = e.getMessage();
        }
        algorithms.metadata.gather(area, 0);
        long[] areas = new long[members.length];
        Arrays.setAll(areas, algorithms.metadata::first);
        for (int member = 0; member < members.length; member++) {
            if (areas[member] == NO_AREA) {
                if (area != NO_AREA) {
                    owner.free(area, bytes);
                }
                throw new HeapFullException("PE " + members[member] + " has no memory for messages: " + problem);
            }
        }
        owner.adopt(area, bytes);
        return areas;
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
}
