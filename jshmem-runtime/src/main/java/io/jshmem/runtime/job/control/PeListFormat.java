package io.jshmem.runtime.job.control;

import java.util.BitSet;
import java.util.StringJoiner;

/** Formats a set of PEs as ranges. */
public final class PeListFormat {
    private PeListFormat() {}

    /** Returns text such as {@code PE 3} or {@code PEs 0-2, 7}. */
    public static String of(BitSet pes) {
        StringJoiner runs = new StringJoiner(", ", pes.cardinality() == 1 ? "PE " : "PEs ", "");
        for (int first = pes.nextSetBit(0); first >= 0; first = pes.nextSetBit(pes.nextClearBit(first))) {
            int last = pes.nextClearBit(first) - 1;
            runs.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return runs.toString();
    }
}
