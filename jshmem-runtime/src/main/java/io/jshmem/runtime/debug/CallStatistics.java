package io.jshmem.runtime.debug;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.debug.ForwardingContext.Move;
import io.jshmem.runtime.team.CallObserver;
import io.jshmem.runtime.team.CollectiveCall;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts one PE's calls, bytes and waiting time, for the table that PE 0 prints at finalize. */
public final class CallStatistics implements CallObserver {
    private static final String ROW = "%5s %11s %13s %11s %13s %11s %11s %13s %11s %11s";
    private static final int PARTNERS_SHOWN = 16;

    private final int myPe;
    private final AtomicLongArray calls = new AtomicLongArray(Move.values().length);
    private final AtomicLongArray bytes = new AtomicLongArray(Move.values().length);
    private final AtomicLong collectives = new AtomicLong();
    private final AtomicLong collectiveBytes = new AtomicLong();
    private final AtomicLong waitedNs = new AtomicLong();
    private final AtomicLongArray callsTo;
    private final AtomicLongArray bytesWith;

    public CallStatistics(int myPe, int nPes) {
        this.myPe = myPe;
        this.callsTo = new AtomicLongArray(nPes);
        this.bytesWith = new AtomicLongArray(nPes);
    }

    @Override
    public void before(TeamCore team, CollectiveCall call, @Nullable Exchange exchange) {
        if (call.isCounted()) {
            collectives.incrementAndGet();
            collectiveBytes.addAndGet(call.movedBytes());
        }
    }

    @Override
    public ContextCore wrap(TeamCore team, ContextCore context, boolean forProgram) {
        return new ForwardingContext(context) {
            @Override
            void after(Move call, long moved, int pe) {
                calls.incrementAndGet(call.ordinal());
                bytes.addAndGet(call.ordinal(), moved);
                callsTo.incrementAndGet(team.worldPe(pe));
                bytesWith.addAndGet(team.worldPe(pe), moved);
            }
        };
    }

    /** Returns a waiter that adds up the time inside {@code idle}, which counts no nested wait twice. */
    public Waiter timing(Waiter waiter) {
        return new Waiter() {
            @Override
            public int idle(int round, Wait wait) {
                long start = System.nanoTime();
                int next = waiter.idle(round, wait);
                waitedNs.addAndGet(System.nanoTime() - start);
                return next;
            }

            @Override
            public void done(int round) {
                waiter.done(round);
            }

            @Override
            public void poll() {
                waiter.poll();
            }
        };
    }

    /** Returns this PE's three lines of the report. */
    public byte[] summary(@Nullable Transport network) {
        String row = String.format(
                Locale.ROOT,
                ROW,
                myPe,
                calls.get(Move.PUT.ordinal()),
                bytes.get(Move.PUT.ordinal()),
                calls.get(Move.GET.ordinal()),
                bytes.get(Move.GET.ordinal()),
                calls.get(Move.ATOMIC.ordinal()),
                collectives.get(),
                collectiveBytes.get(),
                String.format(Locale.ROOT, "%.3f", waitedNs.get() / 1e6),
                network == null ? 0 : network.retransmissions());
        List<String> partners = IntStream.range(0, callsTo.length())
                .filter(pe -> callsTo.get(pe) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(pe -> -bytesWith.get(pe)))
                .map(pe -> "PE " + pe + " (" + callsTo.get(pe) + ", " + bytesWith.get(pe) + ")")
                .toList();
        String shown = String.join(", ", partners.subList(0, Math.min(PARTNERS_SHOWN, partners.size())));
        String more = partners.size() > PARTNERS_SHOWN ? " and " + (partners.size() - PARTNERS_SHOWN) + " more" : "";
        String carried = network == null ? "nothing" : network.describeTraffic();
        return (row + "\n  PE " + myPe + " -> " + (partners.isEmpty() ? "nobody" : shown + more) + "\n  PE " + myPe
                        + ": " + carried)
                .getBytes(UTF_8);
    }

    /** Returns the report, given every PE's summary. */
    public static String report(List<ByteBuffer> summaries) {
        StringBuilder table = new StringBuilder("jshmem statistics\n")
                .append(String.format(
                        ROW,
                        "PE",
                        "puts",
                        "put bytes",
                        "gets",
                        "get bytes",
                        "atomics",
                        "collectives",
                        "their bytes",
                        "waiting ms",
                        "retransmits"));
        StringBuilder partners = new StringBuilder("\nWho talked to whom in puts, gets and atomics (calls, bytes):");
        StringBuilder carried =
                new StringBuilder("\nBytes sent over the network; the rest went through shared memory:");
        for (ByteBuffer summary : summaries) {
            String[] lines = UTF_8.decode(summary).toString().split("\n", 3);
            table.append('\n').append(lines[0]);
            partners.append('\n').append(lines[1]);
            carried.append('\n').append(lines[2]);
        }
        return table.append(partners).append(carried).toString();
    }
}
