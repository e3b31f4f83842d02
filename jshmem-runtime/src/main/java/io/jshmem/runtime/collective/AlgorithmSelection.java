package io.jshmem.runtime.collective;

/** Which algorithm each collective uses, with every crossover. Sizes are in bytes. */
final class AlgorithmSelection {
    /** Up to these sizes a copy through a mailbox beats a handshake. */
    private static final int MEMORY_EAGER = 512;

    private static final int NETWORK_EAGER = 4096;

    /** Below this a second copy call can cost more than reading apart saves. */
    private static final long STAGGER_FROM = 256 << 10;

    /** From here on a tree's root, which sends everything log N times, is slower than scatter and allgather. */
    private static final long SCATTER_FROM = 128 << 10;

    /** From here on, halving the data at each step saves more than its second round of steps costs. */
    private static final long HALVING_FROM = 64 << 10;

    /** Between two it saves no bytes on the network, only half of the arithmetic. */
    private static final long HALVING_OF_TWO_FROM = 256 << 10;

    /** The piece that moves down a scan's pipeline. Data of at least a piece a member fills the pipeline. */
    static final long SCAN_PIECE = 64 << 10;

    /** Up to this size every two ranks are a power of two apart, one way round or the other, and so have a lane. */
    private static final int FULLY_LANED = 5;

    /** Among so few members, blocks of this size are not worth the two copies of a relay. */
    private static final int MAX_UNRELAYED_MEMBERS = 16;

    private static final long MIN_UNRELAYED_BYTES = 16 << 10;

    private AlgorithmSelection() {}

    /** Returns the largest message that a lane carries itself. {@code local} says that a group shares memory. */
    static int eager(boolean local) {
        return local ? MEMORY_EAGER : NETWORK_EAGER;
    }

    /** A broadcast, a reduction or a scan works on the members' memory directly; otherwise by messages. */
    static boolean isDirect(CollectiveGroup group, long bytes) {
        return group.local && bytes > MEMORY_EAGER;
    }

    /** In a direct broadcast the members start at different places and wrap around; otherwise all read from the start. */
    static boolean staggersBroadcast(long bytes) {
        return bytes >= STAGGER_FROM;
    }

    /** A broadcast by messages scatters and then gathers; otherwise it follows a binomial tree. */
    static boolean scattersBroadcast(CollectiveGroup group, long bytes) {
        return group.size > 2 && bytes >= SCATTER_FROM;
    }

    /** A reduction by messages among a power of two of workers halves and then doubles; otherwise it only doubles. */
    static boolean halvesReduction(int workers, long bytes) {
        return bytes >= (workers == 2 ? HALVING_OF_TWO_FROM : HALVING_FROM);
    }

    /** A scan by messages is a pipeline; otherwise it is Hillis and Steele's. */
    static boolean pipelinesScan(CollectiveGroup group, long bytes) {
        return group.size == 2 || bytes >= SCAN_PIECE * group.size;
    }

    /** In an allgather each member reads all; otherwise it is Bruck's. */
    static boolean isDirectAllgather(CollectiveGroup group, long totalBytes) {
        return group.local && totalBytes > 2L * MEMORY_EAGER;
    }

    /** An all-to-all of contiguous blocks swaps them pair by pair. */
    static boolean isPairwiseAlltoall(CollectiveGroup group, long block) {
        return group.size <= FULLY_LANED && (block <= MEMORY_EAGER || !group.local);
    }

    /** Any other all-to-all is Bruck's; otherwise each member writes to all, or over the network reads from all. */
    static boolean isBruckAlltoall(CollectiveGroup group, long block) {
        return block * Math.max(1, group.size / 2) <= group.eager;
    }

    /** An all-to-all of two levels packs what one host has for another; otherwise each member reads from all. */
    static boolean relaysAlltoall(int members, long block) {
        return members > MAX_UNRELAYED_MEMBERS || block < MIN_UNRELAYED_BYTES;
    }
}
