/** OpenSHMEM for Java. A program requires this module, and has {@code io.jshmem.runtime} on its module path. */
module io.jshmem {
    requires static transitive org.agrona;
    requires static transitive org.jspecify;

    exports io.jshmem;
    exports io.jshmem.aggregate;
    exports io.jshmem.exchange;
    exports io.jshmem.layout;
    exports io.jshmem.scatter;
    exports io.jshmem.spi to
            io.jshmem.runtime;

    uses io.jshmem.spi.JobLauncher;
    uses io.jshmem.spi.RuntimeProvider;
}
