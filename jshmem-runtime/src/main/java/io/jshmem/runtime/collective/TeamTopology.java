package io.jshmem.runtime.collective;

import io.jshmem.runtime.core.PeerTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Which members of a team share memory, and so how its area is laid out. Hosts are numbered in the order of their first
 * member, which is their leader. The parts whose size is equal on all members come first:
 *
 * <pre>
 * | call history | second area's offset | metadata buffer | the whole team |
 * | call history | second area's offset | metadata buffer | leaders | this host's members |      if it has two levels
 * </pre>
 */
public final class TeamTopology {
    /** Stands for the area of a member that this PE does not talk to. */
    public static final long UNKNOWN = -1;

    public static final long SECOND_AREA = MismatchDetector.HISTORY_BYTES;
    static final long METADATA_BUFFER =
            Math.ceilDiv(SECOND_AREA + Long.BYTES, CollectiveGroup.LINE) * CollectiveGroup.LINE;

    public final int[] members;
    public final int rank;

    /** Each member's host. */
    public final int[] hosts;

    /** Each member's rank among the members of its host. */
    public final int[] localRanks;

    final int[] leaders;
    public final int[] localMembers;

    public TeamTopology(PeerTable peers, int[] members) {
        this.members = members;
        this.hosts = new int[members.length];
        this.localRanks = new int[members.length];
        Map<Integer, Integer> hostOfNode = new HashMap<>();
        int[] firsts = new int[members.length];
        int[] counts = new int[members.length];
        int me = -1;
        for (int i = 0; i < members.length; i++) {
            int node = peers.node(members[i]);
            hosts[i] = hostOfNode.getOrDefault(node, hostOfNode.size());
            hostOfNode.put(node, hosts[i]);
            localRanks[i] = counts[hosts[i]]++;
            if (localRanks[i] == 0) {
                firsts[hosts[i]] = i;
            }
            me = members[i] == peers.myPe ? i : me;
        }
        this.rank = me;
        this.leaders = Arrays.copyOf(firsts, hostOfNode.size());
        this.localMembers = new int[counts[hosts[rank]]];
        for (int i = 0; i < members.length; i++) {
            if (hosts[i] == hosts[rank]) {
                localMembers[localRanks[i]] = i;
            }
        }
    }

    /** Returns a world PE's rank, or -1. */
    public int rankOf(int worldPe) {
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

    boolean isLocal() {
        return leaders.length == 1;
    }

    boolean isTwoLevel() {
        return leaders.length > 1 && leaders.length < members.length;
    }

    /** Tells whether each host holds consecutive ranks. */
    boolean isConsecutive() {
        for (int i = 1; i < hosts.length; i++) {
            if (hosts[i] < hosts[i - 1]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the ranks of each host. */
    int[][] membersByHost() {
        int[][] byHost = new int[leaders.length][];
        for (int i = members.length - 1; i >= 0; i--) {
            if (byHost[hosts[i]] == null) {
                byHost[hosts[i]] = new int[localRanks[i] + 1];
            }
            byHost[hosts[i]][localRanks[i]] = i;
        }
        return byHost;
    }

    /** Returns where the part of the whole team starts, or that of the leaders. */
    long groupOffset() {
        return METADATA_BUFFER
                + Math.ceilDiv(MetadataAllgather.bufferBytes(members.length), CollectiveGroup.LINE)
                        * CollectiveGroup.LINE;
    }

    long localGroupOffset() {
        return groupOffset() + CollectiveGroup.areaBytes(leaders.length, false);
    }

    public long areaBytes() {
        return isTwoLevel()
                ? localGroupOffset() + CollectiveGroup.areaBytes(localMembers.length, true)
                : groupOffset() + CollectiveGroup.areaBytes(members.length, isLocal());
    }
}
