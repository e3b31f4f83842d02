package io.jshmem.bench.routines;

import io.jshmem.bench.harness.CType;
import java.util.Locale;

/** The atomic routines, each with a model of what its calls leave in an element. */
enum AtomicKind {
    FETCH,
    SET,
    COMPARE_SWAP,
    SWAP,
    FETCH_INC,
    INC,
    FETCH_ADD,
    ADD,
    FETCH_AND,
    AND,
    FETCH_OR,
    OR,
    FETCH_XOR,
    XOR,
    FETCH_NBI,
    COMPARE_SWAP_NBI,
    SWAP_NBI,
    FETCH_INC_NBI,
    FETCH_ADD_NBI,
    FETCH_AND_NBI,
    FETCH_OR_NBI,
    FETCH_XOR_NBI;

    /** What every element holds at first. A compare-swap expects and writes it, so that each one succeeds. */
    static final int START = 0b0110;

    /** The operand of every other call. */
    static final int OPERAND = 0b0011;

    String routine() {
        return "shmem_atomic_" + name().toLowerCase(Locale.ROOT);
    }

    boolean isNonblocking() {
        return name().endsWith("_NBI");
    }

    /** Tells whether the call gives the old value, on return or after a quiet. */
    boolean fetches() {
        return name().contains("FETCH") || name().contains("SWAP");
    }

    boolean needsQuiet() {
        return isNonblocking() || !fetches();
    }

    boolean takes(CType type) {
        boolean movesOnly = this == FETCH || this == SET || this == SWAP || this == FETCH_NBI || this == SWAP_NBI;
        return type.width() >= Integer.BYTES && (movesOnly ? type.isNumber() : type.isInteger());
    }

    /** Returns an element's value after the given number of calls on it. */
    long after(long start, long calls) {
        return calls == 0
                ? start
                : switch (this) {
                    case FETCH, FETCH_NBI, COMPARE_SWAP, COMPARE_SWAP_NBI -> start;
                    case SET, SWAP, SWAP_NBI -> OPERAND;
                    case INC, FETCH_INC, FETCH_INC_NBI -> start + calls;
                    case ADD, FETCH_ADD, FETCH_ADD_NBI -> start + calls * OPERAND;
                    case AND, FETCH_AND, FETCH_AND_NBI -> start & OPERAND;
                    case OR, FETCH_OR, FETCH_OR_NBI -> start | OPERAND;
                    case XOR, FETCH_XOR, FETCH_XOR_NBI -> calls % 2 == 0 ? start : start ^ OPERAND;
                };
    }
}
