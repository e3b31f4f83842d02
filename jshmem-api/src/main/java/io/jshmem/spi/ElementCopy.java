package io.jshmem.spi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies evenly spaced elements. The JDK has a class for each kind of segment, and a loop that has seen several of them makes a virtual
 * call for every access, which is up to 20 times slower. Each pair of classes therefore gets its own copy of {@link ElementLoops}, as a
 * hidden class with its own type profile.
 */
abstract class ElementCopy {
    private record Entry(Class<?> from, Class<?> to, ElementCopy loops) {}

    private static volatile Entry[] entries = {};

    /** Returns the loops for segments of these kinds. For a Java array, pass the other side's segment twice. */
    static ElementCopy between(MemorySegment from, MemorySegment to) {
        ElementCopy known = find(from.getClass(), to.getClass());
        return known != null ? known : add(from.getClass(), to.getClass());
    }

    /** Copies elements of 4 or 8 bytes. Offsets and strides are in bytes. */
    abstract void copy(
            MemorySegment from,
            long fromOffset,
            long fromStride,
            MemorySegment to,
            long toOffset,
            long toStride,
            long width,
            long count);

    /** Copies from a primitive array, in which {@code at} and {@code step} count elements. */
    abstract void writeArray(MemorySegment heap, long offset, long stride, Object local, int at, int step, int count);

    /** The reverse of {@link #writeArray}. */
    abstract void readArray(MemorySegment heap, long offset, long stride, Object local, int at, int step, int count);

    private static @Nullable ElementCopy find(Class<?> from, Class<?> to) {
        for (Entry entry : entries) {
            if (entry.from == from && entry.to == to) {
                return entry.loops;
            }
        }
        return null;
    }

    private static synchronized ElementCopy add(Class<?> from, Class<?> to) {
        ElementCopy known = find(from, to);
        if (known != null) {
            return known;
        }
        ElementCopy loops = entries.length == 0 ? new ElementLoops() : defineLoops();
        Entry[] longer = Arrays.copyOf(entries, entries.length + 1);
        longer[entries.length] = new Entry(from, to, loops);
        entries = longer;
        return loops;
    }

    private static ElementCopy defineLoops() {
        try (InputStream template = requireNonNull(ElementCopy.class.getResourceAsStream("ElementLoops.class"))) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(template.readAllBytes(), true)
                    .lookupClass();
            return (ElementCopy) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot copy the class ElementLoops; check that jshmem-api's jar can be read", e);
        }
    }
}
