package io.jshmem.runtime.team;

import io.jshmem.runtime.collective.CollectiveGroup;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.TeamCore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The teams behind active sets. A set's first collective makes an ordinary team, which then serves every call with the
 * same set and pSync until the pSync is freed.
 */
public final class ActiveSetTeams {
    private record Key(int first, int last, int size, long syncOffset) {
        boolean isIn(long offset, long bytes) {
            return syncOffset >= offset && syncOffset < offset + bytes;
        }
    }

    private static final int TAG_SHIFT = 40;

    /** A member that is late is asked once in so many looks whether it has finalized. */
    private static final int LOOKS_PER_QUESTION = 64;

    private final PeerTable peers;
    private final TeamRegistry all;
    private final CallHistory worldJournal;
    private final Map<Key, TeamEngine> teams = new ConcurrentHashMap<>();

    /** Ended sets whose memory the next free releases. */
    private final List<TeamEngine> retired = new ArrayList<>();

    public ActiveSetTeams(TeamRegistry all, TeamEngine world) {
        this.worldJournal = world.journal;
        this.all = all;
        this.peers = all.peers;
    }

    public TeamCore get(int[] members, long syncOffset) {
        return teams.computeIfAbsent(
                new Key(members[0], members[members.length - 1], members.length, syncOffset), key -> {
                    TeamEngine team = new TeamEngine(all, members);
                    team.gate.openOnFirstUse(() -> new Meeting(key).connect(team));
                    return team;
                });
    }

    /** Completes all traffic of the sets whose pSync lies in a range. Call it before the barrier of a free. */
    public void quiet(long offset, long bytes) {
        teams.forEach((key, team) -> {
            if (key.isIn(offset, bytes)) {
                team.quiet();
            }
        });
    }

    /** Ends the sets whose pSync lies in a range. Call it after the barrier of a free. */
    public void release(long offset, long bytes) {
        retired.forEach(TeamEngine::release);
        retired.clear();
        teams.forEach((key, team) -> {
            if (key.isIn(offset, bytes)) {
                teams.remove(key);
                if (team.retire()) {
                    team.release();
                } else {
                    retired.add(team);
                }
            }
        });
    }

    /** Each member shows its area's offset in its pSync, tagged so that another set's word is not taken for it. */
    private final class Meeting {
        private final Key key;
        private long word;
        private int looks;

        private Meeting(Key key) {
            this.key = key;
        }

        HierarchicalCollectives connect(TeamEngine team) {
            long tag =
                    ((((long) key.first << 40 | (long) key.last << 20 | key.size) * 0x9E3779B97F4A7C15L) >>> TAG_SHIFT)
                            | 1;
            Memory.release(peers.ownHeap(), key.syncOffset, tag << TAG_SHIFT | team.area() / CollectiveGroup.LINE);
            HierarchicalCollectives levels = team.meet(tag, pe -> awaitArea(team, pe, tag));
            levels.sync();
            Memory.release(peers.ownHeap(), key.syncOffset, 0);
            return levels;
        }

        private long awaitArea(TeamEngine team, int pe, long tag) {
            team.work.await(() -> {
                boolean finalized = ++looks % LOOKS_PER_QUESTION == 0 && worldJournal.hasFinalized(team.worldPe(pe));
                word = team.core.atomic(AtomicOp.FETCH, key.syncOffset, Long.BYTES, 0, 0, pe);
                if (finalized && word >>> TAG_SHIFT != tag) {
                    throw team.journal.deserted(pe);
                }
                return word >>> TAG_SHIFT == tag;
            });
            return (word & ((1L << TAG_SHIFT) - 1)) * CollectiveGroup.LINE;
        }
    }
}
