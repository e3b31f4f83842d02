package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;

/** Signals, with and without data. */
final class SignalCases extends CaseGroup {

    SignalCases() {
        add("signal.put", pe -> TransferCases.contiguous(pe, "putSignal"), "shmem_put_signal");
        add("signal.putNbi", pe -> TransferCases.contiguous(pe, "putSignalNbi"), "shmem_put_signal_nbi");
        add(
                "signal.setAndAdd",
                SignalCases::setAndAdd,
                "shmem_signal_set",
                "shmem_signal_add",
                "shmem_signal_fetch",
                "shmem_signal_wait_until");
        add("signal.emptyPut", SignalCases::emptyPut);
        add("signal.ring", SignalCases::ring);
    }

    private static void setAndAdd(CasePe pe) {
        SymmetricLongArray words = pe.longs(3);
        Signal sum = pe.heap.allocateSignal();
        Signal flag = words.signal(1);
        Expect.equal(0, sum.fetch(), "a new signal");
        Expect.that(!flag.test(Cmp.NE, 0), "a new flag is clear");
        flag.set(12345, pe.me);
        pe.barrier();
        flag.set(Long.MIN_VALUE + pe.me, pe.next);
        for (int i = 0; i < 100 * pe.n; i++) {
            sum.add(pe.me + 1L, i % pe.n);
        }
        Expect.equal(Long.MIN_VALUE + pe.previous, flag.waitUntil(Cmp.UNSIGNED_GT, 12345), "the value seen");
        long total = 50L * pe.n * (pe.n + 1);
        Expect.equal(total, sum.waitUntil(Cmp.GE, total, Duration.ofMinutes(1)), "the sum");
        Expect.equal(total, sum.fetch(), "fetch");
        Expect.equal(new long[] {0, Long.MIN_VALUE + pe.previous, 0}, words.toArray(), "the neighbours");
        pe.heap.free(sum);
    }

    private static void emptyPut(CasePe pe) {
        SymmetricLongArray data = pe.longs(1);
        SymmetricLongArray signals = pe.longs(2);
        signals.setLocal(0, new long[] {100, 100}, 0, 2);
        pe.barrier();
        data.putSignal(1, new long[0], 0, 0, signals.signal(0), SignalOp.SET, 7, pe.next);
        data.putSignalNbi(0, MemorySegment.NULL, signals.signal(1), SignalOp.SET, 8, pe.next);
        pe.shmem.quiet();
        signals.waitUntilAll(Cmp.NE, 100);
        Expect.equal(new long[] {7, 8}, signals.toArray(), "the signals");
        Expect.equal(0, data.getLocal(0), "the destination");
    }

    /** A message goes round and round with no quiet, and is whole each time that its signal is seen. */
    private static void ring(CasePe pe) {
        int length = 300;
        SymmetricLongArray data = pe.longs(length);
        Signal signal = pe.signal();
        long[] message = new long[length];
        for (long hop = pe.me; hop <= (long) pe.rounds(1000) * pe.n; hop += pe.n) {
            signal.waitUntil(Cmp.EQ, hop);
            Arrays.fill(message, hop);
            Expect.equal(message, data.toArray(), "the message");
            Arrays.fill(message, hop + 1);
            data.putSignal(0, message, 0, length, signal, SignalOp.SET, hop + 1, pe.next);
        }
    }
}
