package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.SymmetricCore;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Back ends with one fault each, which the benchmarks must not pass. They are here to reach a PE's core. */
public enum Broken {
    /** Has no fault, so that a test can show that the wrapping is none. */
    NOTHING,
    DROPS_MOST_PUTS,
    COMPARE_SWAP_ALWAYS_WRITES,
    SYNC_DOES_NOT_WAIT,
    ALLOCATION_NOT_ZEROED,
    QUIET_DOES_NOTHING,
    GETS_ONLY_ZEROS,
    /** Repeats its first result, as one that kept a copy of the source would. */
    BROADCASTS_ONLY_ONCE;

    /** Answers a call, perhaps by making the real one. */
    private interface Handler {
        Object answer(String method, Object[] args, Callable<Object> real) throws Exception;
    }

    /** Returns a PE that works as {@code real} does, but for the fault. */
    public Shmem wrap(Shmem real) {
        PeCore core = real.core;
        PeCore.Parts parts = core.parts();
        // Nonblocking gets wait here for a quiet. The broken quiet leaves them to the next meeting.
        List<Callable<Object>> deferred = new ArrayList<>();
        ContextCore context =
                proxy(ContextCore.class, parts.defaultContext(), context(parts.defaultContext(), deferred));
        TeamCore world = proxy(TeamCore.class, parts.world(), team(parts.world(), deferred));
        HeapCore heap = proxy(HeapCore.class, parts.heap(), heap(real.segment, parts.world()));
        PeCore.Parts broken = new PeCore.Parts(
                world, parts.shared(), context, heap, parts.waiter(), parts.transport(), parts.readWatch());
        return new Shmem(proxy(PeCore.class, core, (method, _, call) -> method.equals("parts") ? broken : call.call()));
    }

    private Handler context(ContextCore real, List<Callable<Object>> deferred) {
        int[] puts = {0};
        return (method, args, call) -> {
            if (this == DROPS_MOST_PUTS && method.matches("put|putWord|store") && puts[0]++ % 3 != 0) {
                return null;
            }
            if (this == COMPARE_SWAP_ALWAYS_WRITES && method.equals("atomic") && args[0] == AtomicOp.COMPARE_SWAP) {
                return real.atomic(AtomicOp.SWAP, (long) args[1], (int) args[2], (long) args[3], 0, (int) args[5]);
            }
            if (this == GETS_ONLY_ZEROS && method.equals("load")) {
                return 0L;
            }
            if (method.equals("get") && Boolean.FALSE.equals(args[args.length - 1])) {
                deferred.add(call);
                return null;
            }
            if (method.equals("quiet") && this != QUIET_DOES_NOTHING) {
                runAll(deferred);
            }
            return call.call();
        };
    }

    private Handler team(TeamCore real, List<Callable<Object>> deferred) {
        int[] broadcasts = {0};
        SymmetricCore symmetric = proxy(
                SymmetricCore.class,
                real.symmetric(),
                (method, _, call) -> this == BROADCASTS_ONLY_ONCE && method.equals("broadcast") && broadcasts[0]++ > 0
                        ? null
                        : call.call());
        return (method, args, call) -> {
            if (method.equals("sync")) {
                runAll(deferred);
            }
            if (method.equals("symmetric")) {
                return symmetric;
            }
            return this == SYNC_DOES_NOT_WAIT && method.equals("sync") ? null : call.call();
        };
    }

    /** Gives a block what its place held before. */
    private Handler heap(MemorySegment heap, TeamCore world) {
        MemorySegment before = MemorySegment.ofArray(new long[1 << 14]);
        return (method, args, call) -> {
            if (this != ALLOCATION_NOT_ZEROED || !method.equals("allocate")) {
                return call.call();
            }
            before.copyFrom(heap.asSlice(0, before.byteSize()));
            long offset = (long) call.call();
            MemorySegment.copy(before, offset, heap, offset, (long) args[1]);
            world.sync();
            return offset;
        };
    }

    private static void runAll(List<Callable<Object>> calls) throws Exception {
        for (Callable<Object> call : calls) {
            call.call();
        }
        calls.clear();
    }

    private static <T> T proxy(Class<T> type, T real, Handler handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, args) -> handler.answer(method.getName(), args, () -> {
                    try {
                        return method.invoke(real, args);
                    } catch (InvocationTargetException e) {
                        throw (Exception) e.getCause();
                    }
                })));
    }
}
