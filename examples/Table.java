import io.jshmem.*;
import io.jshmem.aggregate.*;

record Deposit(String account, long amount) {}

/** A hash map that is spread over the PEs. Updates go to a key's owner by an aggregator, and reads are remote calls. */
void main() {
    Shmem.run(shmem -> {
        Team world = shmem.world();
        int n = world.nPes();
        Map<String, Long> part = new HashMap<>();
        ToIntFunction<String> owner = account -> Math.floorMod(account.hashCode(), n);

        try (var updates = Aggregator.create(world, Codec.ofRecord(Deposit.class), (_, deposit) -> apply(part, deposit));
                var reads = Rpc.create(world, Codec.STRING, Codec.LONG, account -> part.getOrDefault(account, 0L))) {
            for (int i = shmem.myPe(); i < 100_000; i += n) {
                Deposit deposit = deposit(i);
                updates.push(deposit, owner.applyAsInt(deposit.account()));
            }
            updates.drain();

            Map<String, Long> serial = new HashMap<>();
            IntStream.range(0, 100_000).forEach(i -> apply(serial, deposit(i)));

            // All calls start before the first is awaited, so they travel in batches.
            Map<String, Pending<Long>> answers = new HashMap<>();
            serial.keySet().forEach(account -> answers.put(account, reads.call(account, owner.applyAsInt(account))));
            long wrong = serial.keySet().stream()
                    .filter(account -> !answers.get(account).await().equals(serial.get(account)))
                    .count();
            reads.drain();

            long accounts = world.reduce(ReduceOp.SUM, part.size());
            boolean same = world.reduce(ReduceOp.SUM, wrong) == 0;
            if (shmem.myPe() == 0) {
                IO.println(accounts + " accounts; as in one HashMap: " + same);
            }
        }
    });
}

Deposit deposit(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return new Deposit("account " + random.nextInt(5000), random.nextLong(1, 100));
}

void apply(Map<String, Long> map, Deposit deposit) {
    map.merge(deposit.account(), deposit.amount(), Long::sum);
}
