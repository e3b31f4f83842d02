package io.jshmem.launcher;

import java.util.List;

/** The launcher's options, in the order of its help. They are no picocli annotations, since loading those takes longer than starting a PE. */
enum LaunchOption {
    N_PES("N", "Number of PEs. Default: all slots, or this host's cores.", "-np", "-n"),
    CLASS_PATH("PATH", "The program's class path. jshmem is added to it.", "-cp", "--class-path"),
    JAR("FILE", "Run this jar's Main-Class.", "-jar"),
    MODULE_PATH("PATH", "The program's module path. jshmem is added to it.", "-p", "--module-path"),
    MODULE("MODULE[/CLASS]", "Run this module's main class, or the class named.", "-m", "--module"),
    HEAP("SIZE", "Symmetric heap of each PE, such as 512m or 4g.", "--heap"),
    TRANSPORT(
            "NAME",
            "auto (default), shm, fabric for RDMA cards, or net, tcp or udp even within a host.",
            "--transport"),
    JVM_OPTIONS("OPTION", "An option for each PE's JVM, such as -J-Xmx2g.", "-J"),
    EXPORTS("VAR[=VALUE]", "Give every PE this environment variable.", "-x"),
    DIRECTORY("DIR", "The PEs' working directory. Default: this one.", "--wdir", "-wd"),
    TAG_OUTPUT("", "Start each line of output with its PE's number.", "--tag-output"),
    TIMEOUT("SECONDS", "After this time, print each PE's stack and abort the job.", "--timeout"),
    CHECK("", "Report deadlocks, missing quiets and fences, and writes to freed memory.", "--check"),
    STATS("", "Print where the time went, and which PE or line slows the job.", "--stats"),
    TRACE("FILE", "Write a timeline of the job, for Perfetto.", "--trace"),
    DEBUG_PORT("BASE", "PE n waits for a debugger on loopback port BASE + n.", "--debug-port"),
    HOSTFILE("FILE", "Hosts, one per line: name, name:N or name slots=N.", "--hostfile", "--machinefile", "-f"),
    HOSTS("LIST", "Hosts, such as a:2,b:2.", "-H", "--host", "--hosts"),
    PER_HOST("N", "PEs on each host.", "-N", "-ppn", "--npernode"),
    MAP_BY(
            "POLICY",
            "slot (fill each host; default), node (round robin), seq (the list's order), ppr:N:node.",
            "--map-by"),
    BIND_TO("UNIT", "none (default), core or socket.", "--bind-to"),
    LAUNCH_AGENT("COMMAND", "A command to use instead of ssh, or options to add to ssh.", "--launch-agent"),
    IFACE("NAME", "Interface, address or subnet for data between hosts; or a list, with commas.", "--iface"),
    CONTROL_IFACE("NAME", "Like --iface, for the hosts' connections to the launcher.", "--control-iface"),
    UDP_PORTS("FROM-TO", "UDP and TCP ports to listen on: one for each PE of a host.", "--udp-ports"),
    CONTROL_PORT("PORT", "TCP port that the launcher listens on. Default: any free one.", "--control-port"),
    DRY_RUN("", "Print each PE's host, and start nothing.", "--dry-run"),
    PRINT_OPTIONS(
            "",
            "Print the program's JVM command line as an @file for srun or mpirun, and start nothing.",
            "--print-options"),
    ALWAYS_ALLOWED(
            "",
            "Accepted for compatibility with mpirun: both are always allowed.",
            "--oversubscribe",
            "--allow-run-as-root"),
    HELP("", "Print this help.", "-h", "--help"),
    VERSION("", "Print the version.", "-V", "--version");

    /** What the help calls the value; empty if the option takes none. */
    final String label;

    final String description;

    @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
    final List<String> names;

    LaunchOption(String label, String description, String... names) {
        this.label = label;
        this.description = description;
        this.names = List.of(names);
    }
}
