package io.jshmem.bench.result;

import java.util.List;
import java.util.Set;

/** Converts what earlier releases wrote to the current names and sizes, so that old files pair with new ones. */
final class ResultMigration {
    /** The exchange methods in which a PE sends eight messages. */
    private static final Set<String> EIGHT_MESSAGES = Set.of("next8", "far8", "random_reply", "half_silent");

    private ResultMigration() {}

    /** Returns the results of a file, given its header and its rows. */
    static Results migrate(Results header, List<ResultRow> rows) {
        boolean old = header.implementation().equals("jshmem 0.1.0");
        return new Results(
                header.implementation(),
                Math.max(0, header.pes()),
                old ? transport(header) : header.transport(),
                header.environment(),
                old ? rows.stream().map(ResultMigration::migrate).toList() : rows,
                old ? header.skipped().stream().map(ResultMigration::migrate).toList() : header.skipped(),
                header.links());
    }

    /** Release 0.1.0 wrote {@code udp} for every network, and named the protocols in the environment. */
    private static String transport(Results header) {
        String network = header.environment().getOrDefault("network", "");
        if (!header.transport().equals("udp") || !network.contains("TCP")) {
            return header.transport();
        }
        return network.contains("UDP") ? "net" : "tcp";
    }

    /**
     * In release 0.1.0, an exchange method with the suffix {@code _each} has the size of one message. Without the suffix
     * it has the size of all eight, each of which is a whole number of ints.
     */
    private static ResultRow migrate(ResultRow row) {
        if (!row.routine().equals("exchange")) {
            return row;
        }
        long bytes = EIGHT_MESSAGES.contains(row.method())
                ? Math.max(1, row.bytes() / 8 / Integer.BYTES) * Integer.BYTES
                : row.bytes();
        return row.withMethod(withoutSuffix(row.method()), bytes);
    }

    private static Skipped migrate(Skipped skipped) {
        return new Skipped(skipped.category(), skipped.routine(), withoutSuffix(skipped.method()), skipped.reason());
    }

    private static String withoutSuffix(String method) {
        return method.replaceFirst("_each$", "");
    }
}
