package io.jshmem.conformance;

import io.jshmem.Codec;
import io.jshmem.Team;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Collectives on values. */
final class ValueCases extends CaseGroup {
    private enum Phase {
        LOAD,
        SOLVE
    }

    private record Job(int id, String name, Phase phase, List<Job> parts) {}

    /** Writes an int, and reads this many bytes of it. */
    private record Careless(int bytesRead) implements Codec<Integer> {
        @Override
        public void write(Integer value, DataOutput out) throws IOException {
            out.writeInt(value);
        }

        @Override
        public Integer read(DataInput in) throws IOException {
            in.readFully(new byte[bytesRead]);
            return bytesRead;
        }
    }

    ValueCases() {
        add("value.collectives", pe -> CaseTeams.forSome(pe, ValueCases::collectives));
        add("value.reduce", pe -> CaseTeams.forSome(pe, ValueCases::reduce));
        add("value.large", ValueCases::large);
        add("value.failures", ValueCases::failures);
    }

    private static Job job(int from, int to) {
        Job part = new Job(to, "größe".repeat(from * 70), Phase.LOAD, List.of());
        return new Job(from, "job " + to, Phase.SOLVE, List.of(part));
    }

    private static <T> List<T> each(Team team, IntFunction<T> value) {
        return IntStream.range(0, team.nPes()).mapToObj(value).toList();
    }

    private static void collectives(Team team) {
        Codec<Job> jobs = Codec.ofRecord(Job.class);
        int me = team.myPe();
        int root = team.nPes() / 2;
        Expect.equal(job(root, 0), team.broadcast(me == root ? job(me, 0) : null, jobs, root), "broadcast");
        Expect.equal(each(team, member -> job(member, 1)), team.allGather(job(me, 1), jobs), "allGather");
        Expect.equal(
                me == root ? each(team, member -> job(member, 2)) : List.of(),
                team.gather(job(me, 2), jobs, root),
                "gather");
        Expect.equal(
                job(root, me), team.scatter(me == root ? each(team, to -> job(me, to)) : null, jobs, root), "scatter");
        Expect.equal(each(team, from -> job(from, me)), team.alltoall(each(team, to -> job(me, to)), jobs), "alltoall");
    }

    private static void reduce(Team team) {
        Expect.equal(
                String.join("", each(team, member -> member + ",")),
                team.reduce(team.myPe() + ",", Codec.STRING, String::concat),
                "an operator that is not commutative");

        Map<String, Long> mine = new TreeMap<>(Map.of("all", 1L, "of " + team.myPe(), 2L));
        Map<String, Long> total = team.reduce(mine, Codec.mapOf(Codec.STRING, Codec.LONG), (a, b) -> {
            b.forEach((key, count) -> a.merge(key, count, Long::sum));
            return a;
        });
        Expect.equal(team.nPes() + 1L, total.size(), "the keys of merged maps");
        Expect.equal(team.nPes(), total.getOrDefault("all", 0L).longValue(), "a merged count");
        Expect.equal(Map.of("all", 1L, "of " + team.myPe(), 2L), mine, "the caller's own map");
    }

    /** Values that are larger than all staging. */
    private static void large(CasePe pe) {
        int bytes = 1_100_003;
        try (Team team = CaseTeams.reversed(pe.world)) {
            int me = team.myPe();
            byte[] mine = Bytes.pattern(me % 2 == 0 ? bytes : 0, me);
            List<byte[]> all = team.allGather(mine, Codec.BYTE_ARRAY);
            List<byte[]> gathered = team.gather(mine, Codec.BYTE_ARRAY, 0);
            for (int member = 0; member < pe.n; member++) {
                byte[] expected = Bytes.pattern(member % 2 == 0 ? bytes : 0, member);
                Expect.equal(expected, all.get(member), "allGather");
                Expect.equal(expected, me == 0 ? gathered.get(member) : expected, "gather");
            }
            Expect.equal(all.getFirst(), team.broadcast(mine, Codec.BYTE_ARRAY, 0), "broadcast");
        }
    }

    private static final class Negated implements Codec<Integer> {
        @Override
        public void write(Integer value, DataOutput out) throws IOException {
            out.writeInt(-value);
        }

        @Override
        public Integer read(DataInput in) throws IOException {
            return -in.readInt();
        }
    }

    /** Every member throws, and the team remains usable. */
    private static void failures(CasePe pe) {
        Team team = pe.world;
        boolean last = pe.me == pe.n - 1;

        List<String> holed = new ArrayList<>(Arrays.asList("a", last ? null : "b"));
        Expect.illegalArgument(() -> team.allGather(holed, Codec.listOf(Codec.STRING)), "List<String>", "null");
        Expect.illegalArgument(() -> team.scatter(List.of(), Codec.LONG, pe.n - 1), "0 values", pe.n + " PEs");
        Expect.illegalArgument(() -> team.broadcast(null, Codec.STRING, 0), "null", "String");
        Expect.illegalArgument(() -> team.broadcast(1, new Careless(5), 0), "4 bytes", "Careless", "early");
        Expect.illegalArgument(() -> team.allGather(1, new Careless(3)), "Careless", "1 of them are left");
        if (pe.n > 1) {
            Runnable mixed =
                    last ? () -> team.broadcast(1.0, Codec.DOUBLE, 0) : () -> team.broadcast(1L, Codec.LONG, 0);
            Expect.illegalArgument(mixed, "with long", "with double");
            Runnable own = () -> team.allGather(1, last ? new Careless(4) : new Negated());
            Expect.illegalArgument(own, "Careless", "Negated");
            Codec<Integer> named = Codec.named(last ? "version 3" : "version 4", new Negated());
            Expect.illegalArgument(() -> team.allGather(1, named), "version 3", "version 4");
            Expect.refused(
                    RuntimeException.class,
                    () -> team.reduce(pe.me, Codec.INT, (a, b) -> {
                        if (b == pe.n - 1) {
                            throw new ArithmeticException("no sum");
                        }
                        return Math.max(a, b);
                    }),
                    "no sum");
        }
        Expect.equal(pe.n, team.reduce(1, Codec.INT, Integer::sum).longValue(), "a collective after those that failed");
    }
}
