package io.jshmem.fabric;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.fabric.binding.Libfabric;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * A short program that the launcher runs with the environment of a PE, to learn what libfabric offers before any PE starts. It is
 * a process of its own, because the library and its variables are found only as a process starts.
 *
 * <p>Its arguments are a question, and then settings as {@code key=value}. Each line of its answer starts with {@link
 * #PREFIX}, since the JVM and the library may print too. With status {@link #REFUSED}, the one line is an error.
 */
public final class FabricProbe {
    public static final String NAME = "io.jshmem.fabric.FabricProbe";
    public static final String PREFIX = "jshmem-fabric: ";
    public static final int REFUSED = 2;

    /** Asks which providers a job on this host alone may use, best first. The best is opened. */
    public static final String ONE_HOST = "one-host";

    /** Asks the same for a job with other hosts. */
    public static final String SEVERAL_HOSTS = "several-hosts";

    /** Asks for the library's version and a table of its devices. */
    public static final String DEVICES = "devices";

    private FabricProbe() {}

    public static void main(String[] args) {
        Map<String, String> given = new HashMap<>();
        for (int i = 1; i < args.length; i++) {
            given.put(args[i].split("=", 2)[0], args[i].split("=", 2)[1]);
        }
        Settings settings = Settings.load(Map.of(), new Properties(), given, "the job", Path.of(""));
        byte[] secret = Long.toString(StreamCredentials.newNonce()).getBytes(US_ASCII);
        try (Libfabric library = LibfabricService.load(settings, secret)) {
            List<String> answer = args[0].equals(DEVICES)
                    ? table(library, settings)
                    : providers(library, settings, args[0].equals(ONE_HOST), secret);
            answer.forEach(line -> System.out.println(PREFIX + line));
        } catch (ShmemException | IOException e) {
            System.out.println(PREFIX + (e instanceof ShmemException ? e.getMessage() : e.toString()));
            System.exit(REFUSED);
        }
    }

    private static List<String> providers(Libfabric library, Settings settings, boolean oneHost, byte[] secret)
            throws IOException {
        InetAddress address = oneHost
                ? InetAddress.getLoopbackAddress()
                : NetworkInterfaces.matching("").getFirst();
        DeviceSelection devices = new DeviceSelection(library.devices(), settings, CardFiles.OF_THIS_HOST, address);
        FabricDevice best = best(devices);
        LibfabricService.requireReach(best.provider(), oneHost);
        Bootstrap.Identity identity = new Bootstrap.Identity(0, 1, 1, HostName.local(), address, "probe");
        new FabricEndpoint(library, best, settings, identity, secret).close();
        return devices.providers();
    }

    private static FabricDevice best(DeviceSelection devices) {
        return devices.pick(devices.providers().getFirst(), _ -> true, BigInteger.ONE.negate(), 0);
    }

    private static List<String> table(Libfabric library, Settings settings) {
        String choice;
        try {
            InetAddress address = InetAddress.getLoopbackAddress();
            choice = "--transport fabric prefers "
                    + best(new DeviceSelection(library.devices(), settings, CardFiles.OF_THIS_HOST, address))
                            .coreProvider();
        } catch (ShmemException none) {
            choice = String.valueOf(none.getMessage());
        }
        Map<String, Set<String>> byProvider = new LinkedHashMap<>();
        for (FabricDevice device : library.devices()) {
            byProvider
                    .computeIfAbsent(device.provider(), _ -> new LinkedHashSet<>())
                    .add(device.name() + link(device));
        }
        List<String> lines =
                new ArrayList<>(List.of(library.version() + "; " + choice, "", "Provider           Devices"));
        byProvider.forEach(
                (provider, devices) -> lines.add("%-18s %s".formatted(provider, String.join(", ", devices))));
        return lines;
    }

    private static String link(FabricDevice device) {
        if (device.linkDown()) {
            return " (down)";
        }
        return device.bitsPerSecond() > 0 ? " (" + Math.round(device.bitsPerSecond() / 1e8) / 10.0 + " Gbit/s)" : "";
    }
}
