package io.jshmem.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.ThreadLevel;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Queries about the job. What needs a job of its own, such as the last finalize, is in the job-level tests. */
final class SetupCases extends CaseGroup {

    SetupCases() {
        add("setup.numbers", SetupCases::numbers, "shmem_my_pe", "shmem_n_pes");
        add("setup.info", SetupCases::info, "shmem_info_get_version", "shmem_info_get_name", "shmem_query_thread");
        add(
                "setup.countedInit",
                SetupCases::countedInit,
                "shmem_init",
                "shmem_init_thread",
                "shmem_finalize",
                "shmem_query_initialized",
                "start_pes");
        add("setup.accessible", SetupCases::accessible, "shmem_pe_accessible", "shmem_addr_accessible");
        add("setup.segments", SetupCases::segments, "shmem_ptr", "shmem_team_ptr");
        add("setup.pcontrol", SetupCases::pcontrol, "shmem_pcontrol");
    }

    private static void numbers(CasePe pe) {
        SymmetricLongArray seen = pe.longs(pe.n);
        seen.atomicAdd(pe.me, pe.n, 0);
        pe.barrier();
        Expect.that(pe.me != 0 || seen.testAll(Cmp.EQ, pe.n), "each number is taken once, and all agree on the count");
    }

    private static void info(CasePe pe) {
        Expect.equal(new Shmem.Version(1, 6), Shmem.version(), "the version");
        Expect.that(Shmem.name().startsWith("jshmem "), "the name is jshmem's");
        Expect.equal(ThreadLevel.MULTIPLE, pe.shmem.threadLevel(), "the thread level");
        Expect.that(!pe.shmem.hostName(pe.next).isBlank(), "hosts have names");
        long largestGroup = pe.world.reduce(ReduceOp.MAX, pe.shmem.shared().nPes());
        if (pe.n > 1) {
            // A network of one kind has the name of its routes.
            String actual = pe.shmem.transport();
            String network =
                    actual.equals("net") ? "net" : pe.shmem.route(pe.next).small();
            String expected = largestGroup == pe.n ? "shm" : largestGroup == 1 ? network : "mixed";
            boolean usesFabric = pe.world.reduce(
                            ReduceOp.MAX, pe.shmem.route(pe.next).small().equals("fabric") ? 1 : 0)
                    == 1;
            Expect.equal(usesFabric ? "fabric" : expected, actual, "the transport");
        }
    }

    private static void countedInit(CasePe pe) {
        SymmetricLongArray cell = pe.longs(1);
        Shmem again = Shmem.init();
        Shmem third = Shmem.initThread(ThreadLevel.SINGLE);
        Expect.equal(pe.shmem, again, "a second init");
        Expect.equal(pe.shmem, third, "a third init");
        Expect.equal(pe.shmem, Shmem.startPes(), "startPes, which is not counted");
        cell.put(0, 9, pe.next);
        third.close();
        Expect.equal(9, cell.getLocal(0), "a put after an inner close, which is a barrier");
        again.close();
        Expect.that(Shmem.isInitialized(), "the outer init is still open");
    }

    private static void accessible(CasePe pe) {
        SymmetricLongArray array = pe.heap.allocateLongs(1);
        for (int other = -1; other <= pe.n; other++) {
            boolean valid = other >= 0 && other < pe.n;
            Expect.equal(valid, pe.shmem.isAccessible(other), "PE " + other);
            Expect.equal(valid, array.isAccessible(other), "the array on PE " + other);
        }
        pe.heap.free(array);
        Expect.that(!array.isAccessible(pe.me), "a freed array is not accessible");
    }

    /** Exactly the members of the shared team have segments, and stores through them arrive. */
    private static void segments(CasePe pe) {
        SymmetricLongArray array = pe.longs(pe.n + 1L).slice(1, pe.n);
        Team reversed = CaseTeams.reversed(pe.world);
        long[] expected = new long[pe.n];
        for (int other = 0; other < pe.n; other++) {
            boolean shares = pe.world.translatePe(other, pe.shmem.shared()) >= 0;
            Optional<MemorySegment> segment = array.segmentAt(other);
            Expect.equal(shares, segment.isPresent(), "a segment for PE " + other);
            Expect.equal(segment, array.segmentAt(reversed, pe.n - 1 - other), "the segment by team number");
            segment.ifPresent(memory -> {
                Expect.equal(array.byteSize(), memory.byteSize(), "the segment's size");
                memory.setAtIndex(JAVA_LONG, pe.me, pe.me + 1L);
            });
            expected[other] = shares ? other + 1 : 0;
        }
        Expect.equal(Optional.of(array.localSegment()), array.segmentAt(pe.me), "this PE's own segment");
        pe.shmem.syncAll();
        Expect.equal(expected, array.toArray(), "the stores");
        reversed.destroy();
    }

    private static void pcontrol(CasePe pe) {
        for (int level : new int[] {0, -1, 2, 99, 1}) {
            pe.shmem.pcontrol(level);
            Expect.equal(pe.n, pe.world.reduce(ReduceOp.SUM, 1), "a sum at level " + level);
        }
    }
}
