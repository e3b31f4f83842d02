import io.jshmem.*;
import io.jshmem.exchange.*;

record Particle(double position, double speed) {}

/** Particles drift round a ring of which PE i owns i to i + 1. No PE knows who will send it some, or how many. */
void main() {
    Shmem.run(shmem -> {
        Messenger messenger = Messenger.create(shmem);
        Random random = new Random(shmem.myPe());
        List<Particle> mine = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            mine.add(new Particle(shmem.myPe() + 0.5, 2 * random.nextDouble()));
        }

        for (int step = 0; step < 10; step++) {
            Map<Integer, List<Particle>> byOwner = mine.stream()
                    .map(p -> new Particle((p.position() + p.speed()) % shmem.nPes(), p.speed()))
                    .collect(Collectors.groupingBy(p -> (int) p.position()));
            List<Message> outgoing = new ArrayList<>();
            byOwner.forEach((pe, group) -> outgoing.add(new Message(pe, Payload.ofRecords(Particle.class, group))));

            mine.clear();
            for (Message message : messenger.exchange(outgoing)) {
                mine.addAll(message.payload().records(Particle.class));
            }
        }

        long atHome = mine.stream().filter(p -> (int) p.position() == shmem.myPe()).count();
        long total = shmem.world().reduce(ReduceOp.SUM, atHome);
        if (shmem.myPe() == 0) {
            IO.println(total + " particles are on the PE that owns them");
        }
    });
}
