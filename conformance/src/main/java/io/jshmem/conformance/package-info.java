/**
 * The conformance suite: cases that every PE runs, written against the public API alone, so that the same ones hold for
 * any PE count and transport. Start at {@link io.jshmem.conformance.Suite}.
 */
package io.jshmem.conformance;
