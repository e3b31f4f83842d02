/** The mechanism behind {@code io.jshmem}. Programs reach it through that module, and only the fabric transport uses its packages. */
module io.jshmem.runtime {
    requires transitive io.jshmem;
    requires io.aeron.client;
    requires io.aeron.driver;
    requires java.logging;
    requires java.management;
    requires jdk.jfr;
    requires jdk.net;
    requires jdk.unsupported;
    requires org.agrona;

    exports io.jshmem.runtime.core to
            io.jshmem.fabric;
    exports io.jshmem.runtime.host to
            io.jshmem.fabric;
    exports io.jshmem.runtime.job.bootstrap to
            io.jshmem.fabric;
    exports io.jshmem.runtime.network.stream to
            io.jshmem.fabric;
    exports io.jshmem.runtime.settings to
            io.jshmem.fabric;

    uses io.jshmem.runtime.network.stream.FabricService;

    provides io.jshmem.spi.JobLauncher with
            io.jshmem.runtime.job.launch.ProcessJobLauncher;
    provides io.jshmem.spi.RuntimeProvider with
            io.jshmem.runtime.pe.RuntimeServiceProvider;
}
