package io.jshmem.runtime.message;

import io.jshmem.runtime.core.PendingOperation;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** An operation of a message engine. The message engine's lock guards it until it is complete. */
abstract class MessageOperation<T> extends PendingOperation<T> {

    private static final Thread NO_THREAD = new Thread(null, null, "jshmem-unstarted", 0, false);

    final MessageEngine engine;
    private @Nullable String failure;
    private boolean cancelled;

    private volatile boolean complete;

    MessageOperation(MessageEngine engine) {
        super(engine.peers);
        this.engine = engine;
    }

    /** Returns the result of an operation that has succeeded. */
    abstract T value();

    /** Takes the operation back if nothing has come of it, and tells whether it did. */
    boolean withdraw() {
        return false;
    }

    final void reset() {
        failure = null;
        cancelled = false;
        complete = false;
    }

    final void complete() {
        complete = true;
        wakeWaiter();
    }

    final void fail(String cause) {
        failure = cause;
        complete();
    }

    final boolean isComplete() {
        return complete;
    }

    final @Nullable String failure() {
        return failure;
    }

    @Override
    protected final boolean advance() {
        if (!isComplete()) {
            engine.advance(this);
        }
        return isComplete();
    }

    @Override
    protected final T result() {
        check();
        return value();
    }

    /** Throws the failure of an operation that is complete. */
    final void check() {
        if (failure != null) {
            throw cancelled ? new CancellationException(failure) : new IllegalStateException(failure);
        }
    }

    @Override
    public final boolean cancel() {
        engine.lock();
        try {
            if (!isComplete() && withdraw()) {
                cancelled = true;
                fail("the request for " + this + " was cancelled");
            }
            return cancelled;
        } finally {
            engine.unlock();
        }
    }

    /** Tells whether any thread may touch some memory, so that it need not be the waiting one that polls. */
    static boolean isShared(MemorySegment memory) {
        return memory.isAccessibleBy(NO_THREAD);
    }
}
