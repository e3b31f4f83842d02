package io.jshmem.fabric.binding;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * One way in which libfabric can open an endpoint on this host. A card has one for each of its addresses and providers.
 *
 * @param index its place in libfabric's list
 * @param provider the provider with its layers, such as {@code verbs;ofi_rxm}
 * @param name the name of the domain, such as {@code mlx5_0} or {@code eth0}
 * @param card the kernel's name for the card, or {@code name} if the provider gives none
 * @param fabric the provider's name for the network, and the format of its addresses
 * @param address null if the provider does not use IP addresses here
 * @param bitsPerSecond 0 if it is unknown
 * @param pinsMemory whether messages need registered memory, which counts against {@code ulimit -l}
 */
public record FabricDevice(
        int index,
        String provider,
        String name,
        String card,
        String fabric,
        @Nullable InetAddress address,
        long bitsPerSecond,
        boolean linkDown,
        boolean pinsMemory) {
    /** Returns the provider without its layers, such as {@code verbs}. */
    public String coreProvider() {
        return coreOf(provider);
    }

    public static String coreOf(String provider) {
        return provider.split(";")[0];
    }

    @Override
    public String toString() {
        return name + (address == null ? "" : " " + address.getHostAddress());
    }
}
