package io.jshmem;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;

/**
 * A stream of one-sided operations that is ordered and completed independently of all others. Use it through
 * {@link SymmetricArray#on}. PE numbers are relative to its team.
 */
public final class Context implements AutoCloseable {
    final ContextCore core;
    final StridedShape.Spare shapes = new StridedShape.Spare();
    private final Team team;
    private volatile boolean closed;

    Context(Team team, ContextCore core) {
        this.team = team;
        this.core = core;
    }

    /** Returns the team that this context belongs to. */
    public Team team() {
        return team;
    }

    /** Makes this context's earlier puts and atomics reach each PE before its later ones to that PE. */
    public void fence() {
        core.fence();
    }

    /** Returns when this context's earlier operations, nonblocking ones included, are complete and visible. */
    public void quiet() {
        core.quiet();
    }

    /**
     * Starts or continues a {@link #quiet} without waiting for it. If this returns true, it has had the effect of a quiet.
     * Otherwise it has made progress, so a loop may poll it.
     */
    public boolean tryQuiet() {
        if (core.tryQuiet()) {
            return true;
        }
        team.shmem.waiter.poll();
        return false;
    }

    /** As {@link #quiet}, for the operations aimed at the given PEs. */
    public void peQuiet(int... pes) {
        checkOpen();
        for (int pe : pes) {
            core.quiet(pe);
        }
    }

    /** Starts a session, or adds options to the open one. A session changes speed only, never results. */
    public void startSession(SessionOption... options) {
        checkOpen();
        for (SessionOption option : options) {
            if (option == SessionOption.BATCH) {
                core.batch(true);
            }
        }
    }

    /** As {@link #startSession(SessionOption...)}, with the number of operations expected, which is only a hint. */
    public void startSession(long totalOps, SessionOption... options) {
        if (totalOps < 0) {
            throw new IllegalArgumentException("totalOps is " + totalOps + ", but must be 0 or more");
        }
        startSession(options);
    }

    /** Ends the open session, if any. This is not a quiet. */
    public void stopSession() {
        checkOpen();
        core.batch(false);
    }

    /**
     * Quiets and destroys this context. A second call does nothing.
     *
     * @throws IllegalStateException for the default context
     */
    @Override
    public void close() {
        if (closed || !team.shmem.isOpen()) {
            return;
        }
        if (this == team.shmem.defaultContext()) {
            throw new IllegalStateException(
                    "the default context cannot be closed; close only contexts that you created");
        }
        closed = true;
        team.forget(this);
        core.close();
    }

    void checkOpen() {
        team.shmem.checkOpen();
        if (closed) {
            throw new IllegalStateException("the context was used after it was closed or its team was destroyed");
        }
    }
}
