package io.jshmem.bench.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one run measured: the content of a result file.
 *
 * @param implementation the library and its version
 * @param pes the number of PEs, or 0 where the source does not say
 * @param transport {@code shm}, {@code mixed}, {@code tcp}, {@code udp} or {@code net}; empty if the source does not say
 * @param environment free-form facts about the machine and the run, in display order
 * @param rows the measurements
 * @param skipped the benchmarks that did not run
 * @param links the map of the links between hosts, if that was measured
 */
public record Results(
        String implementation,
        int pes,
        String transport,
        Map<String, String> environment,
        @JsonProperty("results") List<ResultRow> rows,
        List<Skipped> skipped,
        @Nullable LinkMap links) {

    /** Copies the collections. */
    public Results {
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        rows = List.copyOf(rows);
        skipped = List.copyOf(skipped);
    }

    /** Tells whether a transport on this many hosts means that no two PEs share memory. */
    public static boolean isNetworkOnly(String transport, int hosts) {
        return isSockets(transport) || (transport.equals("fabric") && hosts == 1);
    }

    /** Tells whether all traffic of a transport takes sockets. */
    public static boolean isSockets(String transport) {
        return Set.of("tcp", "udp", "net").contains(transport.toLowerCase(Locale.ROOT));
    }
}
