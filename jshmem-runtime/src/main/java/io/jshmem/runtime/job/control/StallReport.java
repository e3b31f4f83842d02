package io.jshmem.runtime.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a PE tells {@link StallCoordinator} when none of its waits has ended for a while.
 *
 * @param stall a number that changes whenever a wait of the PE ends
 * @param waits once the stall is overdue, a line for each place where the PE waits, worded to follow "waits"
 * @param deaths once the stall is overdue, a line for each thread of the PE that has died
 */
public record StallReport(long stall, Set<Fact> facts, String waits, String deaths) {
    /** What may hold for a stalled PE. */
    public enum Fact {
        /** The setting {@code check} is on. */
        CHECKING,
        /** The stall has lasted for {@code stall.seconds}. */
        OVERDUE,
        /** A thread waits for another PE's handlers. */
        AWAITS_HANDLERS,
        /** Every waiting thread waits for handlers or in a collective, so none can be waiting for an event outside the job. */
        AWAITS_ONLY_PES
    }

    public static StallReport of(ControlFrame frame) {
        ByteBuffer data = ByteBuffer.wrap(frame.data());
        Set<Fact> facts = EnumSet.allOf(Fact.class);
        facts.removeIf(fact -> (frame.number() >> fact.ordinal() & 1) == 0);
        long stall = data.getLong();
        String[] texts = UTF_8.decode(data).toString().split("\0", 2);
        return new StallReport(stall, facts, texts[0], texts[1]);
    }

    public ControlFrame toFrame() {
        byte[] bytes = (waits + "\0" + deaths).getBytes(UTF_8);
        return new ControlFrame(
                ControlFrame.Type.STALL,
                facts.stream().mapToInt(fact -> 1 << fact.ordinal()).sum(),
                ByteBuffer.allocate(Long.BYTES + bytes.length)
                        .putLong(stall)
                        .put(bytes)
                        .array());
    }
}
