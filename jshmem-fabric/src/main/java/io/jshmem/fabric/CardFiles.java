package io.jshmem.fabric;

import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.host.ProcFiles;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * What the kernel tells about network cards.
 *
 * @param classes the directory {@code /sys/class}
 */
record CardFiles(Path classes) {
    static final CardFiles OF_THIS_HOST = new CardFiles(Path.of("/sys/class"));

    private static final List<String> RDMA_CLASSES = List.of("infiniband", "cxi");

    /** Returns the names of the RDMA cards. */
    List<String> names() {
        return RDMA_CLASSES.stream()
                .flatMap(kind -> list(classes.resolve(kind)).stream())
                .toList();
    }

    /** Tells whether an entry of {@code iface} names a card, or one of its IP interfaces. */
    boolean isNamed(String card, String entry) {
        List<String> interfaces = list(directory(card).resolve("device/net"));
        return !entry.isEmpty()
                && (card.equals(entry)
                        || interfaces.contains(entry)
                        || NetworkInterfaces.matching(entry).stream()
                                .anyMatch(address -> interfaces.contains(NetworkInterfaces.nameOf(address))));
    }

    /** Tells whether a card is attached to the socket of one of these CPUs, or the kernel does not know. */
    boolean isNear(String card, BigInteger cpus) {
        String mask = line(directory(card).resolve("device/local_cpus")).replace(",", "");
        return mask.isEmpty() || new BigInteger(mask, 16).and(cpus).signum() != 0;
    }

    /** Tells whether the kernel says that a card has no link. */
    boolean isDown(String card) {
        Path directory = directory(card);
        List<String> ports = list(directory.resolve("ports"));
        return ports.isEmpty()
                ? line(directory.resolve("operstate")).endsWith("down")
                : ports.stream()
                        .noneMatch(port -> line(directory.resolve("ports/" + port + "/state"))
                                .endsWith("ACTIVE"));
    }

    private Path directory(String card) {
        return RDMA_CLASSES.stream()
                .map(kind -> classes.resolve(kind).resolve(card))
                .filter(Files::isDirectory)
                .findFirst()
                .orElse(classes.resolve("net").resolve(card));
    }

    private static List<String> list(Path directory) {
        return List.of(Objects.requireNonNullElse(directory.toFile().list(), new String[0]));
    }

    private static String line(Path file) {
        return String.join("", ProcFiles.lines(file)).strip();
    }
}
