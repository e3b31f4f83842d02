package io.jshmem.exchange;

import java.util.List;

/**
 * One sparse exchange in flight. It owns four consecutive channels, so that its messages mix with no others, and so
 * that PEs that call different forms find out.
 */
abstract class Exchange extends Operation<List<Message>> {
    static final int CHANNELS = 4;
    static final int UNANNOUNCED = 1;
    static final int BARRIER = 2;
    static final int ANNOUNCED = 3;

    final long channels;
    private final List<Send> sends;
    private int sendsOver;

    Exchange(Engine engine, long channels, List<Send> sends) {
        super(engine);
        this.channels = channels;
        this.sends = sends;
    }

    /** Advances as far as it can without waiting, and tells whether the exchange is over. */
    abstract boolean step();

    final boolean sendsAreOver() {
        while (sendsOver < sends.size() && sends.get(sendsOver).isOver()) {
            sendsOver++;
        }
        return sendsOver == sends.size();
    }

    /** Fails the exchange if something came on a channel of the other form. */
    final boolean mixedWith(int channel) {
        if (engine.mailboxes.hasUnclaimed(channels + channel)) {
            fail("some PEs name their senders in this exchange and some do not; all must use the same form");
        }
        return isOver();
    }
}
