package io.jshmem.runtime.message;

import io.jshmem.spi.CallKind;
import io.jshmem.spi.MessageDescriptor;
import java.util.ArrayList;
import java.util.List;

/**
 * One sparse exchange in flight. It owns four consecutive channels, so that its messages mix with no others, and so
 * that PEs that call different forms find out.
 */
abstract class SparseExchange extends MessageOperation<List<MessageDescriptor>> {
    static final int CHANNELS = 4;
    static final int UNANNOUNCED = 1;
    static final int BARRIER = 2;
    static final int ANNOUNCED = 3;

    final long channels;
    final List<SendOperation> sends = new ArrayList<>();
    final List<MessageDescriptor> messages = new ArrayList<>();
    private int completeSends;

    SparseExchange(MessageEngine engine, long channels) {
        super(engine);
        this.channels = channels;
    }

    /** Advances as far as it can without waiting, and tells whether the exchange is complete. */
    abstract boolean step();

    @Override
    protected final CallKind kind() {
        return CallKind.EXCHANGE;
    }

    @Override
    final List<MessageDescriptor> value() {
        return messages;
    }

    final boolean sendsAreComplete() {
        while (completeSends < sends.size() && sends.get(completeSends).isComplete()) {
            completeSends++;
        }
        return completeSends == sends.size();
    }

    /** Fails the exchange if something came on a channel of the other form. */
    final boolean mixedWith(int channel) {
        if (engine.matching.unclaimed(channels + channel, MessageDescriptor.ANY, MessageDescriptor.ANY) != null) {
            fail("some PEs name their senders in this exchange and some do not; all must use the same form");
        }
        return isComplete();
    }
}
