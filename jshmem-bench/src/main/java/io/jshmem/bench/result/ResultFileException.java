package io.jshmem.bench.result;

import java.io.IOException;

/** A file of results that cannot be used. The message gives the file, the line where there is one, and the cause. */
public final class ResultFileException extends IOException {
    /** A cause may quote a value of any length. */
    private static final int MAX_CHARS = 300;

    /** Creates an exception about a whole file. */
    public ResultFileException(String file, String cause) {
        super(file + ": " + cause);
    }

    /** Creates an exception about a line, counted from 1. */
    public ResultFileException(String file, int line, String cause) {
        super(file + ":" + line + ": " + (cause.length() > MAX_CHARS ? cause.substring(0, MAX_CHARS) + "..." : cause));
    }
}
