package io.jshmem.conformance;

import io.jshmem.JobAbortedException;
import io.jshmem.Shmem;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists the cases and runs them in one job. */
final class Suite {
    /** Longer than any case needs. After it, a PE prints where its threads are. */
    private static final Duration HANG_WARNING_DELAY = Duration.ofSeconds(60);

    private Suite() {}

    static List<Case> all() {
        return Stream.of(
                        new SetupCases(),
                        new HeapCases(),
                        new TransferCases(),
                        new LocalViewCases(),
                        new StridedCases(),
                        new AtomicCases(),
                        new SignalCases(),
                        new WaitCases(),
                        new OrderingCases(),
                        new LockCases(),
                        new TeamCases(),
                        new ContextCases(),
                        new CollectiveCases(),
                        new JavaArrayCases(),
                        new ValueCases(),
                        new NonblockingCases(),
                        new AggregateCases(),
                        new RpcCases(),
                        new IndexedCases(),
                        new LayoutCases(),
                        new PatchCases(),
                        new AccumulateCases(),
                        new MessageCases(),
                        new ProgressCases(),
                        new ExchangeCases(),
                        new ScatterCases(),
                        new DistributedArrayCases(),
                        new ThreadCases(),
                        new RandomProgram.Cases(),
                        new MisuseCases())
                .flatMap(group -> group.cases.stream())
                .toList();
    }

    /** Returns the cases whose names contain one of the filters, if any, and none of those that start with a minus. */
    static List<Case> select(List<String> filters) {
        List<Case> all = all();
        Set<Case> included =
                new HashSet<>(filters.stream().allMatch(filter -> filter.startsWith("-")) ? all : List.of());
        Set<Case> excluded = new HashSet<>();
        for (String filter : filters) {
            String part = filter.replaceFirst("^-", "");
            List<Case> named =
                    all.stream().filter(one -> one.name().contains(part)).toList();
            if (named.isEmpty()) {
                throw new IllegalArgumentException("no case has \"" + part + "\" in its name; --list prints the names");
            }
            (filter.startsWith("-") ? excluded : included).addAll(named);
        }
        included.removeAll(excluded);
        return all.stream().filter(included::contains).toList();
    }

    /** Runs the cases on this PE. PE 0 reports a line for each, once it has passed on every PE. */
    static void run(Shmem shmem, List<Case> cases, Consumer<String> report) {
        Consumer<String> lines = shmem.myPe() == 0 ? report : line -> {};
        for (Case current : cases) {
            long start = System.nanoTime();
            Thread watchdog = startWatchdog(shmem.myPe(), current);
            try {
                runOne(shmem, current);
            } catch (JobAbortedException aborted) {
                throw aborted;
            } catch (Exception | AssertionError e) {
                throw new AssertionError("case " + current.name() + " failed on PE " + shmem.myPe() + ": " + e, e);
            } finally {
                watchdog.interrupt();
            }
            lines.accept("ok %-36s %6d ms".formatted(current.name(), (System.nanoTime() - start) / 1_000_000));
        }
        lines.accept(cases.size() + " cases passed on " + shmem.nPes() + " PEs over " + shmem.transport());
    }

    private static void runOne(Shmem shmem, Case current) throws Exception {
        long available = shmem.heap().available();
        CasePe pe = new CasePe(shmem);
        current.body().run(pe);
        pe.release();
        Expect.equal(available, shmem.heap().available(), "free heap after the case");
    }

    private static Thread startWatchdog(int pe, Case current) {
        Thread watched = Thread.currentThread();
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                Thread.sleep(HANG_WARNING_DELAY);
            } catch (InterruptedException finished) {
                return;
            }
            Throwable where =
                    new Throwable("PE " + pe + " is still in case " + current.name() + " after " + HANG_WARNING_DELAY);
            where.setStackTrace(watched.getStackTrace());
            System.getLogger(Suite.class.getName()).log(System.Logger.Level.WARNING, "a case may hang", where);
        });
    }
}
