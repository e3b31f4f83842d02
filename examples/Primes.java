import io.jshmem.*;

/** Counts the primes below a limit. PEs draw chunks of work from one atomic counter, so a slow PE simply takes fewer. */
void main(String[] args) {
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
    long chunk = 10_000;
    Shmem.run(shmem -> {
        SymmetricLongArray next = shmem.heap().allocateLongs(1);
        long found = 0;
        for (long from; (from = next.atomicFetchAdd(0, chunk, 0)) < limit; ) {
            found += LongStream.range(from, Math.min(from + chunk, limit)).filter(this::isPrime).count();
        }
        long total = shmem.world().reduce(ReduceOp.SUM, found);
        if (shmem.myPe() == 0) {
            IO.println(total + " primes below " + limit);
        }
    });
}

boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return number > 1;
}
