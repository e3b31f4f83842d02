package io.jshmem.fabric;

import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.runtime.host.ProcFiles;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the kernel tells about a device's card.
 *
 * @param classes the directory {@code /sys/class}
 */
record CardFiles(Path classes) {
    static final CardFiles OF_THIS_HOST = new CardFiles(Path.of("/sys/class"));

    private Path directory(FabricDevice device) {
        return Stream.of("infiniband", "cxi")
                .map(kind -> classes.resolve(kind).resolve(device.card()))
                .filter(Files::isDirectory)
                .findFirst()
                .orElse(classes.resolve("net").resolve(device.card()));
    }

    /** Returns the names of the card's IP interfaces. */
    List<String> interfaces(FabricDevice device) {
        return names(directory(device).resolve("device/net"));
    }

    /** Tells whether the card is attached to the socket of one of these CPUs, or the kernel does not know. */
    boolean isNear(FabricDevice device, BigInteger cpus) {
        String mask = line(directory(device).resolve("device/local_cpus")).replace(",", "");
        return mask.isEmpty() || new BigInteger(mask, 16).and(cpus).signum() != 0;
    }

    /** Tells whether the kernel says that the card has no link. */
    boolean isDown(FabricDevice device) {
        Path card = directory(device);
        List<String> ports = names(card.resolve("ports"));
        return ports.isEmpty()
                ? line(card.resolve("operstate")).endsWith("down")
                : ports.stream()
                        .noneMatch(port ->
                                line(card.resolve("ports/" + port + "/state")).endsWith("ACTIVE"));
    }

    private static List<String> names(Path directory) {
        return List.of(Objects.requireNonNullElse(directory.toFile().list(), new String[0]));
    }

    private static String line(Path file) {
        return String.join("", ProcFiles.lines(file)).strip();
    }
}
