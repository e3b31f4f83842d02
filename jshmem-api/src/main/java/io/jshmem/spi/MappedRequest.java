package io.jshmem.spi;

import io.jshmem.exchange.Request;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that completes with another one, and has its own result. A result that needs computing is computed once. */
public final class MappedRequest<S, T extends @Nullable Object> implements Request<T> {
    private final Request<S> delegate;

    /** Null once the result is known. */
    private @Nullable Function<S, T> mapper;

    private @Nullable T result;

    private MappedRequest(Request<S> delegate, @Nullable Function<S, T> mapper, @Nullable T result) {
        this.delegate = delegate;
        this.mapper = mapper;
        this.result = result;
    }

    /** Returns a request whose result is computed from that of {@code delegate}. It fails if the mapper throws. */
    public static <S, T> Request<T> mapping(Request<S> delegate, Function<S, T> mapper) {
        return new MappedRequest<>(delegate, mapper, null);
    }

    /** Returns a request whose result is known in advance, such as the array that {@code delegate} fills. */
    public static <S, T extends @Nullable Object> Request<T> returning(Request<S> delegate, @Nullable T result) {
        return new MappedRequest<>(delegate, null, result);
    }

    @Override
    public boolean test() {
        boolean complete = delegate.test();
        if (complete && mapper != null) {
            // Returns at once, or throws the mapper's exception.
            await();
        }
        return complete;
    }

    @Override
    public T await() {
        return resultOf(delegate.await());
    }

    @Override
    public T await(Duration limit) {
        return resultOf(delegate.await(limit));
    }

    @Override
    public boolean cancel() {
        return delegate.cancel();
    }

    @Override
    public String toString() {
        return delegate.toString();
    }

    @SuppressWarnings("NullAway") // The result is null only where T is Void.
    private synchronized T resultOf(S value) {
        if (mapper != null) {
            result = mapper.apply(value);
            mapper = null;
        }
        return result;
    }
}
