package io.jshmem.runtime.core;

/** The pattern of the collectives' partners: in round k, the PEs that are 2^k away on either side. */
public final class RecursiveDoubling {
    private RecursiveDoubling() {}

    public static int rounds(int nPes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(nPes - 1);
    }
}
