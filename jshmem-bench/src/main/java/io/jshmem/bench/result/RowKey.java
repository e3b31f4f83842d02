package io.jshmem.bench.result;

/** What a row measures. Rows with one key are runs of the same thing. */
public record RowKey(String routine, String type, String method, long bytes, long stride) {
    public static RowKey of(ResultRow row) {
        return new RowKey(row.routine(), row.type(), row.method(), row.bytes(), row.stride());
    }
}
