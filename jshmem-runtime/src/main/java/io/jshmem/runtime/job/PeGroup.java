package io.jshmem.runtime.job;

import io.jshmem.runtime.boot.Ticket;
import io.jshmem.runtime.control.Secret;
import io.jshmem.runtime.control.Threads;
import io.jshmem.runtime.host.ProcessLimits;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** The processes of one job's PEs on this host. */
public final class PeGroup implements AutoCloseable {
    private static final Duration EXIT_LIMIT = Duration.ofSeconds(20);

    /** Two pipes and a control connection; and what starting a process, listening and loading classes take in passing. */
    private static final int DESCRIPTORS_A_PE = 3;

    private static final int SPARE_DESCRIPTORS = 10;

    /** Hears from the processes, on their own threads. */
    public interface Observer {
        void onOutput(int pe, Output.Stream stream, byte[] text);

        void onExit(int pe, int status);
    }

    private final PeCommand command;
    private final Secret secret;
    private final Observer observer;
    private final Reaper reaper;
    private final Path programJar;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<Thread> watchers = new CopyOnWriteArrayList<>();

    /** Makes an empty group, which will delete the job's files in {@code shmDirectory}. */
    public PeGroup(PeCommand command, Secret secret, Path shmDirectory, Observer observer) throws IOException {
        this.command = command;
        this.secret = secret;
        this.observer = observer;
        Path prefix = Path.of(command.directory()).resolve(shmDirectory).resolve("jshmem-" + secret.jobId() + "-");
        this.programJar = Path.of(prefix + "program-" + ProcessHandle.current().pid() + ".jar");
        this.reaper = new Reaper(prefix);
    }

    /** Starts a PE for each ticket. PE 0 reads {@code input}; the others read nothing. */
    public void start(List<Ticket> tickets, ProcessBuilder.Redirect input) throws IOException {
        if (!Files.isDirectory(Path.of(command.directory()))) {
            throw new IOException("there is no working directory " + command.directory() + "; choose one with --wdir");
        }
        if (!Files.isWritable(programJar.resolveSibling(""))) {
            throw new IOException(
                    "cannot write to " + programJar.getParent() + "; set shm.dir to a folder for heap files");
        }
        if (command.programJar().length > 0) {
            Files.createFile(
                    programJar, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.write(programJar, command.programJar());
        }
        ProcessLimits.requireDescriptors(descriptors(tickets.size()), "starting " + tickets.size() + " PEs");
        List<String> cpuSets = command.binding().cpuSets();
        int share = Math.max(1, Runtime.getRuntime().availableProcessors() / tickets.size());
        for (Ticket ticket : tickets) {
            String cpus = cpuSets.isEmpty() ? "" : cpuSets.get(processes.size() % cpuSets.size());
            List<String> line = commandLine(ticket, cpus.isEmpty() ? share : Math.min(share, cpus.split(",").length));
            if (!cpus.isEmpty()) {
                line.addAll(0, List.of("taskset", "-c", cpus));
            }
            ProcessBuilder builder = new ProcessBuilder(line)
                    .directory(new File(command.directory()))
                    .redirectInput(ticket.pe() == 0 ? input : noInput());
            builder.environment().putAll(command.environment());
            builder.environment().put(Ticket.SECRET_VARIABLE, secret.text());
            watch(ticket.pe(), builder.start());
        }
    }

    /** Returns how many more descriptors a process needs to run so many PEs. */
    public static int descriptors(int pes) {
        return DESCRIPTORS_A_PE * pes + SPARE_DESCRIPTORS;
    }

    /** Words a failure to start. A subclass's message is often only a path, so its name is kept. */
    public static String explain(IOException failure) {
        return failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    static ProcessBuilder.Redirect noInput() {
        return ProcessBuilder.Redirect.from(new File("/dev/null"));
    }

    private List<String> commandLine(Ticket ticket, int cpus) {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(command.environment());
        line.addAll(JvmShare.options(cpus, JvmOptions.withImplied(command.jvmOptions(), environment)));
        line.addAll(Inlining.OPTIONS);
        line.addAll(command.jvmOptions());
        if (command.debugPort() > 0) {
            line.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:"
                    + (command.debugPort() + ticket.pe()));
        }
        line.add(ticket.jvmOption());
        line.add("-cp");
        List<String> classPath = new ArrayList<>(command.classPath());
        classPath.replaceAll(entry -> entry.equals(PeCommand.PROGRAM_JAR) ? programJar.toString() : entry);
        line.add(String.join(File.pathSeparator, classPath));
        line.add(command.mainClass());
        line.addAll(command.args());
        return line;
    }

    private void watch(int pe, Process process) {
        reaper.watch(process);
        processes.add(process);
        boolean prompt = pe == 0 && command.interactive();
        LinePump out =
                new LinePump(process.getInputStream(), prompt, text -> observer.onOutput(pe, Output.Stream.OUT, text));
        LinePump err =
                new LinePump(process.getErrorStream(), prompt, text -> observer.onOutput(pe, Output.Stream.ERR, text));
        watchers.add(Threads.start("jshmem-pe-" + pe, () -> {
            while (!awaitExit(process)) {
                // A PE runs for as long as it likes.
            }
            reaper.forget(process);
            observer.onExit(pe, process.exitValue());
            out.drain();
            err.drain();
        }));
    }

    /** Returns whether a process ended within a generous limit. Keeps the caller's interrupt flag. */
    static boolean awaitExit(Process process) {
        boolean interrupted = Thread.interrupted();
        try {
            return process.waitFor(EXIT_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return awaitExit(process);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the standard input of the first PE that was started. */
    public OutputStream input() {
        return processes.getFirst().getOutputStream();
    }

    public void signal(Signal signal) {
        // Process.destroy would also close the pipes, and lose the PE's last words.
        switch (signal) {
            case QUIT -> reaper.quitAll();
            case TERM -> processes.forEach(process -> process.toHandle().destroy());
            case KILL -> processes.forEach(process -> process.toHandle().destroyForcibly());
        }
    }

    /** Kills what still runs, waits until all output has been taken, and deletes the job's files. */
    @Override
    public void close() {
        signal(Signal.KILL);
        for (int i = 0; i < watchers.size(); i++) {
            // A process that not even SIGKILL ends is stuck in the kernel, and is left to it.
            boolean exited = awaitExit(processes.get(i));
            while (exited && !Threads.join(watchers.get(i), EXIT_LIMIT)) {
                // Whoever reads the output, such as a pager, sets the pace.
            }
        }
        reaper.close();
    }
}
