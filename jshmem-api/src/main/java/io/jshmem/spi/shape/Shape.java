package io.jshmem.spi.shape;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a layout's bytes lie, in the order of packing: a tree whose size depends on the description, not on the counts.
 * The factories merge what is adjacent or evenly spaced, so most layouts end as one {@link Blocks}.
 */
public sealed interface Shape {
    Shape EMPTY = new Blocks(0, 0, 0, 1);

    long size();

    /** The number of blocks that a whole walk moves. */
    long blocks();

    int depth();

    /** Returns a number that a power of two divides if it divides every block's start and length, with the origin at {@code base}. */
    long alignmentBits(long base);

    /** Returns the same shape {@code bytes} further on. */
    Shape shifted(long bytes);

    /**
     * Moves bytes {@code from} to {@code to} of this shape's packed form, of which there is at least one. The shape's
     * origin is at {@code base}, and its first packed byte at {@code position}.
     */
    void walk(long base, long position, long from, long to, BlockVisitor visitor);

    static Shape block(long offset, long length) {
        return new Blocks(offset, length, length, 1);
    }

    static Shape repeat(long count, long stride, Shape child) {
        if (count == 0 || child.size() == 0) {
            return EMPTY;
        }
        if (count == 1) {
            return child;
        }
        if (child instanceof Blocks run && run.count == 1) {
            return stride == run.length
                    ? block(run.offset, count * run.length)
                    : new Blocks(run.offset, run.length, stride, count);
        }
        if (child instanceof Blocks run && stride == run.stride * run.count) {
            return new Blocks(run.offset, run.length, run.stride, count * run.count);
        }
        return new Repeat(0, count, stride, child, Repeat.fieldsOf(child));
    }

    static Shape sequence(List<Shape> parts) {
        List<Shape> joined = merge(merge(parts, true), false);
        if (joined.size() <= 1) {
            return joined.isEmpty() ? EMPTY : joined.getFirst();
        }
        return new Sequence(0, new Parts(joined));
    }

    /** Joins neighbours that touch, or else those that continue an even spacing. */
    private static List<Shape> merge(List<Shape> parts, boolean touching) {
        List<Shape> merged = new ArrayList<>();
        for (Shape part : parts) {
            if (part.size() == 0) {
                continue;
            }
            if (!merged.isEmpty() && merged.getLast() instanceof Blocks last && part instanceof Blocks next) {
                long stride = last.count == 1 ? next.offset - last.offset : last.stride;
                if (touching && last.count == 1 && next.count == 1 && stride == last.length) {
                    merged.set(merged.size() - 1, block(last.offset, last.length + next.length));
                    continue;
                }
                if (!touching
                        && next.count == 1
                        && next.length == last.length
                        && next.offset == last.offset + last.count * stride) {
                    merged.set(merged.size() - 1, new Blocks(last.offset, last.length, stride, last.count + 1));
                    continue;
                }
            }
            merged.add(part);
        }
        return merged;
    }

    /** Evenly spaced blocks of one length. */
    record Blocks(long offset, long length, long stride, long count) implements Shape {
        @Override
        public long size() {
            return length * count;
        }

        @Override
        public long blocks() {
            return count;
        }

        @Override
        public int depth() {
            return 1;
        }

        @Override
        public long alignmentBits(long base) {
            return (base + offset) | length | stride;
        }

        @Override
        public Shape shifted(long bytes) {
            return new Blocks(offset + bytes, length, stride, count);
        }

        @Override
        public void walk(long base, long position, long from, long to, BlockVisitor visitor) {
            long start = base + offset;
            if (count == 1) {
                visitor.move(start + from, position + from, to - from);
                return;
            }
            for (long at = from; at < to; ) {
                long index = at / length;
                long inside = at - index * length;
                long whole = inside == 0 ? (to - at) / length : 0;
                if (whole > 0) {
                    visitor.move(start + index * stride, stride, position + at, length, length, whole);
                    at += whole * length;
                } else {
                    long part = Math.min(length - inside, to - at);
                    visitor.move(start + index * stride + inside, position + at, part);
                    at += part;
                }
            }
        }
    }

    /** A block of a small shape, and its place in that shape's packed form. */
    record Field(long offset, long position, long length) {}

    /** Evenly spaced copies of a shape; {@code fields} lists the child's blocks if they are few. */
    record Repeat(long offset, long count, long stride, Shape child, List<Field> fields) implements Shape {
        private static final int MAX_FIELDS = 16;

        /** The copies handled per pass, few enough to stay in the cache from one field to the next. */
        private static final int COPIES_PER_PASS = 512;

        private static final int CACHE_LINE = 64;
        private static final int TILE_COLUMNS = 16;
        private static final int TILE_ROWS = 64;

        /** Walks copies that share cache lines, such as the columns of a matrix, in tiles, so that each line is fetched once. */
        private void walkColumns(Blocks column, long columns, long origin, long position, BlockVisitor visitor) {
            for (long row = 0; row < column.count; row += TILE_ROWS) {
                for (long i = 0; i < columns; i++) {
                    long from = origin + i * stride + column.offset + row * column.stride;
                    long to = position + i * column.size() + row * column.length;
                    visitor.move(
                            from,
                            column.stride,
                            to,
                            column.length,
                            column.length,
                            Math.min(TILE_ROWS, column.count - row));
                }
            }
        }

        private static List<Field> fieldsOf(Shape child) {
            List<Field> fields = new ArrayList<>();
            if (child.blocks() <= MAX_FIELDS) {
                child.walk(0, 0, 0, child.size(), (offset, stride, position, positionStride, length, count) -> {
                    for (long i = 0; i < count; i++) {
                        fields.add(new Field(offset + i * stride, position + i * positionStride, length));
                    }
                });
            }
            return List.copyOf(fields);
        }

        @Override
        public long size() {
            return count * child.size();
        }

        @Override
        public long blocks() {
            return count * child.blocks();
        }

        @Override
        public int depth() {
            return child.depth() + 1;
        }

        @Override
        public long alignmentBits(long base) {
            return stride | child.alignmentBits(base + offset);
        }

        /** Tells whether these are many records with short fields, which move faster field by field than in order. */
        boolean isRecords() {
            return count > MAX_FIELDS && !fields.isEmpty() && fields.getFirst().length < CACHE_LINE;
        }

        @Override
        public Shape shifted(long bytes) {
            return new Repeat(offset + bytes, count, stride, child, fields);
        }

        @Override
        public void walk(long base, long position, long from, long to, BlockVisitor visitor) {
            long each = child.size();
            for (long index = from / each; index * each < to; ) {
                long first = index * each;
                long origin = base + offset + index * stride;
                long whole = first < from || fields.isEmpty() ? 0 : Math.min(COPIES_PER_PASS, (to - first) / each);
                if (whole > fields.size()) {
                    // One strided move per field costs far less than one move for each field of each copy.
                    for (int i = 0; i < fields.size(); i++) {
                        Field field = fields.get(i);
                        visitor.move(
                                origin + field.offset,
                                stride,
                                position + first + field.position,
                                each,
                                field.length,
                                whole);
                    }
                    index += whole;
                } else if (child instanceof Blocks column
                        && first >= from
                        && Math.abs(stride) < CACHE_LINE
                        && to - first >= 2 * each
                        && visitor.isLocal()) {
                    long columns = Math.min(TILE_COLUMNS, (to - first) / each);
                    walkColumns(column, columns, origin, position + first, visitor);
                    index += columns;
                } else {
                    child.walk(
                            origin, position + first, Math.max(0, from - first), Math.min(each, to - first), visitor);
                    index++;
                }
            }
        }
    }

    /** The members of a {@link Sequence} with their running sizes, shared by its shifted copies. */
    final class Parts {
        private final Shape[] shapes;
        private final long[] starts;
        private final long blocks;
        private final int depth;

        private Parts(List<Shape> list) {
            shapes = list.toArray(Shape[]::new);
            starts = new long[shapes.length + 1];
            for (int i = 0; i < shapes.length; i++) {
                starts[i + 1] = starts[i] + shapes[i].size();
            }
            blocks = list.stream().mapToLong(Shape::blocks).sum();
            depth = 1 + list.stream().mapToInt(Shape::depth).max().orElse(0);
        }
    }

    /** Shapes one after another. */
    record Sequence(long offset, Parts parts) implements Shape {
        @Override
        public long size() {
            return parts.starts[parts.shapes.length];
        }

        @Override
        public long blocks() {
            return parts.blocks;
        }

        @Override
        public int depth() {
            return parts.depth;
        }

        @Override
        public long alignmentBits(long base) {
            long bits = 0;
            for (Shape part : parts.shapes) {
                bits |= part.alignmentBits(base + offset);
            }
            return bits;
        }

        @Override
        public Shape shifted(long bytes) {
            return new Sequence(offset + bytes, parts);
        }

        @Override
        public void walk(long base, long position, long from, long to, BlockVisitor visitor) {
            long[] starts = parts.starts;
            int found = from == 0 ? 0 : Arrays.binarySearch(starts, from);
            for (int i = found >= 0 ? found : -found - 2; starts[i] < to; i++) {
                long first = starts[i];
                parts.shapes[i].walk(
                        base + offset,
                        position + first,
                        Math.max(0, from - first),
                        Math.min(starts[i + 1], to) - first,
                        visitor);
            }
        }
    }
}
