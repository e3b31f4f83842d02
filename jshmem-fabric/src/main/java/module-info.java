/** The transport on libfabric. It exports nothing: the runtime finds it as a service. */
module io.jshmem.fabric {
    requires io.jshmem.runtime;
    requires org.agrona;

    provides io.jshmem.runtime.network.stream.FabricService with
            io.jshmem.fabric.LibfabricService;
}
