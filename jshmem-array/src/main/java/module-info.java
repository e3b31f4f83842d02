/** Distributed arrays, built on jshmem's public API. */
module io.jshmem.array {
    requires transitive io.jshmem;

    exports io.jshmem.array;
}
