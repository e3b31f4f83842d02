package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.bench.compare.CompareCommand;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.launcher.remote.Agent;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.StandardStreams;
import io.jshmem.runtime.settings.BuildId;
import java.io.FileDescriptor;
import java.nio.file.InvalidPathException;
import java.util.List;

/** The entry point that the {@code jshmemrun} script runs. */
public final class Main {

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "jshmemrun: warning: %5$s%n");

        StandardStreams.install();
        int status = run(List.of(args));
        if (status == 0 && System.out.checkError()) {
            report("cannot write the standard output; its disk may be full, or its reader has closed it");
            status = JobOutcome.FAILED;
        }
        System.exit(status);
    }

    private static int run(List<String> args) {
        Installation installation = Installation.find();
        try {
            if (!args.isEmpty() && args.getFirst().equals(Agent.ARGUMENT)) {
                return Agent.serve(installation.pathMapping());
            }
            Options options = ArgumentParser.parse(args);
            if (options.help) {
                return HelpCommand.print(System.out);
            }
            if (options.version) {
                System.out.println("jshmem " + BuildId.CURRENT);
                return 0;
            }
            if (options.command().equals("compare")) {
                return CompareCommand.run(
                        options.rest().toArray(String[]::new),
                        HtmlReport::write,
                        StandardStreams.output(FileDescriptor.out));
            }
            RunCommand launch = new RunCommand(options, installation, System.getenv());
            return switch (options.command()) {
                case "info" -> InfoCommand.print(installation, launch.settings(), launch.exported(), System.out);
                default -> launch.run();
            };
        } catch (ShmemException e) {
            report(String.valueOf(e.getMessage()));
            return JobOutcome.USAGE;
        } catch (InvalidPathException e) {
            report("this locale cannot encode the name " + e.getInput() + "; set LC_ALL=C.UTF-8, or use ASCII");
            return JobOutcome.USAGE;
        }
    }

    static void report(String message) {
        System.err.println(reported(message));
    }

    static String reported(String message) {
        return "jshmemrun: " + message;
    }
}
