package io.jshmem.runtime.network.stream;

import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.function.Consumer;

/** The service that the optional module {@code jshmem-fabric} provides. It is looked up only for the transport {@code fabric}. */
public interface FabricService {
    /** Opens this PE's endpoint. All PEs call it together, and agree on a provider through the bootstrap.
     *
     * @param address this PE's address for sockets, which the other hosts reach
     */
    NetworkEndpoint open(Settings settings, Bootstrap bootstrap, InetAddress address, Consumer<String> warnings)
            throws IOException;
}
