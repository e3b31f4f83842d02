package io.jshmem.fabric.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose arguments are integers and pointers. Pointers are passed as longs, so a call allocates nothing.
 *
 * <p>On x86-64 and on Arm, Linux passes each such argument in a register or a stack slot of 64 bits, and a function ignores
 * those that it does not declare. So two shapes serve all functions, which saves the time that the JVM takes to link each one.
 */
@SuppressWarnings("restricted")
final class Downcalls {
    private static final int MAX_ARGUMENTS = 9;
    private static final MethodHandle SIX = link(6);
    private static final MethodHandle NINE = link(MAX_ARGUMENTS);

    private Downcalls() {}

    private static MethodHandle link(int arguments) {
        MemoryLayout[] words = new MemoryLayout[arguments];
        Arrays.fill(words, JAVA_LONG);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, words));
    }

    /** Calls a function without allocating. If it returns an {@code int}, only the lower half of the result is valid. */
    static long invoke(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) SIX.invokeExact(function, a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Calls a function that returns a pointer or a size. */
    static long callLong(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        try {
            return (long) NINE.invokeExact(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    static int callInt(MemorySegment function, long... arguments) {
        return (int) callLong(function, arguments);
    }

    /** Finds a function of the C library. */
    static MemorySegment libc(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** Returns the C string at an address, which is empty for a null pointer. */
    static String text(long address) {
        return address == 0
                ? ""
                : MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE).getString(0);
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
    }
}
