import io.jshmem.*;

/** Each PE writes its number into the next PE's memory. */
void main() {
    Shmem.run(shmem -> {
        SymmetricLongArray inbox = shmem.heap().allocateLongs(1);
        inbox.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
        shmem.barrierAll();
        IO.println("PE " + shmem.myPe() + " got " + inbox.getLocal(0));
    });
}
