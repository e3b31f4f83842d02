package io.jshmem.launcher;

import java.io.PrintStream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Prints the launcher's help. */
final class HelpCommand {
    private HelpCommand() {}

    static int print(PrintStream out) {
        CommandSpec command = CommandSpec.create().name("jshmemrun");
        command.parser().separator(" ");
        command.usageMessage()
                .sortOptions(false)
                .width(100)
                .customSynopsis(
                        "jshmemrun [options] Program.java [args]",
                        "       jshmemrun [options] -cp PATH Main [args]",
                        "       jshmemrun [options] -jar app.jar [args]",
                        "       jshmemrun [options] -p PATH -m MODULE[/CLASS] [args]",
                        "       jshmemrun [options] bench [bench options]     (see bench --help)",
                        "       jshmemrun compare FILE...                     (see compare --help)",
                        "       jshmemrun [options] info")
                .description("%nStarts an OpenSHMEM job: one JVM for each PE, on this host or on many.")
                .optionListHeading("%nOptions end at the program, and take one dash or two:%n")
                .footer(
                        "%nExamples:",
                        "  jshmemrun -np 4 Hello.java",
                        "  jshmemrun -np 2 bench --all --quick",
                        "  jshmemrun -np 8 --heap 2g -J-Xmx4g -jar solver.jar input.txt",
                        "  jshmemrun --hostfile hosts -N 4 -cp 'lib/*' org.example.Solver",
                        "  jshmemrun -np 2 --check --timeout 60 Hangs.java",
                        "%nExit status: the first failing PE's, or globalExit's; 2 for a wrong command line; 124 for --timeout.");
        for (LaunchOption option : LaunchOption.values()) {
            command.addOption(OptionSpec.builder(option.names.toArray(String[]::new))
                    .paramLabel(option.label)
                    .type(option.label.isEmpty() ? boolean.class : String.class)
                    .description(option.description)
                    .build());
        }
        new CommandLine(command).usage(out);
        return 0;
    }
}
