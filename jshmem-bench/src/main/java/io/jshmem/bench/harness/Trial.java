package io.jshmem.bench.harness;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one row times. A sample is:
 *
 * <pre>
 * before;  start the clock;  batch x (call, then);  finish;  stop the clock;  after
 * </pre>
 *
 * <p>Every calling PE takes the same number of samples of the same batch, so all of these may be collectives.
 */
public final class Trial {
    final Operation call;
    Runnable then = () -> {};
    Runnable finish = () -> {};

    @Nullable
    Runnable before;

    @Nullable
    Runnable after;

    Runnable afterRound = () -> {};
    LongConsumer verify = calls -> {};
    Verification verifyCalls = (round, calls) -> {};
    int verificationRounds;
    boolean calling = true;
    int batch;
    TimeReduction combine = TimeReduction.FIRST;

    private Trial(Operation call) {
        this.call = call;
    }

    /** Times {@code call} on every PE, in batches long enough for the clock. */
    public static Trial of(Operation call) {
        return new Trial(call);
    }

    /** As {@link #of(Operation)}, for a call that needs no number, returns nothing and is followed by nothing. */
    public static Trial of(Runnable call) {
        return new Trial(i -> 0).then(call);
    }

    /** Makes this PE wait instead of calling, unless {@code calling}. The {@linkplain Run#leads lead} must call. */
    public Trial onlyIf(boolean calling) {
        this.calling = calling;
        return this;
    }

    /** Times {@code action} after each call. */
    public Trial then(Runnable action) {
        this.then = action;
        return this;
    }

    /** Fixes the calls in one sample. */
    public Trial batch(int calls) {
        this.batch = calls;
        return this;
    }

    /** Times {@code action} once, at the end of each sample. */
    public Trial finish(Runnable action) {
        this.finish = action;
        return this;
    }

    /** Runs {@code action} before each sample, untimed. */
    public Trial before(Runnable action) {
        this.before = action;
        return this;
    }

    /** Runs {@code action} after each sample, untimed. */
    public Trial after(Runnable action) {
        this.after = action;
        return this;
    }

    /** Runs {@code action} on every PE, calling or not, when it has taken its samples and before the PEs next meet. */
    public Trial afterRound(Runnable action) {
        this.afterRound = action;
        return this;
    }

    /** Chooses whose time the row gives; the lead's unless this is called. */
    public Trial combine(TimeReduction how) {
        this.combine = how;
        return this;
    }

    /** Runs {@code check} on every PE at the end, after a barrier, with the calls that each calling PE made in all. */
    public Trial verify(LongConsumer check) {
        this.verify = check;
        return this;
    }

    /** Runs {@code rounds} rounds of untimed verification, after {@link #verify}. */
    public Trial verifyCalls(int rounds, Verification round) {
        this.verificationRounds = rounds;
        this.verifyCalls = round;
        return this;
    }
}
