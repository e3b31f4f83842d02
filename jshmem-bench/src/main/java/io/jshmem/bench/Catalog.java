package io.jshmem.bench;

import io.jshmem.bench.harness.Category;
import io.jshmem.bench.routines.OrderingBenchmarks;
import java.util.List;

/** Every category, in the order in which they run. */
final class Catalog {
    private Catalog() {}

    static List<Category> categories() {
        return List.of(
                new OrderingBenchmarks());
    }
}
