package io.jshmem.bench.harness;

import java.util.Locale;

/** The element types of {@code --type}: OpenSHMEM's C names, and the Java elements that stand for each. */
public enum CType {
    FLOAT(Storage.FLOAT, Kind.SIGNED),
    DOUBLE(Storage.DOUBLE, Kind.SIGNED),
    LONGDOUBLE(Storage.LONG, Kind.WIDE),
    CHAR(Storage.BYTE, Kind.SIGNED),
    SCHAR(Storage.BYTE, Kind.SIGNED),
    SHORT(Storage.SHORT, Kind.SIGNED),
    INT(Storage.INT, Kind.SIGNED),
    LONG(Storage.LONG, Kind.SIGNED),
    LONGLONG(Storage.LONG, Kind.SIGNED),
    UCHAR(Storage.BYTE, Kind.UNSIGNED),
    USHORT(Storage.SHORT, Kind.UNSIGNED),
    UINT(Storage.INT, Kind.UNSIGNED),
    ULONG(Storage.LONG, Kind.UNSIGNED),
    ULONGLONG(Storage.LONG, Kind.UNSIGNED),
    INT8(Storage.BYTE, Kind.SIGNED),
    INT16(Storage.SHORT, Kind.SIGNED),
    INT32(Storage.INT, Kind.SIGNED),
    INT64(Storage.LONG, Kind.SIGNED),
    UINT8(Storage.BYTE, Kind.UNSIGNED),
    UINT16(Storage.SHORT, Kind.UNSIGNED),
    UINT32(Storage.INT, Kind.UNSIGNED),
    UINT64(Storage.LONG, Kind.UNSIGNED),
    SIZE(Storage.LONG, Kind.UNSIGNED),
    PTRDIFF(Storage.LONG, Kind.SIGNED),
    COMPLEXF(Storage.FLOAT, Kind.COMPLEX),
    COMPLEXD(Storage.DOUBLE, Kind.COMPLEX),
    BITS_8(Storage.BYTE, Kind.SIZED),
    BITS_16(Storage.SHORT, Kind.SIZED),
    BITS_32(Storage.INT, Kind.SIZED),
    BITS_64(Storage.LONG, Kind.SIZED),
    BITS_128(Storage.LONG, Kind.WIDE);

    /** The six kinds of symmetric array. */
    public enum Storage {
        BYTE(1),
        SHORT(2),
        INT(4),
        LONG(8),
        FLOAT(4),
        DOUBLE(8);

        private final int width;

        Storage(int width) {
            this.width = width;
        }

        /** Returns the bytes of one element. */
        public int width() {
            return width;
        }
    }

    private enum Kind {
        SIGNED,
        UNSIGNED,
        COMPLEX,
        SIZED,
        /** Sixteen bytes that are only moved. */
        WIDE
    }

    private final Storage storage;
    private final Kind kind;

    CType(Storage storage, Kind kind) {
        this.storage = storage;
        this.kind = kind;
    }

    /** Returns the name on the command line and in results. */
    public String label() {
        return name().replace("BITS_", "").toLowerCase(Locale.ROOT);
    }

    /** Returns the kind of array that holds this type. */
    public Storage storage() {
        return storage;
    }

    /** Returns the Java elements in one C element: 2 for complex and 16-byte types, else 1. */
    public int lanes() {
        return kind == Kind.COMPLEX || kind == Kind.WIDE ? 2 : 1;
    }

    /** Returns the bytes of one C element. */
    public int width() {
        return storage.width * lanes();
    }

    /** Tells whether transfers take this type. */
    public boolean isMovable() {
        return kind != Kind.COMPLEX;
    }

    /** Tells whether this is an integer or a real floating type with arithmetic. */
    public boolean isNumber() {
        return kind == Kind.SIGNED || kind == Kind.UNSIGNED;
    }

    public boolean isInteger() {
        return isNumber() && storage != Storage.FLOAT && storage != Storage.DOUBLE;
    }

    public boolean isUnsigned() {
        return kind == Kind.UNSIGNED;
    }

    public boolean isComplex() {
        return kind == Kind.COMPLEX;
    }
}
