package io.jshmem.runtime.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.MetadataAllgather;
import io.jshmem.spi.Marshal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The step with which a collective on the Java heap begins, after which all members go on or all throw. */
final class ArgumentAgreement {
    private ArgumentAgreement() {}

    /** Throws unless all members make this call, on Java arrays. */
    static void require(HierarchicalCollectives levels, long signature, long bytes) {
        require(levels, signature, bytes, null, () -> new CollectiveCall(signature, bytes).toString());
    }

    /** Throws unless all members make this call with values of one format, and none has a problem. */
    static void require(
            HierarchicalCollectives levels, long signature, Marshal<?> marshal, @Nullable RuntimeException problem) {
        String format = marshal.format();
        require(
                levels,
                signature,
                fingerprint(format),
                problem,
                () -> new CollectiveCall(signature, 0) + " with " + format);
    }

    /** Throws unless all members give the same two words and none has a problem. {@code call} says what the words mean. */
    static void require(
            HierarchicalCollectives levels,
            long first,
            long second,
            @Nullable RuntimeException problem,
            Supplier<String> call) {
        int outcome = levels.words.agree(first, second, problem != null);
        if (outcome == MetadataAllgather.DIFFERENT) {
            int other = levels.words.firstToDiffer(first, second);
            String text = call.get();
            throw new IllegalArgumentException("the members of a team must make the same call, but member 0 calls "
                    + share(levels, text, 0) + " and member " + other + " calls " + share(levels, text, other));
        }
        if (outcome != MetadataAllgather.NOBODY) {
            String text = "member " + outcome + " of the team failed in " + call.get() + ": "
                    + share(levels, String.valueOf(problem), outcome);
            byte[] ownKind = {(byte) (problem instanceof IllegalArgumentException ? 1 : 0)};
            boolean badArgument = levels.staging.share(ownKind, outcome)[0] != 0;
            throw problem != null
                    ? problem
                    : badArgument ? new IllegalArgumentException(text) : new ShmemException(text);
        }
    }

    /** Unlike {@code hashCode}, it tells apart names as close as "Aa" and "BB". */
    static long fingerprint(String text) {
        return text.chars().asLongStream().reduce(0, (hash, letter) -> (hash + letter) * 0x9E3779B97F4A7C15L);
    }

    private static String share(HierarchicalCollectives levels, String text, int root) {
        return new String(levels.staging.share(text.getBytes(UTF_8), root), UTF_8);
    }
}
