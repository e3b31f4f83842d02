/** The mechanism behind {@code io.jshmem}. It exports nothing: programs reach it through that module. */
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

    provides io.jshmem.spi.JobLauncher with
            io.jshmem.runtime.job.launch.ProcessJobLauncher;
    provides io.jshmem.spi.RuntimeProvider with
            io.jshmem.runtime.pe.RuntimeServiceProvider;
}
