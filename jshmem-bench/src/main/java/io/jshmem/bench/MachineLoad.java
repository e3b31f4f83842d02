package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.result.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds whether other processes, or a hypervisor's other guests, took cores that the PEs needed. It needs Linux. */
final class MachineLoad {
    /** Other work counts once it exceeds the spare cores by this share of a core. */
    private static final double MIN_CORES = 0.3;

    /** Less than this may be rounding. A tick is 10 ms. */
    private static final int MIN_TICKS = 20;

    /**
     * CPU time in ticks, as one PE sees it.
     *
     * @param kernel tells machines apart; containers on one machine share its cores
     * @param all the time of all cores, idle or not
     * @param own that of the PE, and of the processes that it has started
     * @param parent that of the launcher or agent
     */
    record Ticks(long kernel, long cores, long all, long busy, long own, long parent) {
        static final int FIELDS = 6;

        Ticks since(Ticks start) {
            return new Ticks(kernel, cores, all - start.all, busy - start.busy, own - start.own, parent - start.parent);
        }
    }

    private record Machine(String host, int pes, long cores, double otherCores) {
        double shortage() {
            return otherCores - Math.max(0, cores - pes);
        }
    }

    private final Ticks start = read();

    /** Returns on PE 0 the entry of the environment, for the time since this was made. Collective. */
    String describe(Shmem shmem) {
        Ticks own = read().since(start);
        SymmetricLongArray fields = shmem.heap().allocateLongs(Ticks.FIELDS);
        long[] values = {own.kernel, own.cores, own.all, own.busy, own.own, own.parent};
        IntStream.range(0, values.length).forEach(field -> fields.setLocal(field, values[field]));
        shmem.barrierAll();
        List<Ticks> ofPe = new ArrayList<>();
        for (int pe = 0; shmem.myPe() == 0 && pe < shmem.nPes(); pe++) {
            fields.get(0, values, 0, values.length, pe);
            ofPe.add(new Ticks(values[0], values[1], values[2], values[3], values[4], values[5]));
        }
        shmem.heap().free(fields);
        return describe(ofPe, HostNames.ofPes(shmem));
    }

    static String describe(List<Ticks> ofPe, List<String> hostOfPe) {
        Map<Long, List<Ticks>> kernels = new LinkedHashMap<>();
        ofPe.forEach(ticks ->
                kernels.computeIfAbsent(ticks.kernel, _ -> new ArrayList<>()).add(ticks));
        return kernels.values().stream()
                .map(pes -> machine(hostOfPe.get(ofPe.indexOf(pes.getFirst())), pes))
                .max(Comparator.comparingDouble(Machine::shortage))
                .filter(machine -> machine.shortage() >= MIN_CORES)
                .map(machine -> "yes: other work took " + Units.number(machine.otherCores) + " of "
                        + Units.counted((int) machine.cores, "core") + " on " + machine.host)
                .orElse(ofPe.isEmpty() || ofPe.getFirst().cores == 0 ? "not known" : "no");
    }

    private static Machine machine(String host, List<Ticks> pes) {
        Ticks first = pes.getFirst();
        long others =
                first.busy - first.parent - pes.stream().mapToLong(Ticks::own).sum();
        return new Machine(
                host, pes.size(), first.cores, others < MIN_TICKS ? 0 : (double) others * first.cores / first.all);
    }

    private static Ticks read() {
        try {
            List<String> lines = Files.readAllLines(Path.of("/proc/stat"));
            // User, nice, system, idle, waiting for a disk, interrupts, soft interrupts and stolen.
            long[] times = Arrays.stream(lines.getFirst().split(" +"), 1, 9)
                    .mapToLong(Long::parseLong)
                    .toArray();
            String[] self = process("self");
            return new Ticks(
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).hashCode(),
                    lines.stream().filter(line -> line.matches("cpu\\d.*")).count(),
                    Arrays.stream(times).sum(),
                    times[0] + times[1] + times[2] + times[7],
                    cpuTicks(self, 4),
                    self[1].equals("0") ? 0 : cpuTicks(process(self[1]), 2));
        } catch (IOException notLinux) {
            return new Ticks(0, 0, 0, 0, 0, 0);
        }
    }

    /** Returns the fields that follow a process's name: its state, its parent, and so on. */
    private static String[] process(String id) throws IOException {
        return Files.readString(Path.of("/proc", id, "stat"))
                .replaceFirst("(?s).*\\) ", "")
                .split(" ");
    }

    /** The first two times are the process's own, and the next two those of its children that have ended. */
    private static long cpuTicks(String[] fields, int times) {
        return Arrays.stream(fields, 11, 11 + times).mapToLong(Long::parseLong).sum();
    }
}
