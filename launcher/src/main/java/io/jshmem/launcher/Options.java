package io.jshmem.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The launcher's options as typed, and the words that follow them. */
@Command(
        name = "jshmemrun",
        separator = " ",
        sortOptions = false,
        usageHelpWidth = 100,
        customSynopsis = {
            "jshmemrun [options] Program.java [args]",
            "       jshmemrun [options] -cp PATH Main [args]",
            "       jshmemrun [options] -jar app.jar [args]",
            "       jshmemrun [options] bench [bench options]     (see bench --help)",
            "       jshmemrun compare FILE...                     (see compare --help)",
            "       jshmemrun [options] info"
        },
        description = "%nStarts an OpenSHMEM job: one JVM for each PE, on this host or on many.",
        optionListHeading = "%nOptions end at the program, and take one dash or two:%n",
        footer = {
            "%nExamples:",
            "  jshmemrun -np 4 Hello.java",
            "  jshmemrun -np 2 bench --all --quick",
            "  jshmemrun -np 8 --heap 2g -J-Xmx4g -jar solver.jar input.txt",
            "  jshmemrun --hostfile hosts -N 4 -cp 'lib/*' org.example.Solver",
            "  jshmemrun -np 2 --check --timeout 60 Hangs.java",
            "%nExit status: the first failing PE's, or globalExit's; 2 for a wrong command line; 124 for --timeout."
        })
final class Options {
    @Option(
            names = {"-np", "-n"},
            paramLabel = "N",
            description = "Number of PEs. Default: all slots, or this host's cores.")
    @Nullable
    Integer nPes;

    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path. jshmem is added to it.")
    @Nullable
    String classPath;

    @Option(names = "-jar", paramLabel = "FILE", description = "Run this jar's Main-Class.")
    @Nullable
    Path jar;

    @Option(names = "--heap", paramLabel = "SIZE", description = "Symmetric heap of each PE, such as 512m or 4g.")
    @Nullable
    String heap;

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description = "auto (default), shm, or net, tcp or udp even within a host.")
    @Nullable
    String transport;

    @Option(names = "-J", paramLabel = "OPTION", description = "An option for each PE's JVM, such as -J-Xmx2g.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "-x", paramLabel = "VAR[=VALUE]", description = "Give every PE this environment variable.")
    List<String> exports = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wd"},
            paramLabel = "DIR",
            description = "The PEs' working directory. Default: this one.")
    Path directory = Path.of("");

    @Option(names = "--tag-output", description = "Start each line of output with its PE's number.")
    boolean tagOutput;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "After this time, print each PE's stack and abort the job.")
    @Nullable
    String timeout;

    @Option(names = "--check", description = "Report deadlocks, missing quiets and fences, and writes to freed memory.")
    boolean check;

    @Option(names = "--stats", description = "Print each PE's calls, bytes and waiting time.")
    boolean stats;

    @Option(
            names = "--debug-port",
            paramLabel = "BASE",
            description = "PE n waits for a debugger on loopback port BASE + n.")
    @Nullable
    Integer debugPort;

    @Option(
            names = {"--hostfile", "--machinefile", "-f"},
            paramLabel = "FILE",
            description = "Hosts, one per line: name, name:N or name slots=N.")
    @Nullable
    Path hostfile;

    @Option(
            names = {"-H", "--host", "--hosts"},
            paramLabel = "LIST",
            description = "Hosts, such as a:2,b:2.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = {"-N", "-ppn", "--npernode"},
            paramLabel = "N",
            description = "PEs on each host.")
    @Nullable
    Integer perHost;

    @Option(
            names = "--map-by",
            paramLabel = "POLICY",
            description = "slot (fill each host; default), node (round robin), seq (the list's order), ppr:N:node.")
    String mapBy = "slot";

    @Option(names = "--bind-to", paramLabel = "UNIT", description = "none (default), core or socket.")
    String bindTo = "none";

    @Option(
            names = "--launch-agent",
            paramLabel = "COMMAND",
            description = "A command to use instead of ssh, or options to add to ssh.")
    @Nullable
    String launchAgent;

    @Option(
            names = "--iface",
            paramLabel = "NAME",
            description = "Interface, address or subnet for data between hosts; or a list, with commas.")
    @Nullable
    String iface;

    @Option(
            names = "--control-iface",
            paramLabel = "NAME",
            description = "Like --iface, for the hosts' connections to the launcher.")
    @Nullable
    String controlIface;

    @Option(
            names = "--udp-ports",
            paramLabel = "FROM-TO",
            description = "UDP and TCP ports to listen on: one for each PE of a host.")
    @Nullable
    String udpPorts;

    @Option(
            names = "--control-port",
            paramLabel = "PORT",
            description = "TCP port that the launcher listens on. Default: any free one.")
    int controlPort;

    @Option(names = "--dry-run", description = "Print each PE's host, and start nothing.")
    boolean dryRun;

    @Option(
            names = {"--oversubscribe", "--allow-run-as-root"},
            description = "Accepted for compatibility with mpirun: both are always allowed.")
    boolean alwaysAllowed;

    @Option(
            names = {"-h", "--help"},
            description = "Print this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            description = "Print the version.")
    boolean version;

    /** The program and its arguments; after {@code -jar}, only the arguments. */
    List<String> words = List.of();

    /** Returns the first word if it can be one of the launcher's own commands, or an empty string. */
    String command() {
        return jar != null || classPath != null || words.isEmpty() ? "" : words.getFirst();
    }

    /** Returns the words after the first. */
    List<String> rest() {
        return words.subList(1, words.size());
    }
}
