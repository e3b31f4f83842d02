package io.jshmem.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The start of a {@code .npy} file.
 *
 * <pre>
 * 0x93 "NUMPY" | major, minor version | length of the text | {'descr': '&lt;f8', 'fortran_order': False, 'shape': (3, 4), }
 * </pre>
 *
 * <p>The length is little-endian, with 2 bytes in version 1 and 4 in later ones. The elements follow the text.
 *
 * @param descr the element type: a byte order, a kind and a size, or else the fields of a record
 * @param dataOffset where the elements start
 */
record NpyHeader(String descr, boolean fortranOrder, Distribution shape, long dataOffset) {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int VERSION_1_PREFIX = 10;
    private static final int LATER_PREFIX = 12;
    private static final int ALIGNMENT = 64;

    /** More than any array has, so that a longer shape is refused before it is split up. */
    private static final int MAX_LENGTHS = 16;

    private static final int MAX_TEXT_BYTES = 1 << 20;

    private static final Pattern ENTRY = Pattern.compile(
            "\\G\\s*+['\"](\\w++)['\"]\\s*+:\\s*+('[^']*+'|\"[^\"]*+\"|\\w++|\\([^()]*+\\)|\\[.*])\\s*+(,|$)",
            Pattern.DOTALL);
    private static final Pattern NUMERIC_TYPE = Pattern.compile("[<>|=]?[biufc]([1-9]\\d?)");

    /** Returns the header for an array in row-major order and the machine's byte order. */
    static ByteBuffer encode(ElementType type, Box bounds) {
        String text = "{'descr': '" + (ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? '>' : '<') + code(type)
                + "', 'fortran_order': False, 'shape': " + tuple(bounds) + ", }";
        text += " ".repeat(Math.floorMod(-(VERSION_1_PREFIX + text.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(VERSION_1_PREFIX + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
    }

    /** Reads a header, and checks that the file has as many bytes as it promises. */
    static NpyHeader read(FileChannel channel) throws IOException {
        ByteBuffer prefix = ByteBuffer.allocate(LATER_PREFIX).order(ByteOrder.LITTLE_ENDIAN);
        FileChunks.readFully(channel, prefix, 0);
        if (!new String(prefix.array(), ISO_8859_1).startsWith(MAGIC)) {
            throw new IOException("it is not a .npy file: it does not start with \\x93NUMPY");
        }
        int major = prefix.get(6);
        if (major < 1 || major > 3 || prefix.get(7) != 0) {
            throw new IOException("it has version " + major + "." + prefix.get(7)
                    + " of the format, but only 1.0, 2.0 and 3.0 are known");
        }
        long length = major == 1 ? prefix.getChar(8) : Integer.toUnsignedLong(prefix.getInt(8));
        if (length > MAX_TEXT_BYTES) {
            throw new IOException(
                    "its header is damaged: it claims " + length + " bytes, and the limit is " + MAX_TEXT_BYTES);
        }
        int start = major == 1 ? VERSION_1_PREFIX : LATER_PREFIX;
        ByteBuffer text = ByteBuffer.allocate((int) length);
        FileChunks.readFully(channel, text, start);
        NpyHeader header = parse(new String(text.array(), major == 3 ? UTF_8 : ISO_8859_1).strip(), start + length);
        header.checkSize(channel.size());
        return header;
    }

    /** Returns the shape, unless the type is one for which {@link #read} could not hold it against the size of the file. */
    Distribution checkedShape() throws IOException {
        if (!NUMERIC_TYPE.matcher(descr).matches()) {
            throw new IOException("it holds " + this + ", but only numbers can be loaded");
        }
        return shape;
    }

    ByteOrder order() {
        return descr.startsWith("<")
                ? ByteOrder.LITTLE_ENDIAN
                : descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
    }

    void checkHolds(ElementType type, Box bounds) throws IOException {
        if (!descr.matches("[<>|=]?" + code(type)) || !shape.bounds.equals(bounds)) {
            throw new IOException("it holds " + this + ", but the array has " + describe(code(type), bounds));
        }
    }

    @Override
    public String toString() {
        return describe(descr, shape.bounds);
    }

    private static String describe(String descr, Box bounds) {
        String javaName = Stream.of(ElementType.values())
                .filter(type -> descr.endsWith(code(type)))
                .map(type -> " (" + type + ")")
                .collect(Collectors.joining());
        return "type '" + excerpt(descr) + "'" + javaName + " and shape " + tuple(bounds);
    }

    /** Returns NumPy's kind and size, without the byte order. */
    private static String code(ElementType type) {
        return (type.isFloating() ? "f" : "i") + type.byteSize();
    }

    private static String tuple(Box bounds) {
        return Arrays.stream(bounds.hi)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "(", bounds.dimensions() == 1 ? ",)" : ")"));
    }

    private static NpyHeader parse(String text, long dataOffset) throws IOException {
        if (!text.startsWith("{") || !text.endsWith("}")) {
            throw damaged(text);
        }
        String body = text.substring(1, text.length() - 1).strip();
        Map<String, String> entries = new HashMap<>();
        int end = 0;
        for (Matcher entry = ENTRY.matcher(body); entries.size() < 3 && entry.find(); end = entry.end()) {
            if (entries.put(entry.group(1), entry.group(2)) != null) {
                throw damaged(text);
            }
        }
        String descr = entries.getOrDefault("descr", "");
        String order = entries.getOrDefault("fortran_order", "");
        String shape = entries.getOrDefault("shape", "");
        if (end < body.length() || descr.isEmpty() || !order.matches("True|False") || !shape.startsWith("(")) {
            throw damaged(text);
        }
        return new NpyHeader(
                descr.replaceAll("^['\"]|['\"]$", ""), order.equals("True"), parseShape(shape), dataOffset);
    }

    private static Distribution parseShape(String tuple) throws IOException {
        String lengths = tuple.substring(1, tuple.length() - 1).strip().replaceFirst(",$", "");
        try {
            // Python 2 wrote an L after a long.
            return Distribution.of(Stream.of(lengths.isEmpty() ? new String[0] : lengths.split(",", MAX_LENGTHS))
                    .mapToLong(length -> Long.parseLong(length.strip().replaceFirst("L$", "")))
                    .toArray());
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "its header claims the shape " + excerpt(tuple)
                            + ", but an array has 1 to 7 lengths of 0 or more, and at most 2^56 cells",
                    e);
        }
    }

    private void checkSize(long fileBytes) throws IOException {
        Matcher numeric = NUMERIC_TYPE.matcher(descr);
        if (numeric.matches()) {
            long expected = dataOffset + shape.bounds.size() * Integer.parseInt(numeric.group(1));
            if (fileBytes != expected) {
                throw new IOException("it is " + (fileBytes < expected ? "cut short or " : "") + "damaged: it has "
                        + fileBytes + " bytes, but " + this + " need " + expected);
            }
        }
    }

    private static IOException damaged(String text) {
        return new IOException(
                "its header is damaged: it should give descr, fortran_order and shape, but is " + excerpt(text));
    }

    private static String excerpt(String text) {
        return (text.length() > 200 ? text.substring(0, 200) + "..." : text).replaceAll("\\p{Cc}", "?");
    }
}
