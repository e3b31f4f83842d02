package io.jshmem.runtime.collective;

import io.jshmem.runtime.core.NetworkCosts;

/** Which algorithm each collective uses, with every crossover. Sizes are in bytes, or in multiples of {@link NetworkCosts#roundBytes}. */
final class AlgorithmSelection {
    /** The eager limits: up to these sizes a copy through a mailbox is faster than a rendezvous. */
    private static final int MEMORY_EAGER = 512;

    private static final int NETWORK_EAGER = 4096;

    /** Below this size, the second copy call can cost more than staggered reading saves. */
    private static final long STAGGER_FROM = 256 << 10;

    /** From this size on, a tree's root, which sends everything log N times, is slower than scatter and allgather. */
    private static final int SCATTER_FROM_ROUNDS = 2;

    /** From this size on, halving the data at each step saves more than its second round of steps costs. */
    private static final int HALVING_FROM_ROUNDS = 1;

    /** Between two PEs, halving saves no bytes on the network, only half of the arithmetic. */
    private static final int HALVING_OF_TWO_FROM_ROUNDS = 4;

    /** The unit that moves along a scan's pipeline. Data of at least one piece per member fills the pipeline. */
    static final long SCAN_PIECE = 64 << 10;

    /** Up to this size, any two ranks are a power of two apart in one direction, and so have a channel. */
    private static final int MAX_FULLY_CONNECTED = 5;

    /** With this few members, blocks of this fraction of a round are not worth the two extra copies of the hierarchical all-to-all. */
    private static final int MAX_UNPACKED_MEMBERS = 16;

    private static final int UNPACKED_BLOCKS_PER_ROUND = 4;

    private AlgorithmSelection() {}

    /** Returns the largest message that fits a mailbox slot. {@code local} tells whether the group shares memory. */
    static int eager(boolean local) {
        return local ? MEMORY_EAGER : NETWORK_EAGER;
    }

    /** Tells whether a broadcast, reduction or scan accesses the members' memory directly instead of sending messages. */
    static boolean isDirect(CollectiveGroup group, long bytes) {
        return group.local && bytes > MEMORY_EAGER;
    }

    /** Tells whether the members of a direct broadcast start reading at different offsets instead of all at the start. */
    static boolean staggersBroadcast(long bytes) {
        return bytes >= STAGGER_FROM;
    }

    /** Tells whether a broadcast by messages uses scatter and allgather instead of a binomial tree. */
    static boolean scattersBroadcast(CollectiveGroup group, long bytes) {
        return group.size > 2 && bytes >= SCATTER_FROM_ROUNDS * group.work.roundBytes;
    }

    /** Tells whether an allreduce by messages uses recursive halving and then doubling instead of doubling alone. */
    static boolean halvesReduction(CollectiveGroup group, int workers, long bytes) {
        return bytes >= (workers == 2 ? HALVING_OF_TWO_FROM_ROUNDS : HALVING_FROM_ROUNDS) * group.work.roundBytes;
    }

    /** Tells whether a scan by messages uses a pipeline instead of Hillis and Steele's algorithm. */
    static boolean pipelinesScan(CollectiveGroup group, long bytes) {
        return group.size == 2 || bytes >= SCAN_PIECE * group.size;
    }

    /** Tells whether each member of an allgather reads all sources directly instead of using Bruck's algorithm. */
    static boolean isDirectAllgather(CollectiveGroup group, long totalBytes) {
        return group.local && totalBytes > 2L * MEMORY_EAGER;
    }

    /** Tells whether an all-to-all of contiguous blocks uses pairwise exchange. */
    static boolean isPairwiseAlltoall(CollectiveGroup group, long block) {
        return group.size <= MAX_FULLY_CONNECTED && (block <= MEMORY_EAGER || !group.local);
    }

    /** Tells whether any other all-to-all uses Bruck's algorithm instead of direct writes or, over the network, gets. */
    static boolean isBruckAlltoall(CollectiveGroup group, long block) {
        return block * Math.max(1, group.size / 2) <= group.eager;
    }

    /** Tells whether a two-level all-to-all packs the blocks for each pair of hosts instead of getting each block directly. */
    static boolean packsAlltoall(CollectiveWorkspace work, int members, long block) {
        return members > MAX_UNPACKED_MEMBERS || block < work.roundBytes / UNPACKED_BLOCKS_PER_ROUND;
    }
}
