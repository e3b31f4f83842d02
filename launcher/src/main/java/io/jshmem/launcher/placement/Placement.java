package io.jshmem.launcher.placement;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.Coordinator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Assigns PEs to hosts. When all slots are used it starts another round, up to each host's max_slots. */
public final class Placement {
    private static final Pattern PER_NODE = Pattern.compile("ppr:(\\d{1,9}):node");

    private final @Nullable Integer nPes;
    private final @Nullable Integer perHost;
    private final boolean byNode;
    private final boolean inSequence;

    /** Takes the values of {@code -np}, {@code -N} and {@code --map-by}. */
    public Placement(@Nullable Integer nPes, @Nullable Integer perHost, String mapBy) {
        String policy = mapBy.toLowerCase(Locale.ROOT).replaceFirst(":oversubscribe$", "");
        Matcher perNode = PER_NODE.matcher(policy);
        if (perNode.matches()) {
            if (perHost != null && perHost != Integer.parseInt(perNode.group(1))) {
                throw new ShmemException("-N " + perHost + " contradicts --map-by " + mapBy);
            }
            this.perHost = Integer.valueOf(perNode.group(1));
        } else if (policy.equals("slot") || policy.equals("node") || policy.equals("seq")) {
            this.perHost = perHost;
        } else {
            throw new ShmemException("--map-by " + mapBy + " is not supported; choose slot, node, seq or ppr:N:node");
        }
        this.nPes = nPes;
        this.byNode = policy.equals("node");
        this.inSequence = policy.equals("seq");
        if (inSequence && perHost != null) {
            throw new ShmemException("-N " + perHost + " contradicts --map-by seq, which follows the list of hosts");
        }
        checkCount("-np", this.nPes);
        checkCount("-N", this.perHost);
    }

    private static void checkCount(String option, @Nullable Integer count) {
        if (count != null && (count < 1 || count > Coordinator.MAX_PES)) {
            throw new ShmemException(
                    option + " takes a number of PEs from 1 to " + Coordinator.MAX_PES + ", not " + count);
        }
    }

    /** Returns each PE's host, as {@code name} or {@code user@name}. */
    public List<String> place(HostList list) {
        List<Share> open = new ArrayList<>();
        list.entries().stream().filter(host -> host.slots() > 0).forEach(host -> open.add(shareOf(host)));
        long slots = open.stream().mapToLong(share -> share.slots).sum();
        long room = open.stream().mapToLong(share -> share.room).sum();
        long wanted = nPes == null ? slots : nPes;
        if (slots == 0 || wanted > Coordinator.MAX_PES) {
            throw new ShmemException(
                    slots == 0
                            ? "the hosts have no slots"
                            : "the hosts have more slots than the limit of " + Coordinator.MAX_PES
                                    + " PEs; choose a number with -np");
        }
        if (wanted > room) {
            throw new ShmemException(
                    wanted + " PEs do not fit: " + (perHost == null ? "max_slots" : perHost + " on each host")
                            + " allows " + room + " on these hosts");
        }
        List<String> placed = new ArrayList<>();
        if (inSequence) {
            follow(list, placed, wanted);
        }
        while (placed.size() < wanted) {
            placeRound(open, placed, wanted);
            open.removeIf(share -> share.room == 0);
        }
        return placed;
    }

    private Share shareOf(HostList.Entry host) {
        if (perHost != null && perHost > host.maxSlots()) {
            throw new ShmemException(
                    perHost + " PEs on each host exceed max_slots=" + host.maxSlots() + " of " + host.login());
        }
        return perHost == null
                ? new Share(host.login(), host.slots(), host.maxSlots())
                : new Share(host.login(), perHost, perHost);
    }

    /** Cycles through the list in order, and gives each entry as many PEs as it has slots. */
    private void follow(HostList list, List<String> placed, long wanted) {
        Map<String, Share> shares = new HashMap<>();
        list.entries().forEach(host -> shares.put(host.key(), shareOf(host)));
        Deque<HostList.Entry> line = new ArrayDeque<>(list.mentions());
        while (placed.size() < wanted) {
            HostList.Entry mention = line.remove();
            Share share = Objects.requireNonNull(shares.get(mention.key()));
            for (int count = 0; count < mention.slots() && share.room > 0 && placed.size() < wanted; count++) {
                placed.add(share.login);
                share.room--;
            }
            if (mention.slots() > 0 && share.room > 0) {
                line.add(mention);
            }
        }
    }

    /** Fills every host's slots once: one host after the other or, with {@code --map-by node}, round robin. */
    private void placeRound(List<Share> open, List<String> placed, long wanted) {
        List<Share> turn = new ArrayList<>(open);
        turn.forEach(share -> share.left = Math.min(share.slots, share.room));
        while (!turn.isEmpty() && placed.size() < wanted) {
            for (Share share : turn) {
                for (int count = byNode ? 1 : share.left; count > 0 && placed.size() < wanted; count--) {
                    placed.add(share.login);
                    share.left--;
                    share.room--;
                }
            }
            turn.removeIf(share -> share.left == 0);
        }
    }

    private static final class Share {
        final String login;
        final int slots;
        int room;
        int left;

        Share(String login, int slots, int room) {
            this.login = login;
            this.slots = slots;
            this.room = room;
        }
    }
}
