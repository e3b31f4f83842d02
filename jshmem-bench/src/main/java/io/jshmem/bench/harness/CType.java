package io.jshmem.bench.harness;

import java.util.Locale;

/** The element types of {@code --type}: OpenSHMEM's C names, and the Java elements that stand for each. */
public enum CType {
    FLOAT(Storage.FLOAT, Family.SIGNED),
    DOUBLE(Storage.DOUBLE, Family.SIGNED),
    LONGDOUBLE(Storage.LONG, Family.WIDE),
    CHAR(Storage.BYTE, Family.SIGNED),
    SCHAR(Storage.BYTE, Family.SIGNED),
    SHORT(Storage.SHORT, Family.SIGNED),
    INT(Storage.INT, Family.SIGNED),
    LONG(Storage.LONG, Family.SIGNED),
    LONGLONG(Storage.LONG, Family.SIGNED),
    UCHAR(Storage.BYTE, Family.UNSIGNED),
    USHORT(Storage.SHORT, Family.UNSIGNED),
    UINT(Storage.INT, Family.UNSIGNED),
    ULONG(Storage.LONG, Family.UNSIGNED),
    ULONGLONG(Storage.LONG, Family.UNSIGNED),
    INT8(Storage.BYTE, Family.SIGNED),
    INT16(Storage.SHORT, Family.SIGNED),
    INT32(Storage.INT, Family.SIGNED),
    INT64(Storage.LONG, Family.SIGNED),
    UINT8(Storage.BYTE, Family.UNSIGNED),
    UINT16(Storage.SHORT, Family.UNSIGNED),
    UINT32(Storage.INT, Family.UNSIGNED),
    UINT64(Storage.LONG, Family.UNSIGNED),
    SIZE(Storage.LONG, Family.UNSIGNED),
    PTRDIFF(Storage.LONG, Family.SIGNED),
    COMPLEXF(Storage.FLOAT, Family.COMPLEX),
    COMPLEXD(Storage.DOUBLE, Family.COMPLEX),
    BITS_8(Storage.BYTE, Family.SIZED),
    BITS_16(Storage.SHORT, Family.SIZED),
    BITS_32(Storage.INT, Family.SIZED),
    BITS_64(Storage.LONG, Family.SIZED),
    BITS_128(Storage.LONG, Family.WIDE);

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

    private enum Family {
        SIGNED,
        UNSIGNED,
        COMPLEX,
        SIZED,
        /** Sixteen bytes that are only moved. */
        WIDE
    }

    private final Storage storage;
    private final Family kind;

    CType(Storage storage, Family kind) {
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
    public int javaElements() {
        return kind == Family.COMPLEX || kind == Family.WIDE ? 2 : 1;
    }

    /** Returns the bytes of one C element. */
    public int width() {
        return storage.width * javaElements();
    }

    /** Tells whether transfers take this type. */
    public boolean isMovable() {
        return kind != Family.COMPLEX;
    }

    /** Tells whether this is an integer or a real floating type with arithmetic. */
    public boolean isNumber() {
        return kind == Family.SIGNED || kind == Family.UNSIGNED;
    }

    public boolean isInteger() {
        return isNumber() && storage != Storage.FLOAT && storage != Storage.DOUBLE;
    }

    public boolean isUnsigned() {
        return kind == Family.UNSIGNED;
    }

    public boolean isComplex() {
        return kind == Family.COMPLEX;
    }
}
