package io.jshmem.bench.links;

/** A round-robin schedule: every two hosts meet once, and no host is in two pairs of a round. */
final class RoundRobin {
    private RoundRobin() {}

    static int count(int hosts) {
        return hosts % 2 == 0 ? hosts - 1 : hosts;
    }

    /** Returns the host that {@code host} meets in a round; itself if it sits out, as one of an odd number does. */
    static int opponent(int host, int round, int hosts) {
        // Hosts stand in a circle of odd size and meet their mirror images. Of an even number the last meets the one
        // left over.
        int circle = count(hosts);
        if (host == circle) {
            return round;
        }
        int mirror = Math.floorMod(2 * round - host, circle);
        return mirror == host && hosts > circle ? circle : mirror;
    }
}
