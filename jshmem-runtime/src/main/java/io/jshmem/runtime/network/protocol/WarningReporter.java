package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;

import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.NetworkWarning;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Tells the user of each kind of fault once a job: a PE passes on the first that it finds, and PE 0 prints the first. */
final class WarningReporter {
    private static final NetworkWarning[] KINDS = NetworkWarning.values();

    private final int myPe;
    private final List<EndpointAddress> addresses;
    private final Consumer<String> user;
    private final Set<NetworkWarning> known = EnumSet.noneOf(NetworkWarning.class);
    private final Map<NetworkWarning, Integer> unsent = new EnumMap<>(NetworkWarning.class);

    WarningReporter(int myPe, List<EndpointAddress> addresses, Consumer<String> user) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.user = user;
    }

    /** Takes a fault between two PEs. */
    void add(NetworkWarning notice, int pe, int otherPe) {
        if (!known.add(notice)) {
            return;
        }
        if (myPe == 0) {
            user.accept(notice.between(
                    addresses.get(pe).host(), addresses.get(otherPe).host()));
        } else {
            unsent.put(notice, otherPe);
        }
    }

    void onMessage(MessageHeader message, int from) {
        require(message.op() >= 0 && message.op() < KINDS.length, "notice", message.op());
        require(message.word(0) >= 0 && message.word(0) < addresses.size(), "PE", message.word(0));
        add(KINDS[message.op()], from, (int) message.word(0));
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** Writes one notice for PE 0, and tells whether there was room. */
    boolean moveTo(SendQueue outbox) {
        if (!outbox.tryClaim(0)) {
            return false;
        }
        NetworkWarning notice = unsent.keySet().iterator().next();
        outbox.commit(outbox.header(MessageHeader.Code.NOTICE, notice.ordinal(), unsent.remove(notice), 0, 0, 0));
        return true;
    }
}
