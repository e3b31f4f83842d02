package io.jshmem.runtime.network.protocol;

/** A message broke the protocol. Nothing of it has been applied. */
final class MalformedMessageException extends RuntimeException {
    MalformedMessageException(String field, long value) {
        super("bad " + field + ": " + value);
    }
}
