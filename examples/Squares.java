import io.jshmem.*;
import io.jshmem.exchange.*;
import io.jshmem.scatter.*;

/** PE 0 deals ten numbers out as evenly as they go. Each PE squares its share, and PE 0 collects them. */
void main() {
    Shmem.run(shmem -> {
        ScatterGather team = ScatterGather.on(Messenger.create(shmem), shmem.world());
        int length = 10;
        long[] counts = new long[shmem.nPes()];
        long[] displacements = new long[shmem.nPes()];
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            displacements[pe] = (long) length * pe / shmem.nPes();
            counts[pe] = length * (pe + 1) / shmem.nPes() - displacements[pe];
        }
        long[] all = LongStream.rangeClosed(1, shmem.myPe() == 0 ? length : 0).toArray();
        long[] share = new long[(int) counts[shmem.myPe()]];

        team.scatter(Payload.of(share), Payload.of(all), counts, displacements, 0);
        Arrays.setAll(share, i -> share[i] * share[i]);
        team.gather(Payload.of(all), Payload.of(share), counts, displacements, 0);

        if (shmem.myPe() == 0) {
            IO.println("squares " + Arrays.toString(all));
        }
    });
}
