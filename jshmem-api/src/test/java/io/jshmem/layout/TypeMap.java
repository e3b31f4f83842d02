package io.jshmem.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** A layout beside the naive model of it: MPI's type map, with every byte and every marker written out. */
record TypeMap(Layout layout, List<Long> bytes, List<Long> lowerMarkers, List<Long> upperMarkers, int alignment) {
    private static final List<Layout> ELEMENTS = List.of(Layout.BYTE, Layout.SHORT, Layout.INT, Layout.DOUBLE);

    static TypeMap random(Random random, int depth) {
        if (depth == 0) {
            Layout element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
            List<Long> bytes = LongStream.range(0, element.size()).boxed().toList();
            return new TypeMap(element, bytes, List.of(), List.of(), bytes.size());
        }
        TypeMap child = random(random, random.nextInt(4) == 0 ? 0 : depth - 1);
        Layout inner = child.layout;
        int count = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(random.nextInt(4) == 0 ? 12 : 3);
        long length = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(2);
        long stride = random.nextInt(-3, 9);
        long[] even = LongStream.generate(() -> length).limit(count).toArray();
        long[] steps = LongStream.range(0, count).toArray();
        long[] lengths = random.longs(count, 0, 3).toArray();
        long[] places = random.longs(count, -4, 9).toArray();
        List<TypeMap> same = Collections.nCopies(count, child);
        return switch (random.nextInt(7)) {
            case 0 -> of(Layout.contiguous(count, inner), List.of(child), new long[] {count}, new long[1], 0);
            case 1 -> of(Layout.vector(count, length, stride, inner), same, even, steps, stride * child.extent());
            case 2 -> of(Layout.hvector(count, length, 3 * stride, inner), same, even, steps, 3 * stride);
            case 3 -> of(Layout.indexed(lengths, places, inner), same, lengths, places, child.extent());
            case 4 -> of(Layout.hindexed(lengths, places, inner), same, lengths, places, 1);
            case 5 -> {
                List<TypeMap> mixed =
                        same.stream().map(_ -> random(random, depth - 1)).toList();
                Layout[] layouts = mixed.stream().map(TypeMap::layout).toArray(Layout[]::new);
                yield of(Layout.struct(lengths, places, layouts), mixed, lengths, places, 1);
            }
            default -> {
                long extent = random.nextInt(-4, 40);
                Layout resized = Layout.resized(inner, stride, extent);
                yield new TypeMap(resized, child.bytes, List.of(stride), List.of(stride + extent), child.alignment);
            }
        };
    }

    private static TypeMap of(Layout layout, List<TypeMap> parts, long[] lengths, long[] places, long unit) {
        List<Long> bytes = new ArrayList<>();
        List<Long> lower = new ArrayList<>();
        List<Long> upper = new ArrayList<>();
        int alignment = 1;
        for (int block = 0; block < parts.size(); block++) {
            TypeMap part = parts.get(block);
            for (long copy = 0; copy < lengths[block]; copy++) {
                long origin = places[block] * unit + copy * part.extent();
                part.bytes.forEach(offset -> bytes.add(origin + offset));
                part.lowerMarkers.forEach(offset -> lower.add(origin + offset));
                part.upperMarkers.forEach(offset -> upper.add(origin + offset));
                alignment = Math.max(alignment, part.alignment);
            }
        }
        return new TypeMap(layout, bytes, lower, upper, alignment);
    }

    long trueLower() {
        return bytes.isEmpty() ? 0 : Collections.min(bytes);
    }

    long trueUpper() {
        return bytes.isEmpty() ? 0 : Collections.max(bytes) + 1;
    }

    long lower() {
        return lowerMarkers.isEmpty() ? trueLower() : Collections.min(lowerMarkers);
    }

    long extent() {
        if (!upperMarkers.isEmpty()) {
            return Collections.max(upperMarkers) - lower();
        }
        long extent = trueUpper() - lower();
        while (extent % alignment != 0) {
            extent++;
        }
        return extent;
    }
}
