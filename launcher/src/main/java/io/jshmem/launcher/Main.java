package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.bench.compare.CompareCommand;
import io.jshmem.launcher.remote.Agent;
import java.util.List;
import picocli.CommandLine;

/** The entry point that the {@code jshmemrun} script runs. */
public final class Main {
    /** The exit status for a wrong command line, or a wrong file that it names. */
    static final int USAGE = 2;

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "jshmemrun: warning: %5$s%n");
        System.exit(run(List.of(args)));
    }

    private static int run(List<String> args) {
        Installation installation = Installation.find();
        if (args.equals(List.of(Agent.ARGUMENT))) {
            return Agent.serve(installation.version());
        }
        try {
            Options options = Arguments.parse(args);
            if (options.help) {
                new CommandLine(new Options()).usage(System.out);
                return 0;
            }
            if (options.version) {
                System.out.println("jshmem " + installation.version());
                return 0;
            }
            if (options.command().equals("compare")) {
                return CompareCommand.run(options.rest().toArray(String[]::new));
            }
            Launch launch = new Launch(options, installation, System.getenv());
            return switch (options.command()) {
                case "info" -> Info.print(installation, launch.settings(), System.out);
                default -> launch.run();
            };
        } catch (ShmemException e) {
            report(String.valueOf(e.getMessage()));
            return USAGE;
        }
    }

    static void report(String message) {
        System.err.println("jshmemrun: " + message);
    }
}
