package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Starting and ending a job, query routines, and the CPU time of an idle PE. */
public final class SetupBenchmarks extends Category {
    private static final int NOISE_STEPS = 4000;

    private final ChildJobs jobs;

    /** Takes the jobs that it shares with {@link ThreadBenchmarks}. */
    public SetupBenchmarks(ChildJobs jobs) {
        super("setup", "start, end and queries");
        this.jobs = jobs;
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                jobs.timing(LifecycleProbe.INIT, LifecycleProbe.INIT),
                jobs.timing(LifecycleProbe.FINALIZE, LifecycleProbe.INIT),
                jobs.timing(LifecycleProbe.START_PES, LifecycleProbe.START_PES),
                jobs.timing(LifecycleProbe.GLOBAL_EXIT, LifecycleProbe.INIT_THREAD),
                QueryTrials.of("shmem_my_pe", shmem -> i -> shmem.myPe(), run -> 0),
                QueryTrials.of("shmem_n_pes", shmem -> i -> shmem.nPes(), Run::nPes),
                QueryTrials.of(
                        "shmem_query_initialized", shmem -> i -> QueryTrials.bit(Shmem.isInitialized()), run -> 1),
                QueryTrials.of("shmem_pe_accessible", shmem -> i -> QueryTrials.bit(shmem.isAccessible(0)), run -> 1),
                QueryTrials.of(
                        "shmem_info_get_version", shmem -> i -> Shmem.version().major(), run -> 1),
                QueryTrials.of("shmem_info_get_name", shmem -> i -> Shmem.name().charAt(0), run -> 'j'),
                Benchmark.of("shmem_addr_accessible", LATENCY, run -> {
                    SymmetricLongArray array = run.longs(1);
                    int pe = run.nPes() - 1;
                    return QueryTrials.expecting(run, i -> QueryTrials.bit(array.isAccessible(pe)), 1);
                }),
                pointer(
                        "shmem_ptr",
                        (array, world, pe) ->
                                i -> array.segmentAt(pe).orElseThrow().get(ValueLayout.JAVA_LONG, 0)),
                pointer(
                        "shmem_team_ptr",
                        (array, world, pe) ->
                                i -> array.segmentAt(world, pe).orElseThrow().get(ValueLayout.JAVA_LONG, 0)),
                Benchmark.of("shmem_pcontrol", LATENCY, run -> {
                    Shmem shmem = run.shmem();
                    return Trial.of(() -> shmem.pcontrol(1)).onlyIf(run.myPe() == 0);
                }),
                Benchmark.custom("os_noise", "fixed_work", SetupBenchmarks::noise),
                idle("shmem_init", "idle", run -> true),
                idle("shmem_barrier_all", "idle_wait", run -> run.myPe() == run.nPes() - 1)
                        .needsPartner());
    }

    /** All PEs repeat the same short computation, so any time above the fastest sample is operating system noise. */
    private static void noise(Run run) {
        ResultRow row = run.measure(
                Trial.of(i -> BusyWork.steps(NOISE_STEPS, i)).batch(1).combine(TimeReduction.MEAN));
        double fastestNs = row.spread().percentiles().getFirst().ns();
        run.report(row.withFigure("noise_percent", Math.max(0, 100 * (1 - fastestNs / row.meanNs()))));
    }

    /** Says how a PE's copy of an array is found and its first element loaded. */
    private interface Lookup {
        Operation of(SymmetricLongArray array, Team world, int pe);
    }

    private static Benchmark pointer(String routine, Lookup lookup) {
        return Benchmark.of(routine, LATENCY, run -> {
            SymmetricLongArray array = run.longs(1);
            array.setLocal(0, run.myPe() + 1L);
            Team shared = run.shmem().shared();
            Team world = run.shmem().world();
            int pe = shared.translatePe(shared.nPes() - 1, world);
            return QueryTrials.expecting(run, lookup.of(array, world, pe), pe + 1L);
        });
    }

    /** Measures all of PE 0's Java threads from one barrier to the next, between which the {@code sleepers} sleep. */
    private static Benchmark idle(String routine, String method, Predicate<Run> sleepers) {
        return Benchmark.custom(routine, method, run -> {
                    long restNs = TimeUnit.MILLISECONDS.toNanos(run.quick() ? 100 : 500);
                    // The first call loads classes, which must not count as idle CPU time.
                    javaCpuNs();
                    run.shmem().barrierAll();
                    long cpuBefore = javaCpuNs();
                    long start = System.nanoTime();
                    if (sleepers.test(run)) {
                        LockSupport.parkNanos(restNs);
                    }
                    run.shmem().barrierAll();
                    double share = (double) Math.max(0, javaCpuNs() - cpuBefore) / (double) (System.nanoTime() - start);
                    run.report(run.row(share * 1e9)
                            .withFigure(ResultRow.CPU_PERCENT, share * 100)
                            .withNote("CPU time per second"));
                })
                .headline();
    }

    /** Sums the CPU time of the threads. That of the process has a resolution of 10 ms, and includes the compilers. */
    private static long javaCpuNs() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
                .sum();
    }
}
