package io.jshmem.bench.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Assigns partners for the two-PE benchmarks. Only the first pair calls, except in a message rate benchmark. */
public final class Pairing {
    /** The partner of a PE that has none. */
    public static final int NONE = -1;

    private final int[] partners;
    private final boolean[] senders;
    private int lead;
    private int pairs;

    private Pairing(int nPes) {
        partners = new int[nPes];
        senders = new boolean[nPes];
        Arrays.fill(partners, NONE);
    }

    /**
     * Pairs the PEs as {@code --pair} says: {@code between} hosts, {@code within} them, or two numbers with a comma. If it
     * is empty, pairs span hosts where there are several.
     *
     * @param hostOfPe each PE's host
     * @throws IllegalArgumentException if the job has no such pair
     */
    public static Pairing of(String choice, List<String> hostOfPe) {
        Pairing pairing = new Pairing(hostOfPe.size());
        List<List<Integer>> hosts = List.copyOf(pesByHost(hostOfPe).values());
        if (choice.contains(",")) {
            pairing.joinNamed(choice);
        } else if (choice.equals("between") || (choice.isEmpty() && hosts.size() > 1)) {
            pairing.joinAcross(hosts, hostOfPe);
        } else {
            hosts.forEach(pairing::joinHalves);
        }
        if (pairing.pairs == 0 && !choice.isEmpty()) {
            throw new IllegalArgumentException("--pair " + choice + " needs "
                    + (choice.equals("between") ? "PEs on two hosts" : "two PEs on one host"));
        }
        return pairing;
    }

    /** Returns each host's PEs, with hosts in the order of their first. */
    public static Map<String, List<Integer>> pesByHost(List<String> hostOfPe) {
        Map<String, List<Integer>> hosts = new LinkedHashMap<>();
        for (int pe = 0; pe < hostOfPe.size(); pe++) {
            hosts.computeIfAbsent(hostOfPe.get(pe), _ -> new ArrayList<>()).add(pe);
        }
        return hosts;
    }

    /** Returns the PE that calls in the first pair; PE 0 if there is no pair. */
    public int lead() {
        return lead;
    }

    /** Returns a PE's partner, or {@link #NONE}. */
    public int partner(int pe) {
        return partners[pe];
    }

    /** Tells whether a PE is the one of its pair that calls. */
    public boolean isSender(int pe) {
        return pe != NONE && senders[pe];
    }

    private void joinNamed(String choice) {
        int[] named =
                Arrays.stream(choice.split(",")).mapToInt(Integer::parseInt).toArray();
        if (named[0] == named[1] || Math.max(named[0], named[1]) >= partners.length) {
            throw new IllegalArgumentException(
                    "--pair " + choice + " must name two different PEs from 0 to " + (partners.length - 1));
        }
        join(named[0], named[1]);
    }

    private void joinHalves(List<Integer> pes) {
        for (int i = 0; i < pes.size() / 2; i++) {
            join(pes.get(i), pes.get(i + (pes.size() + 1) / 2));
        }
    }

    private void joinAcross(List<List<Integer>> hosts, List<String> hostOfPe) {
        List<Integer> pes = hosts.stream().flatMap(List::stream).toList();
        int shift = Math.max((pes.size() + 1) / 2, hosts.getFirst().size());
        for (int i = 0; i + shift < pes.size(); i++) {
            if (!hostOfPe.get(pes.get(i)).equals(hostOfPe.get(pes.get(i + shift)))) {
                join(pes.get(i), pes.get(i + shift));
            }
        }
    }

    private void join(int sender, int receiver) {
        lead = pairs++ == 0 ? sender : lead;
        partners[sender] = receiver;
        partners[receiver] = sender;
        senders[sender] = true;
    }
}
