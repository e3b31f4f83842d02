package io.jshmem.fabric.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Owns the objects of libfabric that one endpoint needs, and the memory that they use. */
final class FabricObjects implements AutoCloseable {
    final Arena arena = Arena.ofShared();

    private final Libfabric library;

    /** In the order in which to close them. */
    private final Deque<NativeStruct> open = new ArrayDeque<>();

    FabricObjects(Libfabric library) {
        this.library = library;
    }

    /** Calls a function whose last two arguments, after those given, are the place for a new object and a context. */
    NativeStruct open(String call, StructLayout layout, MemorySegment function, long... leading) {
        MemorySegment result = arena.allocate(JAVA_LONG);
        long[] arguments = Arrays.copyOf(leading, leading.length + 2);
        arguments[leading.length] = result.address();
        library.check(call, Downcalls.callInt(function, arguments));
        NativeStruct object = new NativeStruct(layout, result.get(JAVA_LONG, 0));
        open.addFirst(object);
        return object;
    }

    /** Calls one of the functions that all objects have, and throws if it fails. */
    void call(String call, NativeStruct object, String function, long first, long second) {
        library.check(call, tryCall(object, function, first, second));
    }

    /** As {@link #call}, but returns the status. */
    int tryCall(NativeStruct object, String function, long first, long second) {
        NativeStruct operations = object.as(StructLayouts.FID).follow("ops", StructLayouts.OPS);
        return Downcalls.callInt(operations.function(function), object.address(), first, second);
    }

    /** Moves an object ahead of those that it has been bound to. */
    void closeFirst(NativeStruct object) {
        open.remove(object);
        open.addFirst(object);
    }

    /** Stops at an object that does not close, since that may still use the others. A card may then still write to the memory too. */
    @Override
    public void close() {
        while (!open.isEmpty() && tryCall(open.getFirst(), "close", 0, 0) == 0) {
            open.removeFirst();
        }
        if (open.isEmpty()) {
            arena.close();
        }
    }
}
