package io.jshmem.runtime.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jshmem.GlobalExitException;
import io.jshmem.JobAbortedException;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.PendingOperation;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.RpcCore;
import io.jshmem.spi.Waiter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Requests and their replies as the items of one aggregator:
 *
 * <pre>
 * | call's number : 8 | caller, or REPLY or FAILURE : 4 | value, or a stack trace as text |
 * </pre>
 */
public final class RpcEngine<Q, R> implements RpcCore<Q, R> {
    private static final int HEADER = Long.BYTES + Integer.BYTES;
    private static final int REPLY = -1;
    private static final int FAILURE = -2;

    private final class Reply extends PendingOperation<R> {
        private final int pe;
        private @Nullable R value;
        private @Nullable RuntimeException failure;
        private volatile boolean complete;

        Reply(int pe) {
            super(peers);
            this.pe = pe;
        }

        @Override
        protected boolean advance() {
            if (!complete && aggregator().isClosed()) {
                failure = new IllegalStateException("the Rpc was closed before " + this + " came");
                complete = true;
            } else if (!complete && !peers.waiter().isInHandler()) {
                peers.waiter().serve(false);
            }
            return complete;
        }

        @Override
        protected void beforeWaiting() {
            aggregator().checkOutsideHandler("await on a remote call");
        }

        @Override
        protected Waiter.Awaited awaited() {
            return Waiter.Awaited.HANDLERS;
        }

        @Override
        protected R result() {
            if (failure != null) {
                throw failure;
            }
            return requireNonNull(value);
        }

        @Override
        public String toString() {
            return "the reply to a remote call from member " + pe
                    + ", which answers only inside push, drain, progress, an await or a barrier";
        }
    }

    private final PeerTable peers;
    private final int rank;
    private final Marshal<Q> requests;
    private final Marshal<R> replies;
    private final Function<Q, R> function;
    private final BiFunction<Integer, String, RuntimeException> failures;
    private final Map<Long, Reply> open = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private @Nullable AggregatorEngine aggregator;

    public RpcEngine(
            PeerTable peers,
            int rank,
            Marshal<Q> requests,
            Marshal<R> replies,
            Function<Q, R> function,
            BiFunction<Integer, String, RuntimeException> failures) {
        this.failures = failures;
        this.peers = peers;
        this.rank = rank;
        this.requests = requests;
        this.replies = replies;
        this.function = function;
    }

    public AggregatorEngine open(AggregatorEngine.Setup setup) {
        aggregator = AggregatorEngine.ofBytes(setup, this::handle, true);
        return aggregator;
    }

    @Override
    public Request<R> call(Q request, int pe) {
        long number = numbers.incrementAndGet();
        byte[] item = item(number, rank, requests.encode(request));
        Reply reply = new Reply(pe);
        open.put(number, reply);
        aggregator().push(item, pe);
        return reply;
    }

    @Override
    public AggregatorEngine aggregator() {
        return requireNonNull(aggregator);
    }

    private void handle(byte[] bytes, int length) {
        ByteBuffer header = ByteBuffer.wrap(bytes);
        long number = header.getLong();
        int caller = header.getInt();
        if (caller >= 0) {
            byte[] answer = answer(number, bytes, length);
            if (!aggregator().isClosed()) {
                aggregator().push(answer, caller, true);
            }
            return;
        }
        Reply reply = requireNonNull(open.remove(number));
        try {
            if (caller == FAILURE) {
                throw failures.apply(reply.pe, new String(bytes, HEADER, length - HEADER, UTF_8));
            }
            reply.value = replies.decode(bytes, HEADER, length - HEADER);
        } catch (RuntimeException e) {
            reply.failure = e;
        }
        reply.complete = true;
    }

    private byte[] answer(long number, byte[] bytes, int length) {
        try {
            return item(number, REPLY, replies.encode(function.apply(requests.decode(bytes, HEADER, length - HEADER))));
        } catch (JobAbortedException | GlobalExitException ending) {
            throw ending;
        } catch (RuntimeException | Error thrown) {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            return item(number, FAILURE, trace.toString().getBytes(UTF_8));
        }
    }

    private static byte[] item(long number, int caller, byte[] value) {
        if (value.length > AggregatorEngine.MAX_ITEM_BYTES - HEADER) {
            throw new IllegalArgumentException(
                    "a request or reply of " + value.length + " bytes exceeds the limit of 1 GiB; send it in parts");
        }
        return ByteBuffer.allocate(HEADER + value.length)
                .putLong(number)
                .putInt(caller)
                .put(value)
                .array();
    }
}
