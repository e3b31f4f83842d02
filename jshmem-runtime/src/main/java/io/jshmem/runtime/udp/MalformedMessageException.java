package io.jshmem.runtime.udp;

/** A message broke the protocol. Nothing of it has been applied. */
final class MalformedMessageException extends RuntimeException {
    private MalformedMessageException(String message) {
        super(message);
    }

    static void unless(boolean valid, String field, long value) {
        if (!valid) {
            throw new MalformedMessageException("bad " + field + ": " + value);
        }
    }
}
