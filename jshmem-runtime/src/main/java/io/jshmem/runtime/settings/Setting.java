package io.jshmem.runtime.settings;

import java.util.Locale;

/** Every setting with its default and its help. An empty default means "not set". */
public enum Setting {
    CONFIG(SettingType.PATH, "", "A properties file of settings. The launcher passes conf/jshmem.properties."),
    HEAP_SIZE(
            SettingType.SIZE,
            "",
            "Symmetric heap a PE. Unset: 1g, or less when the memory or the shared-memory directory is small."),
    SHM_DIR(
            SettingType.PATH,
            "",
            "Folder for heap files. Unset: /dev/shm, or the temporary folder where there is none."),
    SHM_GROUPS(
            SettingType.COUNTS, "", "Sizes of groups of consecutive PEs, such as 2,1,2. Only a group shares memory."),
    TRANSPORT(
            SettingType.TRANSPORT,
            "auto",
            "auto: shared memory within a host, net between hosts. shm, net (UDP and TCP), tcp or udp: only that."),
    IFACE(
            SettingType.TEXT,
            "",
            "The data network: interface names, addresses or subnets, with commas. Unset: the one that reaches the launcher."),
    UDP_PORTS(
            SettingType.PORTS,
            "",
            "Range of UDP and TCP ports to listen on, such as 40000-40063: one for each PE of a host."),
    UDP_MTU(SettingType.SIZE, "", "Largest datagram, 512 to 65504. Unset: what fits the interface's MTU."),
    UDP_SOCKET_BUFFER(
            SettingType.SIZE, "4m", "Socket buffer to ask for. The kernel may give less (net.core.rmem_max)."),
    UDP_WINDOW(
            SettingType.SIZE,
            "",
            "The most UDP bytes in flight to one peer. Unset: half of the socket buffer or of a term."),
    UDP_TERM(
            SettingType.SIZE,
            "",
            "Aeron term length, a power of two from 64k. A peer costs six. Unset: 128k beside TCP, else up to 1m."),
    UDP_TIMEOUT(
            SettingType.SECONDS, "60", "Seconds that a peer may stay unreachable, by UDP or TCP, before the job ends."),
    UDP_LOSS(SettingType.FRACTION, "0", "For tests: the share of arriving datagrams to drop."),
    UDP_DISORDER(SettingType.FRACTION, "0", "For tests: the share of arriving datagrams to repeat or to deliver late."),
    UDP_SEED(SettingType.NUMBER, "1", "For tests: the seed of udp.loss and udp.disorder."),
    AGGREGATE_BUFFER(
            SettingType.SIZE, "32k", "The most that an aggregator gathers for one PE, taken as 64 bytes to 1m."),
    RENDEZVOUS(
            SettingType.ENDPOINT,
            "",
            "Under another launcher: the host and port where PE 0 listens, such as node1:7400."),
    PE(
            SettingType.NUMBER,
            "",
            "Under another launcher: this PE's number. Unset: from Open MPI, PMI, Slurm or Kubernetes."),
    NPES(SettingType.NUMBER, "", "Under another launcher: the number of PEs. Unset: from Open MPI, PMI or Slurm."),
    SECRET(
            SettingType.TEXT,
            "",
            "Under another launcher: the job's secret, 16 characters or more. Prefer secret.file."),
    SECRET_FILE(SettingType.PATH, "", "Under another launcher: a file that holds the job's secret."),
    CONTROL_IFACE(
            SettingType.TEXT,
            "",
            "The launcher's network, written as iface is. Unset: that one if the launcher has it, else any."),
    CONTROL_TIMEOUT(SettingType.SECONDS, "60", "Seconds that a host may take to join the job, or stay silent in it."),
    STALL_SECONDS(
            SettingType.NUMBER,
            "10",
            "Seconds that every PE may wait before a note says where, or check aborts the job. 0: never."),
    CHECK(SettingType.FLAG, "false", "Report deadlocks, missing quiets and fences, and writes to freed memory."),
    STATS(SettingType.FLAG, "false", "Print each PE's calls, bytes and waiting time at finalize.");

    private final SettingType kind;
    private final String defaultValue;
    private final String help;

    Setting(SettingType kind, String defaultValue, String help) {
        this.kind = kind;
        this.defaultValue = defaultValue;
        this.help = help;
    }

    /** Returns the name in files and in code, such as {@code heap.size}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** Returns the system property, such as {@code jshmem.heap.size}. */
    public String property() {
        return "jshmem." + key();
    }

    /** Returns the environment variable, such as {@code JSHMEM_HEAP_SIZE}. */
    public String variable() {
        return "JSHMEM_" + name();
    }

    public String defaultValue() {
        return defaultValue;
    }

    public String help() {
        return help;
    }

    SettingType kind() {
        return kind;
    }
}
