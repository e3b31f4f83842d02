package io.jshmem.runtime.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.MetadataAllgather;
import io.jshmem.spi.Marshal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The first step of a collective on the Java heap: it compares the arguments, so that all members go on or all throw. */
final class ArgumentAgreement {
    private ArgumentAgreement() {}

    /** Throws unless all members make this call, on Java arrays. */
    static void require(HierarchicalCollectives algorithms, long signature, long bytes) {
        require(algorithms, signature, bytes, null, () -> new CollectiveCall(signature, bytes).toString());
    }

    /** Throws unless all members make this call with values of one format, and none has a problem. */
    static void require(
            HierarchicalCollectives algorithms,
            long signature,
            Marshal<?> marshal,
            @Nullable RuntimeException problem) {
        String format = marshal.format();
        require(
                algorithms,
                signature,
                fingerprint(format),
                problem,
                () -> new CollectiveCall(signature, 0) + " with " + format);
    }

    /** Throws unless all members give the same two words and none has a problem. {@code call} says what the words mean. */
    static void require(
            HierarchicalCollectives algorithms,
            long first,
            long second,
            @Nullable RuntimeException problem,
            Supplier<String> call) {
        int outcome = algorithms.metadata.agree(first, second, problem != null);
        if (outcome == MetadataAllgather.DIFFERENT) {
            int other = algorithms.metadata.firstToDiffer(first, second);
            String text = call.get();
            throw new IllegalArgumentException("the members of a team must make the same call, but member 0 calls "
                    + share(algorithms, text, 0) + " and member " + other + " calls " + share(algorithms, text, other));
        }
        if (outcome != MetadataAllgather.NOBODY) {
            String text = "member " + outcome + " of the team failed in " + call.get() + ": "
                    + share(algorithms, String.valueOf(problem), outcome);
            byte[] ownKind = {(byte) (problem instanceof IllegalArgumentException ? 1 : 0)};
            boolean badArgument = algorithms.arrays.share(ownKind, outcome)[0] != 0;
            throw problem != null
                    ? problem
                    : badArgument ? new IllegalArgumentException(text) : new ShmemException(text);
        }
    }

    /** Unlike {@code hashCode}, it tells apart names as close as "Aa" and "BB". */
    static long fingerprint(String text) {
        return text.chars().asLongStream().reduce(0, (hash, character) -> (hash + character) * 0x9E3779B97F4A7C15L);
    }

    private static String share(HierarchicalCollectives algorithms, String text, int root) {
        return new String(algorithms.arrays.share(text.getBytes(UTF_8), root), UTF_8);
    }
}
