package io.jshmem.runtime.settings;

import java.util.Locale;

/** Every setting with its default and its help. An empty default means "not set". */
public enum Setting {
    CONFIG(SettingType.PATH, "", "A properties file of settings. The launcher passes conf/jshmem.properties."),
    HEAP_SIZE(
            SettingType.SIZE,
            "",
            "Size of each PE's symmetric heap. Unset: 1g, or less when the memory or the shared-memory directory is small."),
    SHM_DIR(
            SettingType.PATH,
            "",
            "Directory for heap files. Unset: /dev/shm, or the temporary directory if there is no /dev/shm."),
    SHM_GROUPS(
            SettingType.COUNTS,
            "",
            "Sizes of groups of consecutive PEs, such as 2,1,2. Only PEs in the same group share memory."),
    TRANSPORT(
            SettingType.TRANSPORT,
            "auto",
            "auto: shared memory within a host, net between hosts. shm, net (UDP and TCP), tcp or udp: use only that. fabric: libfabric between hosts."),
    IFACE(
            SettingType.TEXT,
            "",
            "The data network: interface names, addresses or subnets, separated by commas. Unset: the one that reaches the launcher, or else one that all hosts share."),
    UDP_PORTS(
            SettingType.PORTS,
            "",
            "Range of UDP and TCP ports to listen on, such as 20000-20063: one for each PE of a host."),
    UDP_MTU(SettingType.SIZE, "", "Largest datagram, 512 to 65504. Unset: what fits the interface's MTU."),
    UDP_SOCKET_BUFFER(
            SettingType.SIZE, "4m", "Socket buffer size to request. The kernel may grant less (net.core.rmem_max)."),
    UDP_WINDOW(
            SettingType.SIZE,
            "",
            "Maximum UDP bytes in flight to one peer. Unset: half of the socket buffer or of a term."),
    UDP_TERM(
            SettingType.SIZE,
            "",
            "Aeron term length, a power of two from 64k. Each peer needs six terms. Unset: 128k if TCP is also used, otherwise up to 1m."),
    UDP_TIMEOUT(
            SettingType.SECONDS,
            "60",
            "Seconds that a peer may stay unreachable, by UDP or TCP, before the job is aborted."),
    UDP_LOSS(SettingType.FRACTION, "0", "For tests: the fraction of incoming datagrams to drop."),
    UDP_DISORDER(SettingType.FRACTION, "0", "For tests: the fraction of incoming datagrams to duplicate or delay."),
    UDP_SEED(SettingType.NUMBER, "1", "For tests: the seed of udp.loss and udp.disorder."),
    FABRIC_PROVIDER(
            SettingType.TEXT,
            "",
            "The provider of libfabric, such as verbs, efa, cxi, opx, tcp or shm. Unset: the best that every host has."),
    FABRIC_LIBRARY(
            SettingType.TEXT, "libfabric.so.1", "The file of libfabric: a path, or a name for the system's loader."),
    AGGREGATE_BUFFER(
            SettingType.SIZE,
            "128k",
            "Bytes that an aggregator buffers per destination PE. Values are clamped to between 64 and 1m."),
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
            "The launcher's network, in the same form as iface. Unset: iface if the launcher's host has it, otherwise any."),
    CONTROL_TIMEOUT(
            SettingType.SECONDS, "60", "Seconds that a host may take to join the job, or may stay silent afterwards."),
    STALL_SECONDS(
            SettingType.NUMBER,
            "10",
            "Seconds that all PEs may wait before jshmem prints where they wait or, with check, aborts the job. 0: never."),
    CHECK(SettingType.FLAG, "false", "Report deadlocks, missing quiets and fences, and writes to freed memory."),
    STATS(SettingType.FLAG, "false", "Print where the time went, and which PE or line slows the job."),
    TRACE(SettingType.PATH, "", "A file for the job's timeline, in the Trace Event format that Perfetto opens."),
    TRACE_EVENTS(
            SettingType.NUMBER,
            "1000000",
            "The most events in a trace, shared equally by the PEs. The shortest are dropped first.");

    final SettingType kind;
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
}
