package io.jshmem.runtime.aggregate;

import java.util.Arrays;

/**
 * The route of an item to each member. In a large team it goes first to the member of its own host that has the
 * destination's place, and from there to the destination. So a PE needs a batch for each neighbour and each host, not for
 * each PE, and batches between hosts fill sooner. The route between two PEs never changes, which keeps their order.
 */
public final class TwoHopRouting {
    private static final int MAX_DIRECT_MEMBERS = 32;

    final int rank;

    /** For each member, the neighbour that passes items on to it, or else that member itself. */
    final int[] next;

    /** Routes among members on the given hosts, at the given places there. A {@code direct} routing has no second hop. */
    public TwoHopRouting(int rank, int[] hosts, int[] places, int[] neighbours, boolean direct) {
        this.rank = rank;
        this.next = new int[hosts.length];
        Arrays.setAll(next, member -> {
            int relay = neighbours[places[member] % neighbours.length];
            boolean near = direct || hosts.length <= MAX_DIRECT_MEMBERS || hosts[member] == hosts[rank];
            return near || relay == rank ? member : relay;
        });
    }

    /** Returns how many batches may be filling at once. */
    int batches() {
        int direct = 0;
        boolean[] relays = new boolean[next.length];
        for (int member = 0; member < next.length; member++) {
            if (next[member] == member || !relays[next[member]]) {
                direct++;
            }
            relays[next[member]] |= next[member] != member;
        }
        return direct;
    }
}
