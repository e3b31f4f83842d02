package io.jshmem.runtime.host;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The processors that a process may use.
 *
 * @param kernel the same for all processes that share processors, as containers do whose host names differ
 * @param physical a bit for each core that its affinity allows, however many hardware threads that has
 * @param quota how many cores' time its tightest cgroup grants; infinite without one
 * @param quotaGroup that cgroup, whose processes share the quota
 */
public record CpuTopology(String kernel, BigInteger physical, double quota, String quotaGroup) {
    /** CPU numbers are taken modulo this value, which keeps the mask short. */
    private static final int MAX_CPUS = 2048;

    public static CpuTopology ofThisProcess(String host) {
        return read(host, Path.of("/proc"), Path.of("/sys"));
    }

    static CpuTopology read(String host, Path proc, Path sys) {
        Path process = proc.resolve("self");
        String bootId = ProcFiles.word(proc.resolve("sys/kernel/random/boot_id"), "");
        CpuTopology cores =
                new CpuTopology(bootId.isEmpty() ? host : bootId, physical(process, sys), Double.POSITIVE_INFINITY, "");
        for (Cgroup group : Cgroup.around("cpu", host, proc, sys)) {
            double quota = quota(group);
            if (quota <= cores.quota && quota < Double.POSITIVE_INFINITY) {
                cores = new CpuTopology(cores.kernel, cores.physical, quota, group.id());
            }
        }
        return cores;
    }

    private static BigInteger physical(Path process, Path sys) {
        String mask = ProcFiles.word(process.resolve("status"), "Cpus_allowed:");
        if (mask.isEmpty()) {
            int count = Math.min(MAX_CPUS, Runtime.getRuntime().availableProcessors());
            return BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE);
        }
        BigInteger allowed = new BigInteger(mask.replace(",", ""), 16);
        BigInteger cores = BigInteger.ZERO;
        while (allowed.signum() > 0) {
            int cpu = allowed.getLowestSetBit();
            String siblings =
                    ProcFiles.word(sys.resolve("devices/system/cpu/cpu" + cpu + "/topology/thread_siblings"), "");
            BigInteger core = new BigInteger("0" + siblings.replace(",", ""), 16).setBit(cpu);
            cores = cores.setBit(core.getLowestSetBit() % MAX_CPUS);
            allowed = allowed.andNot(core);
        }
        return cores;
    }

    private static double quota(Cgroup group) {
        String limit = group.unified()
                ? group.read("cpu.max")
                : group.read("cpu.cfs_quota_us") + " " + group.read("cpu.cfs_period_us");
        String[] times = limit.split(" ");
        return times.length == 2 && !times[0].isEmpty() && Character.isDigit(times[0].charAt(0))
                ? Double.parseDouble(times[0]) / Double.parseDouble(times[1])
                : Double.POSITIVE_INFINITY;
    }

    /** Returns how many PEs fit without sharing a core. Hardware threads do not count. */
    public int cores() {
        return (int) Math.max(1, Math.min(physical.bitCount(), quota));
    }

    /**
     * Returns how many of a job's PEs share the busiest core of this machine. If that is more than 1, no PE should
     * spin.
     */
    public int pesPerCore(List<CpuTopology> job) {
        List<CpuTopology> pes =
                job.stream().filter(pe -> pe.kernel.equals(kernel)).toList();
        BigInteger union = BigInteger.ZERO;
        Map<BigInteger, Integer> byMask = new HashMap<>();
        Map<String, Integer> byGroup = new HashMap<>();
        double most = 1;
        for (CpuTopology pe : pes) {
            union = union.or(pe.physical);
            int sameMask = byMask.getOrDefault(pe.physical, 0) + 1;
            int sameGroup = byGroup.getOrDefault(pe.quotaGroup, 0) + 1;
            most = Math.max(
                    most, Math.max((double) sameMask / pe.physical.bitCount(), sameGroup / Math.max(1, pe.quota)));
            byMask.put(pe.physical, sameMask);
            byGroup.put(pe.quotaGroup, sameGroup);
        }
        return Math.max((int) Math.ceil(most), Math.ceilDiv(pes.size(), union.bitCount()));
    }
}
