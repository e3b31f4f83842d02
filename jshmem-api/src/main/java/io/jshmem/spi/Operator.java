package io.jshmem.spi;

/** How a reduction combines elements. Each constant is the API's {@code ReduceOp} of its name. */
public enum Operator {
    SUM,
    PROD,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    UNSIGNED_MIN,
    UNSIGNED_MAX,
    COMPLEX_PROD
}
