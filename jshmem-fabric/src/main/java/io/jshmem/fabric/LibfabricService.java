package io.jshmem.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.fabric.binding.Libfabric;
import io.jshmem.runtime.host.CpuTopology;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.bootstrap.ProviderAgreement;
import io.jshmem.runtime.network.stream.FabricService;
import io.jshmem.runtime.network.stream.NetworkEndpoint;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Loads libfabric, agrees with the other PEs on a provider and a network, and opens this PE's endpoint there. */
public final class LibfabricService implements FabricService {
    /** So that an exchange's value stays small. */
    private static final int MAX_NETWORKS = 32;

    /** For the service loader. */
    public LibfabricService() {}

    @Override
    public NetworkEndpoint open(Settings settings, Bootstrap bootstrap, InetAddress address, Consumer<String> warnings)
            throws IOException {
        Bootstrap.Identity identity = bootstrap.identity().at(address);
        try (Libfabric library = load(settings, bootstrap.secret())) {
            DeviceSelection devices =
                    new DeviceSelection(library.devices(), settings, CardFiles.OF_THIS_HOST, identity.address());
            List<String> own = new ArrayList<>(List.of(identity.hostName()));
            own.addAll(devices.providers());
            ProviderAgreement agreement = new ProviderAgreement();
            List<String> hostOfPe = new ArrayList<>();
            for (List<String> offer : exchange(bootstrap, own)) {
                hostOfPe.add(offer.getFirst());
                agreement.add(offer.getFirst(), offer.subList(1, offer.size()));
            }
            String provider = agreement.provider();
            requireReach(provider, hostOfPe.stream().allMatch(identity.hostName()::equals));
            // Endpoints of one process share their mappings, so one that closes crashes the others. In 2.6 even a send
            // does.
            if (provider.equals("shm") && identity.pesInThisJvm() > 1) {
                throw new ShmemException(
                        "libfabric's provider shm cannot connect PEs that are threads; choose tcp, or start processes");
            }
            if (provider.equals("cxi")) {
                requireOneVirtualNetwork(bootstrap, System.getenv().getOrDefault("SLINGSHOT_VNIS", ""));
            }
            if (identity.myPe() == 0) {
                agreement.warning().ifPresent(warnings);
            }

            String network = commonNetwork(bootstrap, devices.networks(provider));
            int turn = (int) hostOfPe.stream()
                    .limit(identity.myPe())
                    .filter(identity.hostName()::equals)
                    .count();
            FabricDevice device = devices.pick(
                    provider,
                    name -> digest(name).equals(network),
                    CpuTopology.ofThisProcess(identity.hostName()).physical(),
                    turn);
            return new FabricEndpoint(library, device, settings, identity, bootstrap.secret());
        }
    }

    static Libfabric load(Settings settings, byte[] secret) {
        return Libfabric.load(
                settings.text(Setting.FABRIC_LIBRARY), LibraryVariables.of(settings, CardFiles.OF_THIS_HOST, secret));
    }

    static void requireReach(String provider, boolean oneHost) {
        if (provider.equals("shm") && !oneHost) {
            throw new ShmemException(
                    "libfabric's provider shm cannot connect hosts; choose another, or leave fabric.provider unset");
        }
    }

    /** Slingshot connects only endpoints with the same VNI. The provider takes the first of those that the scheduler lists. */
    static void requireOneVirtualNetwork(Bootstrap bootstrap, String listed) {
        List<List<String>> vnis = exchange(bootstrap, List.of(listed.split(",", 2)[0])).stream()
                .distinct()
                .toList();
        if (vnis.size() > 1) {
            throw new ShmemException("the PEs are on different virtual networks of Slingshot (SLINGSHOT_VNIS " + vnis
                    + "); start all in one step, with jshmemrun --print-options and srun");
        }
    }

    /** Returns the digest of PE 0's best network that every PE has. In a routed cluster there may be none, and this is empty. */
    private static String commonNetwork(Bootstrap bootstrap, List<String> own) {
        List<List<String>> all = exchange(
                bootstrap,
                own.stream().limit(MAX_NETWORKS).map(LibfabricService::digest).toList());
        return all.getFirst().stream()
                .filter(network -> all.stream().allMatch(networks -> networks.contains(network)))
                .findFirst()
                .orElse("");
    }

    private static String digest(String network) {
        return Integer.toHexString(network.hashCode());
    }

    private static List<List<String>> exchange(Bootstrap bootstrap, List<String> lines) {
        return bootstrap.exchange(String.join("\n", lines).getBytes(UTF_8)).stream()
                .map(value -> new String(value, UTF_8).lines().toList())
                .toList();
    }
}
