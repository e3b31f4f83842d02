package io.jshmem.runtime.protocol;

import static io.jshmem.runtime.protocol.WireMessage.require;

import io.jshmem.runtime.stream.Address;
import io.jshmem.runtime.stream.Notice;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Tells the user of each kind of fault once a job: a PE passes on the first that it finds, and PE 0 prints the first. */
final class Notices {
    private static final Notice[] KINDS = Notice.values();

    private final int myPe;
    private final List<Address> addresses;
    private final Consumer<String> user;
    private final Set<Notice> known = EnumSet.noneOf(Notice.class);
    private final Map<Notice, Integer> unsent = new EnumMap<>(Notice.class);

    Notices(int myPe, List<Address> addresses, Consumer<String> user) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.user = user;
    }

    /** Takes a fault between two PEs. */
    void add(Notice notice, int pe, int otherPe) {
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

    void onMessage(WireMessage message, int from) {
        require(message.op() >= 0 && message.op() < KINDS.length, "notice", message.op());
        require(message.word(0) >= 0 && message.word(0) < addresses.size(), "PE", message.word(0));
        add(KINDS[message.op()], from, (int) message.word(0));
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** Writes one notice for PE 0, and tells whether there was room. */
    boolean moveTo(Outbox outbox) {
        if (!outbox.tryClaim(0)) {
            return false;
        }
        Notice notice = unsent.keySet().iterator().next();
        outbox.commit(outbox.header(WireMessage.Code.NOTICE, notice.ordinal(), unsent.remove(notice), 0, 0, 0));
        return true;
    }
}
