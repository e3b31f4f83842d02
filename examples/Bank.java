import io.jshmem.*;

/** Moves money between accounts on different PEs. A lock makes each transfer one step, so that none overdraws. */
void main() {
    Shmem.run(shmem -> {
        SymmetricLongArray balance = shmem.heap().allocateLongs(1);
        SymmetricLock lock = shmem.heap().allocateLock();
        balance.setLocal(0, 100);
        shmem.barrierAll();

        Random random = new Random(shmem.myPe());
        for (int i = 0; i < 1000; i++) {
            int from = random.nextInt(shmem.nPes());
            int to = random.nextInt(shmem.nPes());
            lock.lock();
            try {
                long amount = Math.min(30, balance.get(0, from));
                balance.atomicAdd(0, -amount, from);
                balance.atomicAdd(0, amount, to);
            } finally {
                // Completes both additions before the next PE gets the lock.
                lock.unlock();
            }
        }

        shmem.barrierAll();
        long total = shmem.world().reduce(ReduceOp.SUM, balance.getLocal(0));
        long lowest = shmem.world().reduce(ReduceOp.MIN, balance.getLocal(0));
        if (shmem.myPe() == 0) {
            IO.println("total " + total + ", overdrawn: " + (lowest < 0));
        }
    });
}
