package io.jshmem.bench.routines;

import static java.util.Objects.requireNonNullElse;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.SkipException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Times what a JVM does only once, in jobs that PE 0 starts on its own host while the other PEs wait. One job serves
 * all the routines that it times.
 */
public final class ChildJobs {
    private static final int JOBS = 2;
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Map<String, List<Long>> samples = new HashMap<>();

    /** Returns a benchmark of {@code routine} in jobs that {@linkplain LifecycleProbe start with} {@code first}. */
    Benchmark timing(String routine, String first) {
        return Benchmark.custom(routine, "child_job", run -> {
            try {
                if (run.myPe() == 0) {
                    report(run, routine, first);
                }
            } finally {
                run.shmem().barrierAll();
            }
        });
    }

    private void report(Run run, String routine, String first) {
        Shmem shmem = run.shmem();
        int pes = (int) IntStream.range(0, run.nPes())
                .filter(pe -> shmem.hostName(pe).equals(shmem.hostName(0)))
                .count();
        // The child job has only the PEs of one host, which in a mixed job share memory.
        ShmemConfig config = ShmemConfig.defaults()
                .withTransport(
                        shmem.transport().equals("mixed") || shmem.shared().nPes() > 1 ? "shm" : shmem.transport());
        for (String key : List.of("fabric.provider", "fabric.library")) {
            String value = System.getProperty("jshmem." + key);
            config = value == null ? config : config.with(key, value);
        }
        if (!samples.containsKey(routine)) {
            for (int job = 0; job < (run.quick() ? 1 : JOBS); job++) {
                runJob(pes, config, first);
            }
        }
        // The samples are removed, so that the next pass starts its own jobs.
        long[] ns = requireNonNullElse(samples.remove(routine), List.<Long>of()).stream()
                .mapToLong(Long::longValue)
                .toArray();
        run.check(ns.length > 0, "the child job printed no time");
        run.report(run.row(ns).withNote(pes == run.nPes() ? "" : "a job of only the " + pes + " PEs of one host"));
    }

    private void runJob(int pes, ShmemConfig config, String first) {
        ShmemJob.Result result = ShmemJob.of(pes, LifecycleProbe.class)
                .args(first)
                .config(config)
                .timeout(LIMIT)
                .run();
        long endNs = LifecycleProbe.wallClockNs();
        if (result.status() != 0) {
            throw new SkipException("its child job failed: " + result.failure().orElse("status " + result.status()));
        }
        result.output()
                .lines()
                .filter(line -> line.matches("\\w+ \\d+"))
                .map(line -> line.split(" "))
                .forEach(words -> {
                    long ns = Long.parseLong(words[1]);
                    samples.computeIfAbsent(words[0], _ -> new ArrayList<>())
                            .add(words[0].equals(LifecycleProbe.GLOBAL_EXIT) ? Math.max(0, endNs - ns) : ns);
                });
    }
}
