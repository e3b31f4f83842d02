package io.jshmem.spi;

import io.jshmem.Pending;

/** One set of remote calls on this PE. */
public interface RpcCore<Q, R> {

    Pending<R> call(Q request, int pe);

    /** Returns the aggregator that carries the calls and replies. */
    AggregatorCore aggregator();
}
