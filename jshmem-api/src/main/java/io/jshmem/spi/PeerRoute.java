package io.jshmem.spi;

/** What carries the small operations to a PE, and what the large ones: {@code shm}, {@code udp} or {@code tcp}. */
public record PeerRoute(String small, String bulk) {}
