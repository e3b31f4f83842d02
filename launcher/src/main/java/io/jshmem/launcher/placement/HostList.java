package io.jshmem.launcher.placement;

import io.jshmem.runtime.control.Hub;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Hosts in the order of their first mention. Naming a host again, in any letter case, adds to its slots. */
public final class HostList {
    /** More slots than any job can use, so sums stop here. */
    static final int UNLIMITED = Hub.MAX_PES + 1;

    /**
     * One host.
     *
     * @param login {@code name} or {@code user@name}
     * @param slots the PEs that it takes before other hosts have their turn
     * @param maxSlots the most PEs that it may get
     */
    record Entry(String login, int slots, int maxSlots) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    HostList() {}

    void add(Entry entry) {
        entries.merge(withoutUser(entry.login()).toLowerCase(Locale.ROOT), entry, HostList::sum);
    }

    private static Entry sum(Entry first, Entry again) {
        return new Entry(
                first.login().contains("@") || !again.login().contains("@") ? first.login() : again.login(),
                Math.min(UNLIMITED, first.slots() + again.slots()),
                Math.min(UNLIMITED, first.maxSlots() + again.maxSlots()));
    }

    List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    public static String withoutUser(String login) {
        return login.substring(login.lastIndexOf('@') + 1);
    }
}
