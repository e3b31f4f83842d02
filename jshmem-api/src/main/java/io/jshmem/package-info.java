/**
 * OpenSHMEM 1.6 for Java. Start at {@link io.jshmem.Shmem}.
 *
 * <p>A job is a set of processing elements (PEs) that run one program. Each has a copy of every symmetric array, and
 * reads or writes any other PE's copy without that PE taking part. In every method {@code pe} is the last argument, and
 * indices, lengths and strides count elements.
 *
 * <p>Every type here is thread-safe, with one restriction: only one thread of a PE at a time may be in a collective of
 * a given team. Waits are not ended by an interrupt, and keep the interrupt flag; they throw
 * {@link io.jshmem.JobAbortedException} when another PE fails.
 *
 * <p>Misuse throws before any data moves: {@link java.lang.IndexOutOfBoundsException} for an index or a range,
 * {@link java.lang.IllegalArgumentException} for a PE number or another argument, and
 * {@link java.lang.IllegalStateException} for use after free, destroy or close.
 */
@NullMarked
package io.jshmem;

import org.jspecify.annotations.NullMarked;
