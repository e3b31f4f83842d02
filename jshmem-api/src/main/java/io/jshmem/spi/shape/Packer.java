package io.jshmem.spi.shape;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;

/** Moves blocks between local memory and its packed form. */
public record Packer(MemorySegment spread, MemorySegment packed, boolean packing) implements Mover {
    @Override
    public void move(long offset, long stride, long position, long positionStride, long length, long count) {
        MemorySegment source = packing ? spread : packed;
        MemorySegment dest = packing ? packed : spread;
        long from = packing ? offset : position;
        long to = packing ? position : offset;
        long fromStep = packing ? stride : positionStride;
        long toStep = packing ? positionStride : stride;
        for (long i = 0; i < count; i++, from += fromStep, to += toStep) {
            if (length == Long.BYTES) {
                dest.set(JAVA_LONG_UNALIGNED, to, source.get(JAVA_LONG_UNALIGNED, from));
            } else if (length == Integer.BYTES) {
                dest.set(JAVA_INT_UNALIGNED, to, source.get(JAVA_INT_UNALIGNED, from));
            } else {
                Memory.copy(source, from, dest, to, length);
            }
        }
    }
}
