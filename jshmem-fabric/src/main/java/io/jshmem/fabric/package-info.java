/**
 * A stream transport on libfabric's messages, and the choice of its provider and device. docs/fabric.md gives the design's
 * reasons.
 */
package io.jshmem.fabric;
