package io.jshmem.bench.harness;

/** A benchmark's data was not what its calls should have left. It fails the whole run. */
public final class WrongResultException extends RuntimeException {
    WrongResultException(String message) {
        super(message);
    }
}
