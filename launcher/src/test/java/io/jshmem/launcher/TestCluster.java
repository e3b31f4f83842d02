package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Three hosts on one switch, made of namespaces: each has its own name, network, processes, /dev/shm and /run. No link
 * leads out of them, and they end with this JVM.
 */
final class TestCluster implements AutoCloseable {
    static final List<String> HOSTS = List.of("alpha", "beta", "gamma");
    static final Path SCRIPTS = Path.of(Workbench.TEST_CLASSES, "cluster");
    static final String SWITCH = "switch";

    private final Path shared;
    private final Map<String, LauncherRun> holders = new LinkedHashMap<>();

    TestCluster(Path shared) throws Exception {
        this.shared = shared;
        Files.writeString(
                shared.resolve("hosts"),
                "127.0.0.1 localhost\n10.77.0.1 alpha\n10.77.0.2 beta\n10.77.0.3 gamma\n10.77.0.9 unplugged\n");
        boot(SWITCH);
        shell(SWITCH, "ip link add name wires type bridge && ip link set wires up");
        for (String host : HOSTS) {
            boot(host);
            wire(host, "eth0", SWITCH, "to-" + host);
            shell(SWITCH, "ip link set to-" + host + " master wires up");
            shell(host, "ip address add 10.77.0." + (HOSTS.indexOf(host) + 1) + "/24 dev eth0 && ip link set eth0 up");
        }
    }

    /** Joins two hosts by a cable, made from inside the switch's network so that the machine's own never has it. */
    void wire(String host, String card, String otherHost, String otherCard) throws Exception {
        run(List.of("nsenter --net --target %s ip link add name %s netns %s type veth peer name %s netns %s"
                .formatted(firstProcess(SWITCH), card, firstProcess(host), otherCard, firstProcess(otherHost))
                .split(" ")));
    }

    private void boot(String name) throws Exception {
        List<String> command =
                new ArrayList<>(List.of("unshare --net --uts --mount --pid --mount-proc --kill-child bash".split(" ")));
        command.addAll(List.of(SCRIPTS.resolve("host.sh").toString(), name, shared.toString()));
        holders.put(name, LauncherRun.start(new ProcessBuilder(command), shared).printed(1));
    }

    private String firstProcess(String host) {
        return Long.toString(
                holders.get(host).process().children().findFirst().orElseThrow().pid());
    }

    /** Returns the command that runs {@code command} on a host, in a folder. */
    List<String> on(String host, Path folder, List<String> command) {
        List<String> enter = List.of(
                "nsenter",
                "--net",
                "--uts",
                "--mount",
                "--pid",
                "--target",
                firstProcess(host),
                "env",
                "--chdir=" + folder);
        return Workbench.concat(enter, command);
    }

    /** Runs shell text on a host, with the shared folder as {@code $1}, and returns its output. */
    String shell(String host, String text) throws IOException, InterruptedException {
        return run(on(host, shared, List.of("sh", "-c", text, "sh", shared.toString())));
    }

    private String run(List<String> command) throws IOException, InterruptedException {
        return LauncherRun.start(new ProcessBuilder(command), shared).exits(0).out();
    }

    /** Waits until no host has a JVM, a reaper or a shared-memory file. */
    void awaitClean() throws Exception {
        for (String host : HOSTS) {
            LauncherRun.await(
                    () -> shell(host, "ls -A /dev/shm; ps -e -o args= | grep -E 'bin/[j]ava|jshmem-[r]eaper' || true")
                            .isEmpty());
        }
    }

    @Override
    public void close() throws IOException {
        for (LauncherRun holder : holders.values()) {
            holder.process().getOutputStream().close();
        }
        for (LauncherRun holder : holders.values()) {
            assertThat(holder.process().onExit().join().exitValue()).isZero();
        }
    }
}
