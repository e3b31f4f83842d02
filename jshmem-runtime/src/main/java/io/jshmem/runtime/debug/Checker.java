package io.jshmem.runtime.debug;

import io.jshmem.runtime.collective.Call;
import io.jshmem.runtime.collective.Observer;
import io.jshmem.runtime.control.Threads;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The setting {@code check}: compares the members' collective calls, delays nonblocking ones, and watches for deadlock. */
public final class Checker implements Observer, AutoCloseable {
    private static final long TICK_NS = 250_000_000;

    private final Fabric fabric;
    private final DeadlockWatch watch;
    private final long board;
    private final ContextCore world;
    private final Set<DelayingContext> contexts = ConcurrentHashMap.newKeySet();
    private final Thread thread;
    private volatile boolean closed;

    /** Starts to check. All PEs must have allocated alike so far, so that their boards are at one offset. */
    public Checker(Fabric fabric, DeadlockWatch watch) {
        this.fabric = fabric;
        this.watch = watch;
        this.board = fabric.system().allocate(DeadlockWatch.BOARD_BYTES, Long.BYTES);
        this.world = fabric.createContext(IntStream.range(0, fabric.nPes()).toArray());
        this.thread = Thread.ofPlatform()
                .daemon()
                .name("jshmem-check-" + fabric.myPe())
                .start(this::run);
    }

    @Override
    public void before(TeamCore team, Call call, @Nullable Conference conference) {
        if (conference == null) {
            return;
        }
        long[] words =
                conference.gather(call.agreed().signature(), call.agreed().bytes());
        for (int pe = 1; pe < team.nPes(); pe++) {
            if (words[2 * pe] != words[0] || words[2 * pe + 1] != words[1]) {
                throw fabric.job().fail(describe(team, conference, call, pe));
            }
        }
    }

    @Override
    public ContextCore wrap(TeamCore team, ContextCore context) {
        DelayingContext delaying = new DelayingContext(context, team.nPes(), thread, contexts::remove);
        contexts.add(delaying);
        return delaying;
    }

    /** Completes what is delayed. */
    public void finish() {
        contexts.forEach(DelayingContext::quiet);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.join(thread);
    }

    /** Every member has seen the same difference, so all take part in passing round the two descriptions. */
    private static String describe(TeamCore team, Conference conference, Call call, int other) {
        ByteBuffer mine =
                ByteBuffer.wrap(CallSite.encode(call + ", in " + CallSite.of(new Throwable().getStackTrace())));
        ByteBuffer first = ByteBuffer.allocate(CallSite.BYTES);
        ByteBuffer second = ByteBuffer.allocate(CallSite.BYTES);
        while (mine.hasRemaining()) {
            long[] words = conference.gather(mine.getLong(), mine.getLong());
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
            while (!closed && fabric.job().isRunning()) {
                boolean holding = fabric.isSending();
                for (DelayingContext context : contexts) {
                    holding |= context.releaseOverdue();
                }
                watch.tick(fabric, world, board, holding);
                LockSupport.parkNanos(TICK_NS);
            }
        } catch (RuntimeException e) {
            fabric.job()
                    .fail("a nonblocking operation of PE " + fabric.myPe()
                            + " failed; was its buffer closed before its quiet? " + e);
        }
    }
}
