package io.jshmem.spi;

import io.jshmem.exchange.Request;

/** One set of remote calls on this PE. */
public interface RpcCore<Q, R> {
    /** Makes the exception for a function that threw on another PE. */
    interface Failures {
        RuntimeException of(int pe, String stackTrace);
    }

    Request<R> call(Q request, int pe);

    void progress();

    void drain();

    void close();

    void discard();
}
