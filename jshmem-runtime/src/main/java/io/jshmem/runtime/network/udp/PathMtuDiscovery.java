package io.jshmem.runtime.network.udp;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Finds the largest datagram that reaches a peer, since a path can silently drop sizes that both interfaces allow. */
final class PathMtuDiscovery {
    /** What fits Ethernet, a tunnel through it, the smallest IPv6 link, and anything. */
    private static final int[] USUAL_SIZES = {1472, 1376, 1216, AeronBufferSizes.MIN_MTU};

    /** A smaller size is chosen when it has got through this often and no larger one has, which random loss rarely causes. */
    private static final int ANSWERS_TO_SHRINK = 6;

    private static final long FIRST_RETRY_NS = 1_000_000;
    private static final long SHORT_RETRY_NS = 16_000_000;
    private static final long LAST_RETRY_NS = 500_000_000;

    private final int[] sizes;
    private final int[] answers;
    private long askedNs;
    private long retryNs;

    PathMtuDiscovery(int largest) {
        this.sizes = IntStream.concat(
                        IntStream.of(largest), IntStream.of(USUAL_SIZES).filter(size -> size < largest))
                .toArray();
        this.answers = new int[sizes.length];
    }

    /** Sends a probe of each size if the retry is due. The first attempt uses only the largest size. */
    void ask(long nowNs, IntConsumer question) {
        if (retryNs == 0 || nowNs - askedNs >= retryNs) {
            for (int i = 0; i < (retryNs == 0 ? 1 : sizes.length); i++) {
                question.accept(sizes[i]);
            }
            askedNs = nowNs;
            retryNs = Math.clamp(4 * retryNs, FIRST_RETRY_NS, LAST_RETRY_NS);
        }
    }

    boolean hasShortTimer() {
        return retryNs <= SHORT_RETRY_NS;
    }

    /** Handles the answer to a probe of this size. Returns the size to use, or 0 if that is still undecided. */
    int onAnswer(int size) {
        retryNs = Math.min(retryNs, SHORT_RETRY_NS / 4);
        int best = 0;
        for (int i = 0; i < sizes.length; i++) {
            answers[i] += sizes[i] == size ? 1 : 0;
            best = best == 0 && answers[i] > 0 ? sizes[i] : best;
            if (answers[i] >= (i == 0 ? 1 : ANSWERS_TO_SHRINK)) {
                return best;
            }
        }
        return 0;
    }
}
