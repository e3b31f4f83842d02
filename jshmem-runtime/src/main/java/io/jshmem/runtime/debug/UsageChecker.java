package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.runtime.team.CallObserver;
import io.jshmem.runtime.team.CollectiveCall;
import io.jshmem.runtime.team.HeapObserver;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.ReadObserver;
import io.jshmem.spi.TeamCore;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The setting {@code check}: compares the members' collective calls, delays nonblocking ones, and finds missing quiets and
 * the use of freed memory.
 */
public final class UsageChecker implements CallObserver, HeapObserver, ReadObserver, AutoCloseable {
    private static final long TICK_NS = 250_000_000;

    /** A bit that no signature uses. It says that a member has published writes to other PEs. */
    private static final long PUBLISHED_WRITES = 1L << 31;

    final UnorderedWritePublisher own;
    final UnorderedReadDetector others;
    final InFlightBufferChecker open;

    private final PeerTable peers;
    private final UseAfterFreeDetector freed;
    private final Set<CheckedContext> contexts = ConcurrentHashMap.newKeySet();
    private final Thread thread;
    private volatile boolean closed;

    /** Starts to check. All PEs must have made the same allocations so far, so that their tables are at one offset. */
    public UsageChecker(PeerTable peers) {
        UnorderedWriteTable table = new UnorderedWriteTable(peers);
        this.peers = peers;
        this.own = new UnorderedWritePublisher(table, peers.myPe);
        this.others = new UnorderedReadDetector(peers, table);
        this.open = new InFlightBufferChecker(peers);
        this.freed = new UseAfterFreeDetector(peers);
        this.thread = DaemonThreads.start("jshmem-check-" + peers.myPe, this::run);
    }

    @Override
    public void before(TeamCore team, CollectiveCall call, @Nullable Exchange exchange) {
        if (exchange == null) {
            beforeNonblockingSync();
            return;
        }
        boolean published = own.publish(pe -> team.teamPe(pe) < 0);
        long[] words = exchange.gather(
                call.agreed().signature() | (published ? PUBLISHED_WRITES : 0),
                call.agreed().bytes());
        for (int pe = 0; pe < team.nPes(); pe++) {
            if (((words[2 * pe] ^ words[0]) & ~PUBLISHED_WRITES) != 0 || words[2 * pe + 1] != words[1]) {
                throw peers.job.fail(describe(team, exchange, call, pe));
            }
            published |= (words[2 * pe] & PUBLISHED_WRITES) != 0;
        }
        if (published) {
            // A close destroys the team asynchronously, so the program cannot rely on it as a sync.
            others.onSync(pe -> team.teamPe(pe) >= 0 && !call.isDestroy());
            own.publish(_ -> true);
            exchange.gather(0, 0);
        }
    }

    @Override
    public void beforeNonblockingSync() {
        own.publishComplete();
    }

    @Override
    public ContextCore wrap(TeamCore team, ContextCore context, boolean forProgram) {
        if (!forProgram) {
            return new MessageContext(context);
        }
        CheckedContext checked = new CheckedContext(this, team, new DelayingContext(context, team.nPes(), thread));
        contexts.add(checked);
        return checked;
    }

    @Override
    public void onRead(Object memory, long offset, long bytes) {
        open.onRead(memory, offset, bytes);
        if (memory.equals(peers.ownHeap()) && bytes > 0) {
            others.onRead(offset, bytes);
        }
    }

    @Override
    public void onFlag(long offset, long bytes) {
        others.onFlag(offset, bytes);
    }

    @Override
    public void onAllocate(long offset, long bytes) {
        freed.onAllocate(offset, bytes);
    }

    @Override
    public void onFree(long offset, long bytes) {
        open.onFree(offset, bytes);
        others.forget(offset, bytes);
        freed.onFree(offset, bytes);
    }

    @Override
    public void beforeReuse() {
        freed.compare();
    }

    /** Tells whether writes are being delayed. */
    public boolean isHolding() {
        return contexts.stream().anyMatch(context -> context.delaying.holdsWrites());
    }

    /** Completes what is delayed. */
    public void finish() {
        open.undelivered()
                .ifPresent(site -> System.err.println("jshmem: missing quiet: PE " + peers.myPe
                        + " finalizes, and no quiet has delivered the result of " + site));
        contexts.forEach(CheckedContext::quiet);
    }

    void onOwnRead(long offset, long bytes) {
        onRead(peers.ownHeap(), offset, bytes);
    }

    void forget(CheckedContext context) {
        contexts.remove(context);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        DaemonThreads.join(thread);
    }

    /** Every member has seen the same difference, so all take part in exchanging the two descriptions. */
    private static String describe(TeamCore team, Exchange exchange, CollectiveCall call, int other) {
        ByteBuffer mine = ByteBuffer.wrap(CallSite.encode(call + ", in " + CallSite.here()));
        ByteBuffer first = ByteBuffer.allocate(CallSite.BYTES);
        ByteBuffer second = ByteBuffer.allocate(CallSite.BYTES);
        while (mine.hasRemaining()) {
            long[] words = exchange.gather(mine.getLong(), mine.getLong());
            first.putLong(words[0]).putLong(words[1]);
            second.putLong(words[2 * other]).putLong(words[2 * other + 1]);
        }
        return "the members of a team of " + team.nPes() + " make different collective calls."
                + "\n  PE " + team.worldPe(0) + ": " + CallSite.decode(first.array())
                + "\n  PE " + team.worldPe(other) + ": " + CallSite.decode(second.array());
    }

    private void run() {
        try {
            LockSupport.parkNanos(TICK_NS);
            while (!closed && peers.job.isRunning()) {
                contexts.forEach(context -> context.delaying.releaseOverdue());
                LockSupport.parkNanos(TICK_NS);
            }
        } catch (RuntimeException e) {
            peers.job.fail("a nonblocking operation of PE " + peers.myPe
                    + " failed; was its buffer closed before its quiet? " + e);
        }
    }

    /** A message may tell its receiver of a quiet, so completed writes are erased first. Every message uses this one call. */
    private final class MessageContext extends ForwardingContext {
        MessageContext(ContextCore inner) {
            super(inner);
        }

        @Override
        public void putSignal(
                long offset,
                Object local,
                long localOffset,
                long bytes,
                long signalOffset,
                AtomicOp op,
                long value,
                int pe,
                boolean blocking) {
            own.publishComplete();
            inner.putSignal(offset, local, localOffset, bytes, signalOffset, op, value, pe, blocking);
        }
    }
}
