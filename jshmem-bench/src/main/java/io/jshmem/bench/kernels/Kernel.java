package io.jshmem.bench.kernels;

/** An application that every PE runs again and again. Its constructor allocates and fills its data. */
abstract class Kernel {
    final KernelContext context;

    /** The number of updates, keys or cells that one PE handles in one run. */
    final long items;

    Kernel(KernelContext context, long items) {
        this.context = context;
        this.items = items;
    }

    /** Runs once. The result is complete on this PE on return. */
    abstract void run();

    /** Fails the run unless this PE's part of the answer is right. Collective. */
    abstract void verify();

    /** Returns the {@code index}-th number of a PE's random stream. Any PE can work out any other's. */
    static long random(int pe, long index) {
        long bits = (((long) pe << 44) + index + 1) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
        return bits ^ (bits >>> 32);
    }

    /** Maps random bits evenly onto 0 to {@code bound} - 1. */
    static long below(long bits, long bound) {
        return Math.unsignedMultiplyHigh(bits, bound);
    }
}
