package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks that the program does not use the buffer of a nonblocking call between the call and its quiet. */
final class InFlightBufferChecker {
    /** Further calls go unchecked. */
    private static final int MAX_CALLS = 100_000;

    /** The caller's side of a call: a part of a primitive array or a segment. */
    record Buffer(Object memory, long offset, long bytes) {
        /** Returns nothing if the calling thread cannot read the buffer. */
        OptionalLong digest() {
            MemorySegment whole = Memory.segmentOf(memory);
            if (!whole.isAccessibleBy(Thread.currentThread()) || !whole.scope().isAlive()) {
                return OptionalLong.empty();
            }
            long digest = 0;
            for (long at = offset, end = offset + bytes; at < end; ) {
                boolean word = end - at >= Long.BYTES;
                long bits =
                        word ? whole.get(ValueLayout.JAVA_LONG_UNALIGNED, at) : whole.get(ValueLayout.JAVA_BYTE, at);
                digest = Long.rotateLeft((digest + bits) * 0x9E3779B97F4A7C15L, 29);
                at += word ? Long.BYTES : 1;
            }
            return OptionalLong.of(digest);
        }
    }

    private record Call(int pe, long remote, Buffer buffer, boolean fills, OptionalLong digest, String site) {}

    private final PeerTable peers;
    private final Map<Object, List<Call>> byContext = new HashMap<>();

    /** The calls that fill a buffer, by its memory and its offset. */
    private final IdentityHashMap<Object, NavigableMap<Long, Call>> filling = new IdentityHashMap<>();

    private volatile boolean anyFilling;
    private int count;

    InFlightBufferChecker(PeerTable peers) {
        this.peers = peers;
    }

    /** Records a call on the heap offset {@code remote} of a PE of the world, which {@code fills} its buffer or sends it. */
    synchronized void add(Object context, int pe, long remote, Buffer buffer, boolean fills) {
        if (buffer.bytes == 0 || count == MAX_CALLS) {
            return;
        }
        // A put to the PE itself may write to its own source.
        boolean steady = !fills && !(pe == peers.myPe && isInHeap(buffer, remote, buffer.bytes));
        Call call =
                new Call(pe, remote, buffer, fills, steady ? buffer.digest() : OptionalLong.empty(), CallSite.here());
        count++;
        byContext.computeIfAbsent(context, _ -> new ArrayList<>()).add(call);
        if (fills) {
            filling.computeIfAbsent(buffer.memory, _ -> new TreeMap<>()).put(buffer.offset, call);
            anyFilling = true;
        }
    }

    /** Removes the calls that a quiet is about to complete, and aborts the job if the source of one has changed. */
    synchronized void beforeQuiet(Object context, int onlyPe) {
        List<Call> calls = byContext.remove(context);
        for (Call call : calls == null ? List.<Call>of() : calls) {
            if (onlyPe == UnorderedWritePublisher.EVERY_PE || onlyPe == call.pe) {
                end(call);
            } else {
                byContext.computeIfAbsent(context, _ -> new ArrayList<>()).add(call);
            }
        }
    }

    void onRead(Object memory, long offset, long bytes) {
        Call call = anyFilling && bytes > 0 ? lastFilling(memory, offset + bytes) : null;
        if (call != null && call.buffer.offset + call.buffer.bytes > offset) {
            throw peers.job.fail("missing quiet: PE " + peers.myPe
                    + " read the result of a nonblocking call, which only a quiet delivers.\n  It started "
                    + call.site + "\n  It read that in " + CallSite.here());
        }
    }

    synchronized void onFree(long offset, long bytes) {
        for (List<Call> calls : byContext.values()) {
            for (Call call : calls) {
                if ((call.remote < offset + bytes && offset < call.remote + call.buffer.bytes)
                        || isInHeap(call.buffer, offset, bytes)) {
                    throw peers.job.fail("use after free: a nonblocking call of PE " + peers.myPe + " to PE " + call.pe
                            + " still needs a freed block; quiet its context first.\n  It started " + call.site
                            + "\n  The block was freed in " + CallSite.here());
                }
            }
        }
    }

    /** Returns the site of a call whose result has not been delivered. */
    synchronized Optional<String> undelivered() {
        return filling.values().stream()
                .flatMap(calls -> calls.values().stream())
                .map(Call::site)
                .findFirst();
    }

    private synchronized @Nullable Call lastFilling(Object memory, long before) {
        NavigableMap<Long, Call> calls = filling.get(memory);
        Map.Entry<Long, Call> last = calls == null ? null : calls.lowerEntry(before);
        return last == null ? null : last.getValue();
    }

    private void end(Call call) {
        count--;
        filling.computeIfPresent(call.buffer.memory, (_, calls) -> {
            calls.remove(call.buffer.offset, call);
            return calls.isEmpty() ? null : calls;
        });
        anyFilling = !filling.isEmpty();
        OptionalLong now = call.digest.isPresent() ? call.buffer.digest() : OptionalLong.empty();
        if (now.isPresent() && !now.equals(call.digest)) {
            throw peers.job.fail("missing quiet: the source of a nonblocking put of PE " + peers.myPe
                    + " changed before its quiet.\n  It started " + call.site + "\n  The quiet came in "
                    + CallSite.here());
        }
    }

    @SuppressWarnings("ReferenceEquality") // The API passes the heap itself.
    private boolean isInHeap(Buffer buffer, long offset, long bytes) {
        return buffer.memory == peers.ownHeap()
                && buffer.offset < offset + bytes
                && offset < buffer.offset + buffer.bytes;
    }
}
