package io.jshmem.runtime.job.bootstrap;

import io.jshmem.ShmemException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the best provider of libfabric that all hosts of a job have. The launcher and the PEs apply the same rule. */
public final class ProviderAgreement {
    /** The first host with each list of providers. Nearly all hosts have the same list. */
    private final Map<List<String>, String> hosts = new LinkedHashMap<>();

    private final List<String> common = new ArrayList<>();

    /**
     * Adds a host's providers, best first. A host that does not use libfabric has none, and is ignored.
     *
     * @throws ShmemException if the hosts so far have none in common
     */
    public void add(String host, List<String> providers) {
        if (providers.isEmpty()) {
            return;
        }
        if (hosts.isEmpty()) {
            common.addAll(providers);
        }
        hosts.putIfAbsent(providers, host);
        common.retainAll(providers);
        if (common.isEmpty()) {
            List<String> offers = new ArrayList<>();
            hosts.forEach((list, name) -> offers.add(name + " has " + String.join(", ", list)));
            throw new ShmemException(
                    "the hosts have no provider of libfabric in common: " + String.join(", and ", offers)
                            + ". Give all the same fabric.provider and FI_PROVIDER, or use --transport auto");
        }
    }

    public String provider() {
        return common.getFirst();
    }

    /** Says which host keeps the job from another host's best provider, if one does. */
    public Optional<String> warning() {
        for (List<String> better : hosts.keySet()) {
            for (Map.Entry<List<String>, String> lacking : hosts.entrySet()) {
                if (!lacking.getKey().contains(better.getFirst())) {
                    return Optional.of(lacking.getValue() + " lacks libfabric's provider " + better.getFirst()
                            + ", so the job uses " + provider() + ". Run jshmemrun info there to see its devices");
                }
            }
        }
        return Optional.empty();
    }
}
