package io.jshmem.runtime.message;

import io.jshmem.runtime.core.PendingOperation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** An operation of a post. The post's lock guards it until it is over. */
abstract class MessageOperation<T> extends PendingOperation<T> {
    private static final VarHandle OVER = handle();

    final MessageEngine post;
    private @Nullable String failure;
    private boolean cancelled;

    @SuppressWarnings("UnusedVariable") // Read through its handle.
    private boolean over;

    MessageOperation(MessageEngine post) {
        super(post.peers);
        this.post = post;
    }

    private static VarHandle handle() {
        try {
            return MethodHandles.lookup().findVarHandle(MessageOperation.class, "over", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Delivery has this field", e);
        }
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
        over = false;
    }

    final void complete() {
        OVER.setRelease(this, true);
    }

    final void fail(String cause) {
        failure = cause;
        complete();
    }

    final boolean isOver() {
        return (boolean) OVER.getAcquire(this);
    }

    final @Nullable String failure() {
        return failure;
    }

    @Override
    protected final boolean advance() {
        if (!isOver()) {
            post.advance(this);
        }
        return isOver();
    }

    @Override
    protected final T result() {
        check();
        return value();
    }

    /** Throws the failure of an operation that is over. */
    final void check() {
        if (failure != null) {
            throw cancelled ? new CancellationException(failure) : new IllegalStateException(failure);
        }
    }

    @Override
    public final boolean cancel() {
        post.lock();
        try {
            if (!isOver() && withdraw()) {
                cancelled = true;
                fail("the request for " + this + " was cancelled");
            }
            return cancelled;
        } finally {
            post.unlock();
        }
    }
}
