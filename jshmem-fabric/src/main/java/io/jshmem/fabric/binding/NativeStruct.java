package io.jshmem.fabric.binding;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** A C struct in native memory, whose members are accessed by name. This is too slow for the path of a message. */
record NativeStruct(StructLayout layout, long address) {
    /** More than any of these structs takes in any version, since the library may use members that its layout omits. */
    static final int ALLOCATED_BYTES = 512;

    /** Allocates a struct whose members are all zero. */
    static NativeStruct allocate(StructLayout layout, Arena arena) {
        return new NativeStruct(
                layout, arena.allocate(ALLOCATED_BYTES, Long.BYTES).address());
    }

    static long offset(StructLayout layout, String member) {
        return layout.byteOffset(groupElement(member));
    }

    boolean isNull() {
        return address == 0;
    }

    long get(String member) {
        MemorySegment value = memory(member);
        return switch ((int) value.byteSize()) {
            case Short.BYTES -> value.get(JAVA_SHORT, 0);
            case Integer.BYTES -> value.get(JAVA_INT, 0);
            default -> value.get(JAVA_LONG, 0);
        };
    }

    NativeStruct set(String member, long bits) {
        MemorySegment value = memory(member);
        switch ((int) value.byteSize()) {
            case Short.BYTES -> value.set(JAVA_SHORT, 0, (short) bits);
            case Integer.BYTES -> value.set(JAVA_INT, 0, (int) bits);
            default -> value.set(JAVA_LONG, 0, bits);
        }
        return this;
    }

    byte[] bytes(String member) {
        return memory(member).toArray(JAVA_BYTE);
    }

    /** Returns the string that a member points to, which is empty for a null pointer. */
    String text(String member) {
        return Downcalls.text(get(member));
    }

    /** Returns the struct that a member points to. */
    NativeStruct follow(String member, StructLayout target) {
        return new NativeStruct(target, get(member));
    }

    /** Returns the same memory as another struct, as a cast in C does. */
    NativeStruct as(StructLayout other) {
        return new NativeStruct(other, address);
    }

    /** Returns the function that a member of this table points to. */
    MemorySegment function(String member) {
        return MemorySegment.ofAddress(get(member));
    }

    @SuppressWarnings("restricted")
    private MemorySegment memory(String member) {
        if (isNull()) {
            throw new IllegalStateException("libfabric gave no " + layout.name().orElseThrow());
        }
        return MemorySegment.ofAddress(address + offset(layout, member))
                .reinterpret(layout.select(groupElement(member)).byteSize());
    }
}
