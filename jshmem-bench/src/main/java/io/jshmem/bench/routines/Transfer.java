package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/** The calls that move one row's bytes between partners, from a source to the same place of a destination. */
final class Transfer<A extends SymmetricArray<A, ?>> {
    /** The most calls between two quiets. */
    static final int MAX_WINDOW = 1024;

    static final long MIB = 1 << 20;
    static final long MAX_STRIDED = 64 << 10;

    private static final long WINDOW_BYTES = 4 * MIB;
    private static final int BLOCK = 4;

    private final Run run;
    private final A source;
    private final A dest;
    private final int pe;

    /** Java elements in a call, and from one call of a window to the next. */
    private final long count;

    private final long step;

    /** Java elements in a block, and from one block to the next; a contiguous transfer is one block. */
    private final long block;

    private final long stride;
    private boolean reads;
    private boolean completeOnReturn;

    private Transfer(Run run, TrialBuffers<A> buffers, boolean advancing, long block, long stride) {
        this.run = run;
        this.source = buffers.source();
        this.dest = buffers.dest();
        this.pe = run.partner();
        this.count = run.bytes() / run.type().storage().width();
        this.step = advancing ? count : 0;
        this.block = block == 0 ? dest.length() : block;
        this.stride = block == 0 ? dest.length() : stride;
    }

    /** Returns how many calls go between two quiets. */
    static int window(Run run) {
        return Math.clamp(WINDOW_BYTES / run.bytes(), 2, MAX_WINDOW);
    }

    /** Every call uses the same place. */
    static Transfer<?> inPlace(Run run) {
        return new Transfer<>(run, TrialBuffers.of(run, run.bytes(), run.bytes()), false, 0, 0);
    }

    /** Each call of a {@link #window} uses the place after the last one's. */
    static Transfer<?> advancing(Run run) {
        long bytes = run.bytes() * window(run);
        return new Transfer<>(run, TrialBuffers.of(run, bytes, bytes), true, 0, 0);
    }

    /** Elements lie a stride apart on both sides. */
    static Transfer<?> strided(Run run) {
        return blocks(run, 1);
    }

    /** Blocks of up to four elements lie a stride of blocks apart on both sides. */
    static Transfer<?> blockStrided(Run run) {
        return blocks(
                run, Math.min(BLOCK, Long.lowestOneBit(run.bytes() / run.type().width())));
    }

    private static Transfer<?> blocks(Run run, long elements) {
        long bytes = run.bytes() * run.stride();
        long block = elements * run.type().javaElements();
        return new Transfer<>(run, TrialBuffers.of(run, bytes, bytes), false, block, block * run.stride());
    }

    Operation put() {
        return noResult(i -> dest.put(i * step, source, i * step, count, pe));
    }

    Operation putNbi() {
        return noResult(i -> dest.putNbi(i * step, source, i * step, count, pe));
    }

    Operation putOn(Context context) {
        A view = dest.on(context);
        return noResult(i -> view.put(i * step, source, i * step, count, pe));
    }

    Operation putSignal(Signal signal) {
        return noResult(i -> dest.putSignal(i * step, source, i * step, count, signal, SignalOp.ADD, 1, pe));
    }

    Operation putSignalNbi(Signal signal) {
        return noResult(i -> dest.putSignalNbi(i * step, source, i * step, count, signal, SignalOp.ADD, 1, pe));
    }

    /** A round trip: the lead puts and waits, and its partner waits and puts. */
    Operation putSignalInTurn(Signal signal) {
        long[] turn = {0};
        if (run.leads()) {
            return i -> {
                dest.putSignal(0, source, 0, count, signal, SignalOp.SET, ++turn[0], pe);
                return signal.waitUntil(Cmp.EQ, turn[0]);
            };
        }
        return i -> {
            long seen = signal.waitUntil(Cmp.EQ, ++turn[0]);
            dest.putSignal(0, source, 0, count, signal, SignalOp.SET, seen, pe);
            return seen;
        };
    }

    Operation putStrided() {
        long blocks = count / block;
        if (block == 1) {
            return noResult(i -> dest.putStrided(0, stride, source, 0, stride, count, pe));
        }
        return noResult(i -> dest.putBlockStrided(0, stride, source, 0, stride, block, blocks, pe));
    }

    Operation get() {
        completeOnReturn = true;
        reads = true;
        return noResult(i -> source.get(i * step, dest, i * step, count, pe));
    }

    Operation getNbi() {
        reads = true;
        return noResult(i -> source.getNbi(i * step, dest, i * step, count, pe));
    }

    Operation getStrided() {
        completeOnReturn = true;
        reads = true;
        long blocks = count / block;
        if (block == 1) {
            return noResult(i -> source.getStrided(0, stride, dest, 0, stride, count, pe));
        }
        return noResult(i -> source.getBlockStrided(0, stride, dest, 0, stride, block, blocks, pe));
    }

    /** Returns a trial of one of this transfer's calls that ends with {@link #check}, and has a verification pass. */
    Trial time(CallingPes callers, Operation call) {
        return callers.time(run, call)
                .verify(calls -> check(callers, 0))
                .verifyCalls(step == 0 ? verificationRounds(run) : 2, (round, calls) -> {
                    TestPattern.fill(source, TestPattern.seed(run, run.myPe(), round));
                    run.shmem().barrierAll();
                    calls.accept(step == 0 ? 1 : window(run));
                    if (!reads) {
                        // Not a barrier, whose own quiet would hide one that does nothing.
                        run.shmem().syncAll();
                    }
                    check(callers, round);
                });
    }

    /** Returns a trial in which each of the lead's calls is complete, by a quiet if it needs one, before the next. */
    Trial oneByOne(Function<Transfer<?>, Operation> call) {
        Trial trial = time(CallingPes.FIRST, call.apply(this));
        return completeOnReturn ? trial : trial.then(run.shmem()::quiet);
    }

    /** Returns how many single calls of a row's size a verification pass makes. */
    static int verificationRounds(Run run) {
        return run.bytes() <= MAX_STRIDED ? 16 : 4;
    }

    /** Checks that the partner's payload is where the calls should have brought it, and not between the blocks. */
    void check(CallingPes callers, int round) {
        if (!callers.include(run, reads ? run.myPe() : pe)) {
            return;
        }
        MemorySegment memory = dest.localSegment();
        int width = run.type().storage().width();
        for (long at = 0; at < memory.byteSize(); at += stride * width) {
            TestPattern.check(run, memory, at, TestPattern.seed(run, pe, round), at, block * width);
            TestPattern.checkUntouched(run, memory, at + block * width, (stride - block) * width);
        }
    }
}
