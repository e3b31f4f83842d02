package io.jshmem.runtime.network.stream;

import io.jshmem.runtime.core.NetworkCosts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A PE's open end of a network, before it knows its peers' addresses. It owns the transports. */
public interface NetworkEndpoint extends AutoCloseable {
    EndpointAddress address();

    WaitSet waitSet();

    NetworkCosts costs();

    /** Returns the transport that all PEs have, given their addresses. */
    StreamTransport choose(List<EndpointAddress> addresses, Consumer<String> warnings);

    /** Returns facts about the network that its name does not give, for a benchmark's result. */
    default Map<String, String> details() {
        return Map.of();
    }

    @Override
    void close() throws IOException;
}
