package io.jshmem.conformance;

import io.jshmem.Context;
import io.jshmem.ReduceOp;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A seeded program of mixed operations, checked against a model that performs them one after another.
 *
 * <p>Every PE draws the whole program and applies all of it to the model, but makes only its own calls. In an epoch each
 * region of each PE has one user, who adds just the fences and quiets that the specification demands between its
 * operations. Everyone adds to the counters. So there is one right result.
 */
final class RandomProgram {
    static final class Cases extends CaseGroup {
        Cases() {
            add("random.program", pe -> run(pe, 1, 10 * pe.rounds(25)));
        }
    }

    private static final int REGIONS = 3;
    private static final int REGION_LENGTH = 1200;
    private static final int LENGTH = REGIONS * REGION_LENGTH;
    private static final int STEPS = 12;

    private final CasePe pe;
    private final SplittableRandom random;
    private final String name;
    private final SymmetricLongArray memory;
    private final SymmetricLongArray counter;
    private final long[][] model;
    private final long[] counts;

    private RandomProgram(CasePe pe, long seed) {
        this.pe = pe;
        this.random = new SplittableRandom(seed);
        this.name = "seed " + seed;
        this.memory = pe.longs(LENGTH);
        this.counter = pe.longs(1);
        this.model = new long[pe.n][LENGTH];
        this.counts = new long[pe.n];
    }

    static void run(CasePe pe, long seed, int epochs) {
        RandomProgram program = new RandomProgram(pe, seed);
        try (Context second = pe.shmem.createContext()) {
            for (int epoch = 0; epoch < epochs; epoch++) {
                program.epoch(List.of(pe.shmem.defaultContext(), second));
            }
        }
    }

    private void epoch(List<Context> contexts) {
        List<User> users = new ArrayList<>();
        for (int i = 0; i < pe.n * REGIONS; i++) {
            users.add(new User(
                    random.nextInt(pe.n) == pe.me,
                    contexts.get(random.nextInt(2)),
                    i / REGIONS,
                    i % REGIONS * REGION_LENGTH));
        }
        for (int step = 0; step < STEPS * users.size(); step++) {
            users.get(random.nextInt(users.size())).step();
        }
        users.forEach(User::quiet);
        pe.shmem.syncAll();
        Expect.equal(counts[pe.me], counter.getLocal(0), name + ", the counter");
        collective();
        Expect.equal(model[pe.me], memory.toArray(), name + ", the memory");
        pe.shmem.syncAll();
    }

    private void collective() {
        int length = randomLength();
        int from = random.nextInt(LENGTH - length);
        SymmetricLongArray part = memory.slice(from, length);
        long[] result = new long[length];
        if (random.nextBoolean()) {
            int root = random.nextInt(pe.n);
            pe.world.broadcast(part, part, root);
            System.arraycopy(model[root], from, result, 0, length);
        } else {
            pe.world.reduce(ReduceOp.SUM, part, part);
            for (long[] member : model) {
                Arrays.setAll(result, i -> result[i] + member[from + i]);
            }
        }
        for (long[] member : model) {
            System.arraycopy(result, 0, member, from, length);
        }
    }

    private int randomLength() {
        return 1 + random.nextInt(1 << random.nextInt(11));
    }

    /** The one user of a region. On the other PEs it only keeps the model. */
    private final class User {
        private final boolean acting;
        private final Context context;
        private final int target;
        private final int base;
        private final SymmetricLongArray view;
        private final BitSet unfenced = new BitSet();
        private final BitSet written = new BitSet();
        private final BitSet beingRead = new BitSet();
        private final List<Runnable> checks = new ArrayList<>();

        User(boolean acting, Context context, int target, int base) {
            this.acting = acting;
            this.context = context;
            this.target = target;
            this.base = base;
            this.view = memory.on(context);
        }

        void step() {
            int length = randomLength();
            int stride = 1 + random.nextInt(Math.min(3, REGION_LENGTH / length));
            int index = base + random.nextInt(Math.min(8, REGION_LENGTH - length * stride + 1));
            long value = random.nextLong();
            long old = model[target][index];
            long[] data = new SplittableRandom(value).longs(length).toArray();
            long[] got = new long[length];
            switch (random.nextInt(12)) {
                case 0 -> write(index, 1, () -> view.put(index, value, target), value);
                case 1 -> write(index, 1, () -> view.put(index, data, 0, length, target), data);
                case 2 -> write(index, 1, () -> view.putNbi(index, data, 0, length, target), data);
                case 3 -> write(index, stride, () -> view.putStrided(index, stride, data, 0, 1, length, target), data);
                case 4 -> write(index, 1, () -> view.atomicXor(index, value, target), old ^ value);
                case 5 ->
                    write(
                            index,
                            1,
                            () -> Expect.equal(old, view.atomicCompareSwap(index, old, value, target), name),
                            value);
                case 6 -> {
                    write(index, 1, () -> view.atomicFetchAddNbi(index, value, got, 0, target), old + value);
                    checks.add(() -> Expect.equal(old, got[0], name + ", a nonblocking fetch"));
                }
                case 7 -> {
                    write(
                            index,
                            1,
                            () -> view.putSignal(
                                    index, data, 0, length, counter.signal(0), SignalOp.ADD, value, target),
                            data);
                    counts[target] += value;
                }
                case 8 -> {
                    int other = random.nextInt(pe.n);
                    act(() -> counter.on(context).atomicAdd(0, value, other));
                    counts[other] += value;
                }
                case 9 -> {
                    long[] expected = read(index, stride, length);
                    act(() -> view.getStrided(index, stride, got, 0, 1, length, target));
                    act(() -> Expect.equal(expected, got, name + ", a strided get"));
                }
                case 10 -> {
                    long[] expected = read(index, 1, length);
                    act(() -> view.getNbi(index, got, 0, length, target));
                    beingRead.set(index, index + length);
                    checks.add(() -> Expect.equal(expected, got, name + ", a nonblocking get"));
                }
                default -> {
                    long expected = read(index, 1, 1)[0];
                    act(() -> Expect.equal(expected, view.get(index, target), name + ", a get"));
                }
            }
        }

        void quiet() {
            act(context::quiet);
            checks.forEach(this::act);
            checks.clear();
            unfenced.clear();
            written.clear();
            beingRead.clear();
        }

        private void write(int index, int stride, Runnable call, long... values) {
            BitSet elements = elements(index, stride, values.length);
            if (elements.intersects(beingRead)) {
                quiet();
            } else if (elements.intersects(unfenced)) {
                act(context::fence);
                unfenced.clear();
            }
            act(call);
            unfenced.or(elements);
            written.or(elements);
            for (int i = 0; i < values.length; i++) {
                model[target][index + i * stride] = values[i];
            }
        }

        private long[] read(int index, int stride, int length) {
            if (elements(index, stride, length).intersects(written)) {
                quiet();
            }
            return IntStream.range(0, length)
                    .mapToLong(i -> model[target][index + i * stride])
                    .toArray();
        }

        private static BitSet elements(int index, int stride, int length) {
            BitSet elements = new BitSet(LENGTH);
            for (int i = 0; i < length; i++) {
                elements.set(index + i * stride);
            }
            return elements;
        }

        private void act(Runnable call) {
            if (acting) {
                call.run();
            }
        }
    }
}
