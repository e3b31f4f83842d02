package io.jshmem.runtime.debug;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs nonblocking operations as late as OpenSHMEM allows, so that a missing quiet shows on shared memory too. Results
 * arrive at the quiet. Writes leave at a fence or a quiet, or after a second, since the specification promises that they
 * leave some time. A put with a signal is not held: its receiver is waiting.
 */
final class DelayingContext extends ForwardingContext {
    private record Held(int pe, Runnable operation) {}

    private static final long MAX_HOLD_NS = 1_000_000_000;
    private static final int MAX_HELD = 100_000;
    private static final int ALL = -1;

    private final int nPes;
    private final Thread releaser;

    private final List<Held> writes = new ArrayList<>();
    private final List<Held> results = new ArrayList<>();
    private long heldSinceNs;
    private boolean newResults;
    private volatile boolean closed;

    /** Creates a context whose overdue writes {@code releaser} sends. */
    DelayingContext(ContextCore inner, int nPes, Thread releaser) {
        super(inner);
        this.nPes = nPes;
        this.releaser = releaser;
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        if (blocking) {
            inner.put(offset, local, localOffset, bytes, pe);
        } else {
            hold(writes, local, pe, () -> inner.put(offset, local, localOffset, bytes, pe));
        }
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        if (blocking) {
            inner.get(offset, local, localOffset, bytes, pe);
        } else {
            hold(results, local, pe, () -> inner.get(offset, local, localOffset, bytes, pe, false));
        }
    }

    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        if (blocking) {
            inner.putStrided(offset, local, localOffset, shape, pe, true);
        } else {
            StridedShape kept = shape.copy();
            hold(writes, local, pe, () -> inner.putStrided(offset, local, localOffset, kept, pe, true));
        }
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        if (blocking) {
            inner.getStrided(offset, local, localOffset, shape, pe, true);
        } else {
            StridedShape kept = shape.copy();
            hold(results, local, pe, () -> inner.getStrided(offset, local, localOffset, kept, pe, false));
        }
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        hold(writes, fetched, pe, () -> {
            long old = inner.atomic(op, offset, width, operand, expected, pe);
            results.add(new Held(pe, () -> Memory.setElement(fetched, at, old)));
        });
    }

    @Override
    public void fence() {
        release(ALL, false);
        inner.fence();
    }

    @Override
    public void quiet() {
        release(ALL, true);
        inner.quiet();
    }

    @Override
    public void quiet(int pe) {
        release(pe, true);
        inner.quiet(pe);
    }

    @Override
    public void close() {
        closed = true;
        release(ALL, true);
        inner.close();
    }

    synchronized boolean holdsWrites() {
        return !writes.isEmpty();
    }

    /** Tells whether results are held, and an operation has been added since the last call. */
    synchronized boolean takeNewResults() {
        boolean any = newResults && !results.isEmpty();
        newResults = false;
        return any;
    }

    /** Sends the writes if they are overdue. */
    synchronized void releaseOverdue() {
        if (!writes.isEmpty() && System.nanoTime() - heldSinceNs > MAX_HOLD_NS) {
            run(writes, ALL);
        }
    }

    private void hold(List<Held> queue, Object local, int pe, Runnable operation) {
        // A call that is going to throw must do so now, and a confined segment can be used only now.
        if (closed
                || pe < 0
                || pe >= nPes
                || (local instanceof MemorySegment segment
                        && !(segment.isAccessibleBy(releaser) && segment.scope().isAlive()))) {
            operation.run();
            return;
        }
        synchronized (this) {
            heldSinceNs = writes.isEmpty() ? System.nanoTime() : heldSinceNs;
            queue.add(new Held(pe, operation));
            newResults = !results.isEmpty();
            if (queue.size() > MAX_HELD) {
                release(ALL, true);
            }
        }
    }

    private synchronized void release(int pe, boolean withResults) {
        run(writes, pe);
        if (withResults) {
            run(results, pe);
        }
    }

    private static void run(List<Held> queue, int pe) {
        if (!queue.isEmpty()) {
            List<Held> due =
                    queue.stream().filter(held -> pe == ALL || held.pe == pe).toList();
            queue.removeIf(held -> pe == ALL || held.pe == pe);
            due.forEach(held -> held.operation.run());
        }
    }
}
