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

    /** Once in this many polls, a late member is checked for having finalized. */
    private static final int POLLS_PER_CHECK = 64;

    private final PeerTable peers;
    private final TeamRegistry all;
    private final CallHistory worldHistory;
    private final Map<Key, TeamEngine> teams = new ConcurrentHashMap<>();

    /** Ended sets whose memory the next free releases. */
    private final List<TeamEngine> retired = new ArrayList<>();

    public ActiveSetTeams(TeamRegistry all, TeamEngine world) {
        this.worldHistory = world.history;
        this.all = all;
        this.peers = all.peers;
    }

    public TeamCore get(int[] members, long syncOffset) {
        return teams.computeIfAbsent(
                new Key(members[0], members[members.length - 1], members.length, syncOffset), key -> {
                    TeamEngine team = new TeamEngine(all, members);
                    team.guard.openOnFirstUse(() -> new AreaExchange(key).connect(team));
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

    /** Each member publishes its area's offset in its pSync, with a tag so that another set's word is not mistaken for it. */
    private final class AreaExchange {
        private final Key key;
        private long word;
        private int polls;

        private AreaExchange(Key key) {
            this.key = key;
        }

        HierarchicalCollectives connect(TeamEngine team) {
            long tag =
                    ((((long) key.first << 40 | (long) key.last << 20 | key.size) * 0x9E3779B97F4A7C15L) >>> TAG_SHIFT)
                            | 1;
            Memory.release(peers.ownHeap(), key.syncOffset, tag << TAG_SHIFT | team.area() / CollectiveGroup.LINE);
            HierarchicalCollectives algorithms = team.createAlgorithms(tag, pe -> awaitArea(team, pe, tag));
            algorithms.sync();
            Memory.release(peers.ownHeap(), key.syncOffset, 0);
            return algorithms;
        }

        private long awaitArea(TeamEngine team, int pe, long tag) {
            team.work.await(() -> team.teams.peers.poll(() -> {
                boolean finalized = ++polls % POLLS_PER_CHECK == 0 && worldHistory.hasFinalized(team.worldPe(pe));
                word = team.core.atomic(AtomicOp.FETCH, key.syncOffset, Long.BYTES, 0, 0, pe);
                if (finalized && word >>> TAG_SHIFT != tag) {
                    throw team.history.abortForFinalized(pe);
                }
                return word >>> TAG_SHIFT == tag;
            }));
            return (word & ((1L << TAG_SHIFT) - 1)) * CollectiveGroup.LINE;
        }
    }
}
