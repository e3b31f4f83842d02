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

/** Prints each kind of warning once per job: a PE forwards its first one to PE 0, which prints the first that it gets. */
final class WarningReporter {
    private static final NetworkWarning[] KINDS = NetworkWarning.values();

    private final int myPe;
    private final List<EndpointAddress> addresses;
    private final Consumer<String> printer;
    private final Set<NetworkWarning> known = EnumSet.noneOf(NetworkWarning.class);
    private final Map<NetworkWarning, Integer> unsent = new EnumMap<>(NetworkWarning.class);

    WarningReporter(int myPe, List<EndpointAddress> addresses, Consumer<String> printer) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.printer = printer;
    }

    /** Reports a network fault between two PEs. */
    void add(NetworkWarning warning, int pe, int otherPe) {
        if (!known.add(warning)) {
            return;
        }
        if (myPe == 0) {
            printer.accept(warning.between(
                    addresses.get(pe).host(), addresses.get(otherPe).host()));
        } else {
            unsent.put(warning, otherPe);
        }
    }

    void onMessage(MessageHeader message, int from) {
        require(message.op() >= 0 && message.op() < KINDS.length, "warning", message.op());
        require(message.word(0) >= 0 && message.word(0) < addresses.size(), "PE", message.word(0));
        add(KINDS[message.op()], from, (int) message.word(0));
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** Writes one warning for PE 0, and tells whether there was room. */
    boolean moveTo(SendQueue sendQueue) {
        if (!sendQueue.tryClaim(0)) {
            return false;
        }
        NetworkWarning warning = unsent.keySet().iterator().next();
        sendQueue.commit(
                sendQueue.header(MessageHeader.Code.WARNING, warning.ordinal(), unsent.remove(warning), 0, 0, 0));
        return true;
    }
}
