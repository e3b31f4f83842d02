package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies between a segment and each kind of primitive array. Offsets and sizes are in bytes. The JDK has its copy inlined into every
 * caller, so each kind has methods of its own, and the JIT compilers spend time only on the kinds that a program uses.
 */
enum ArrayCopy {
    LONGS {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy(
                    (long[]) array, (int) (from >> 3), heap, JAVA_LONG_UNALIGNED, offset, (int) (bytes >> 3));
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(heap, JAVA_LONG_UNALIGNED, offset, (long[]) array, (int) (to >> 3), (int) (bytes >> 3));
        }
    },
    DOUBLES {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy(
                    (double[]) array, (int) (from >> 3), heap, JAVA_DOUBLE_UNALIGNED, offset, (int) (bytes >> 3));
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(
                    heap, JAVA_DOUBLE_UNALIGNED, offset, (double[]) array, (int) (to >> 3), (int) (bytes >> 3));
        }
    },
    INTS {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy((int[]) array, (int) (from >> 2), heap, JAVA_INT_UNALIGNED, offset, (int) (bytes >> 2));
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(heap, JAVA_INT_UNALIGNED, offset, (int[]) array, (int) (to >> 2), (int) (bytes >> 2));
        }
    },
    FLOATS {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy(
                    (float[]) array, (int) (from >> 2), heap, JAVA_FLOAT_UNALIGNED, offset, (int) (bytes >> 2));
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(
                    heap, JAVA_FLOAT_UNALIGNED, offset, (float[]) array, (int) (to >> 2), (int) (bytes >> 2));
        }
    },
    SHORTS {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy(
                    (short[]) array, (int) (from >> 1), heap, JAVA_SHORT_UNALIGNED, offset, (int) (bytes >> 1));
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(
                    heap, JAVA_SHORT_UNALIGNED, offset, (short[]) array, (int) (to >> 1), (int) (bytes >> 1));
        }
    },
    BYTES {
        @Override
        void write(MemorySegment heap, long offset, Object array, long from, long bytes) {
            MemorySegment.copy((byte[]) array, (int) from, heap, JAVA_BYTE, offset, (int) bytes);
        }

        @Override
        void read(MemorySegment heap, long offset, Object array, long to, long bytes) {
            MemorySegment.copy(heap, JAVA_BYTE, offset, (byte[]) array, (int) to, (int) bytes);
        }
    };

    static ArrayCopy of(Object array) {
        if (array instanceof long[]) {
            return LONGS;
        } else if (array instanceof double[]) {
            return DOUBLES;
        } else if (array instanceof int[]) {
            return INTS;
        } else if (array instanceof float[]) {
            return FLOATS;
        }
        return array instanceof short[] ? SHORTS : BYTES;
    }

    abstract void write(MemorySegment heap, long offset, Object array, long from, long bytes);

    abstract void read(MemorySegment heap, long offset, Object array, long to, long bytes);
}
