package io.jshmem.launcher.placement;

import io.jshmem.runtime.job.control.Coordinator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Hosts in the order of their first mention. Naming a host again, in any letter case, adds to its slots. */
public final class HostList {
    /** More slots than any job can use. Sums of slots are capped at this value. */
    static final int UNLIMITED = Coordinator.MAX_PES + 1;

    /**
     * One host.
     *
     * @param login {@code name} or {@code user@name}
     * @param slots the number of PEs that it gets in each round of placement
     * @param maxSlots the maximum number of PEs on it
     */
    record Entry(String login, int slots, int maxSlots) {
        String key() {
            return keyOf(login);
        }
    }

    /**
     * How to reach one host.
     *
     * @param sshPort its sshd's port, or 0
     * @param iface its interface, address or name on the data network, or empty
     */
    public record Access(int sshPort, String iface) {
        static final Access DEFAULT = new Access(0, "");
    }

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final List<Entry> mentions = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, Access> accesses = new HashMap<>();

    HostList() {}

    void add(Entry entry) {
        positions.putIfAbsent(entry.key(), mentions.size());
        mentions.add(entry);
        entries.merge(entry.key(), entry, HostList::sum);
    }

    void add(String name, int slots) {
        add(new Entry(name, slots, UNLIMITED));
    }

    /** Records how to reach a host, and returns whether that agrees with earlier entries. */
    boolean addAccess(String login, Access access) {
        Access known = access(login);
        Access both = new Access(
                access.sshPort == 0 ? known.sshPort : access.sshPort,
                access.iface.isEmpty() ? known.iface : access.iface);
        accesses.put(keyOf(login), both);
        return (known.sshPort == 0 || known.sshPort == both.sshPort)
                && (known.iface.isEmpty() || known.iface.equals(both.iface));
    }

    public Access access(String login) {
        return accesses.getOrDefault(keyOf(login), Access.DEFAULT);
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

    /** Returns the entries as they were listed, in order and without merging. */
    List<Entry> mentions() {
        return mentions;
    }

    /** Returns the position, from 0, of a host's first mention. */
    public int indexOf(String login) {
        return positions.getOrDefault(keyOf(login), -1);
    }

    private static String keyOf(String login) {
        return withoutUser(login).toLowerCase(Locale.ROOT);
    }

    public static String withoutUser(String login) {
        return login.substring(login.lastIndexOf('@') + 1);
    }
}
