package io.jshmem.bench.harness;

/** The timed loop, as the sampler sees it. */
interface TimedLoop {
    /** Sets what the loop calls. */
    void load(Operation call, Runnable then);

    /** Makes the calls numbered {@code from} up to {@code to}. It allocates unless the optimizing compiler has compiled it. */
    void run(int from, int to);
}
