package io.jshmem.runtime.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jshmem.GlobalExitException;
import io.jshmem.JobAbortedException;
import io.jshmem.Pending;
import io.jshmem.ShmemException;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.PendingOperation;
import io.jshmem.spi.AggregatorCore;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.RpcCore;
import io.jshmem.spi.Waiter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Requests and their replies as the items of one aggregator. A member answers each caller's requests in their order, so a reply
 * needs no number: it belongs to the oldest open call to its sender.
 */
public final class RpcEngine<Q, R> implements RpcCore<Q, R> {
    /** The tags of the items. A failure holds a stack trace as text. */
    private static final int REQUEST = 0;

    private static final int REPLY = 1;
    private static final int FAILURE = 2;

    private final class Call extends PendingOperation<R> implements Runnable {
        private final int pe;
        private @Nullable R value;
        private @Nullable RuntimeException failure;
        private volatile boolean complete;

        Call(int pe) {
            super(peers);
            this.pe = pe;
        }

        /** Joins the open calls, in the order in which the requests leave. */
        @Override
        public void run() {
            open.get(pe).add(this);
        }

        void complete() {
            complete = true;
            wakeWaiter();
        }

        @Override
        protected boolean advance() {
            if (!complete) {
                peers.waiter.serve(false);
            }
            return complete;
        }

        @Override
        protected boolean awaitsWakeUp() {
            return !complete;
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
        protected CallKind kind() {
            return CallKind.REMOTE_CALL;
        }

        @Override
        protected int target() {
            return aggregator().worldPe(pe);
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
    private final Marshal<Q> requests;
    private final Marshal<R> replies;
    private final Function<Q, R> function;
    private final BiFunction<Integer, String, RuntimeException> failures;
    /** For each member, the calls that it has yet to answer. */
    private final List<Queue<Call>> open;

    private @Nullable AggregatorEngine aggregator;

    public RpcEngine(
            PeerTable peers,
            int nPes,
            Marshal<Q> requests,
            Marshal<R> replies,
            Function<Q, R> function,
            BiFunction<Integer, String, RuntimeException> failures) {
        this.peers = peers;
        this.requests = requests;
        this.replies = replies;
        this.function = function;
        this.failures = failures;
        this.open = Stream.<Queue<Call>>generate(ConcurrentLinkedQueue::new)
                .limit(nPes)
                .toList();
    }

    public AggregatorEngine open(AggregatorEngine.Setup setup) {
        aggregator = AggregatorEngine.ofBytes(setup, this::handle, true);
        aggregator.onClosed = this::failOpenCalls;
        return aggregator;
    }

    @Override
    public Pending<R> call(Q request, int pe) {
        Call call = new Call(pe);
        aggregator().push(REQUEST, checked(requests.encode(request)), pe, call);
        return call;
    }

    @Override
    public AggregatorEngine aggregator() {
        return requireNonNull(aggregator);
    }

    private void handle(int tag, byte[] bytes, int length) {
        int sender = aggregator().cursor().sender;
        if (tag == REQUEST) {
            answer(sender, bytes, length);
            return;
        }
        Call call = open.get(sender).poll();
        if (call == null || aggregator().isClosed()) {
            fail(call);
            return;
        }
        try {
            if (tag == FAILURE) {
                throw failures.apply(sender, new String(bytes, 0, length, UTF_8));
            }
            call.value = replies.decode(bytes, 0, length);
        } catch (RuntimeException e) {
            call.failure = e;
        } catch (Throwable e) {
            call.failure = new ShmemException("cannot decode " + call, e);
        } finally {
            call.complete();
        }
    }

    private void answer(int caller, byte[] bytes, int length) {
        int tag = REPLY;
        boolean answered = false;
        try {
            byte[] reply;
            try {
                reply = checked(replies.encode(function.apply(requests.decode(bytes, 0, length))));
            } catch (JobAbortedException | GlobalExitException ending) {
                throw ending;
            } catch (Throwable thrown) {
                StringWriter trace = new StringWriter();
                thrown.printStackTrace(new PrintWriter(trace));
                reply = trace.toString().getBytes(UTF_8);
                tag = FAILURE;
            }
            if (!aggregator().isClosed()) {
                aggregator().push(tag, reply, caller, null);
            }
            answered = true;
        } finally {
            if (!answered && !aggregator().isClosed()) {
                // The caller would take the next reply for this one.
                peers.job.fail("PE " + peers.myPe + " could not send the reply to a remote call");
            }
        }
    }

    private void failOpenCalls() {
        for (Queue<Call> calls : open) {
            for (Call call; (call = calls.poll()) != null; ) {
                fail(call);
            }
        }
    }

    private void fail(@Nullable Call call) {
        if (call != null) {
            call.failure = new IllegalStateException("the Rpc was closed before " + call + " came");
            call.complete();
        }
    }

    private static byte[] checked(byte[] value) {
        if (value.length > AggregatorCore.MAX_ITEM_BYTES) {
            throw new IllegalArgumentException(
                    "a request or reply of " + value.length + " bytes exceeds the limit of 1 GiB; send it in parts");
        }
        return value;
    }
}
