package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.bootstrap.LaunchInfo;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The processes of one job's PEs on this host, and the server that they connect to. */
public final class PeProcesses implements AutoCloseable {
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(20);

    /**
     * Each PE needs two pipes and a control connection. The spare ones are for starting a process, listening and
     * loading classes.
     */
    private static final int DESCRIPTORS_PER_PE = 3;

    private static final int SPARE_DESCRIPTORS = 11;

    private static final String JAR = "program.jar";
    private static final String OPTIONS = "options";
    private static final String SECRET = "secret";
    private static final String SOCKET_DIRECTORY = "control";

    /**
     * Which of a job's PEs run on this host.
     *
     * @param address an address of the host that other hosts can reach
     */
    public record Share(List<Integer> pes, int nPes, InetAddress address, String hostName) {}

    /** Receives the output and the exits of the processes, on a thread for each. */
    public interface Observer {
        void onOutput(int pe, OutputSink.Stream stream, byte[] text);

        void onExit(int pe, int status);
    }

    private final PeCommandLine command;
    private final JobSecret secret;
    private final String jobId = JobSecret.newJobId();
    private final long addressSpace = ProcessLimits.addressSpaceLimit();
    private final Observer observer;
    private final OrphanReaper reaper;
    private final Settings settings;
    private final Path shmDirectory;
    private final List<DebuggerProxy> debuggers = new CopyOnWriteArrayList<>();
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<Thread> watchers = new CopyOnWriteArrayList<>();
    private volatile @Nullable SharedMemoryFileOwner fileOwner;
    private volatile @Nullable ControlServer server;

    /** Creates an empty group of processes, which will delete the job's files in the shared-memory directory. */
    public PeProcesses(PeCommandLine command, JobSecret secret, Settings settings, Observer observer)
            throws IOException {
        this.command = command;
        this.secret = secret;
        this.observer = observer;
        this.settings = settings;
        this.shmDirectory = settings.shmDirectory().toAbsolutePath();
        this.reaper = new OrphanReaper(shmDirectory.resolve("jshmem-" + jobId + "-"));
    }

    /** Starts the PEs, whose frames {@code handler} gets on {@code executor}. PE 0 reads {@code input}, and the others have an empty input. */
    public void start(Share host, ProcessBuilder.Redirect input, Executor executor, ControlConnection.Handler handler)
            throws IOException {
        List<Integer> pes = host.pes();
        if (!Files.isDirectory(Path.of(command.directory()))) {
            throw new IOException("there is no working directory " + command.directory() + "; choose one with --wdir");
        }
        if (!Files.isWritable(shmDirectory)) {
            throw new IOException("cannot write to " + shmDirectory + "; set shm.dir to a directory for heap files");
        }
        ProcessLimits.requireDescriptors(descriptors(pes.size()), "starting " + pes.size() + " PEs");
        SharedMemoryFileOwner files = SharedMemoryFileOwner.open(shmDirectory, jobId, "launcher");
        fileOwner = files;
        if (command.programJar().length > 0) {
            Files.write(Files.createFile(files.file(JAR), SharedMemoryFileOwner.ownerOnly()), command.programJar());
        }
        // These options go in a file, because on the command line they would hide the program's arguments from ps and
        // from ProcessHandle.
        Files.write(
                Files.createFile(files.file(OPTIONS), SharedMemoryFileOwner.ownerOnly()), JitInliningOptions.OPTIONS);
        Files.writeString(Files.createFile(files.file(SECRET), SharedMemoryFileOwner.ownerOnly()), secret.text());
        ControlServer listening = listen(files, executor, handler);
        server = listening;
        long javaHeapBytes = javaHeapBytes(host);
        List<String> cpuSets = command.binding().cpuSets(command.cpusEach());
        int share = Math.clamp(
                Runtime.getRuntime().availableProcessors() / pes.size(),
                1,
                command.cpusEach() > 0 ? command.cpusEach() : Integer.MAX_VALUE);
        for (int pe : pes) {
            LaunchInfo info =
                    new LaunchInfo(pe, host.nPes(), jobId, listening.address(), host.address(), host.hostName());
            String cpus = cpuSets.isEmpty() ? "" : cpuSets.get(processes.size() % cpuSets.size());
            List<String> line = commandLine(
                    info, cpus.isEmpty() ? share : Math.min(share, cpus.split(",").length), javaHeapBytes, files);
            if (!cpus.isEmpty()) {
                line.addAll(0, List.of("taskset", "-c", cpus));
            }
            ProcessBuilder builder = new ProcessBuilder(line)
                    .directory(new File(command.directory()))
                    .redirectInput(pe == 0 ? input : noInput());
            builder.environment().putAll(command.environment());
            JvmSizing.limitArenas(builder.environment(), addressSpace);
            // That secret is for jobs under other launchers, and must not reach this job's recordings.
            builder.environment().remove(Setting.SECRET.variable());
            watch(pe, builder.start());
        }
    }

    /**
     * Listens on a socket in a private directory, where no frame needs a signature: loading the JDK's HMAC would slow the start of every JVM.
     * A socket's path has at most about 100 bytes, and some file systems hold no sockets. The PEs then connect over loopback, as agents do over the network.
     */
    private ControlServer listen(SharedMemoryFileOwner files, Executor executor, ControlConnection.Handler handler)
            throws IOException {
        Duration timeout = settings.duration(Setting.CONTROL_TIMEOUT);
        Path socket = files.createDirectory(SOCKET_DIRECTORY).resolve("s");
        try {
            return new ControlServer(UnixDomainSocketAddress.of(socket), secret, timeout, executor, handler);
        } catch (SocketException noSocketThere) {
            return new ControlServer(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), secret, timeout, executor, handler);
        }
    }

    /** Returns how many more descriptors a process needs to run so many PEs. */
    public static int descriptors(int pes) {
        return DESCRIPTORS_PER_PE * pes + SPARE_DESCRIPTORS;
    }

    /**
     * Describes a failure to start. The message of a subclass is often only a path, so the class's name is included.
     */
    public static String explain(IOException failure) {
        return failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    static ProcessBuilder.Redirect noInput() {
        return ProcessBuilder.Redirect.from(new File("/dev/null"));
    }

    private long javaHeapBytes(Share host) {
        int pes = host.pes().size();
        MemoryLimit memory = MemoryLimit.ofThisProcess(host.hostName());
        long heapBytes = memory.defaultHeapBytes(pes);
        if (settings.isSet(Setting.HEAP_SIZE)) {
            heapBytes = MemoryLimit.counts(shmDirectory) ? settings.bytes(Setting.HEAP_SIZE) : 0;
        }
        return memory.javaHeapBytes(pes, heapBytes);
    }

    private List<String> commandLine(LaunchInfo info, int cpus, long javaHeapBytes, SharedMemoryFileOwner files)
            throws IOException {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(JvmSizing.options(cpus, javaHeapBytes, addressSpace, command.optionsHere().stream()));
        line.add("@" + files.file(OPTIONS));
        line.addAll(command.jvm().commandLine(command.environmentHere(), Path.of(command.directory())));
        if (command.debugPort() > 0) {
            DebuggerProxy debugger = new DebuggerProxy(
                    command.debugPort() + info.pe(),
                    (stream, text) -> observer.onOutput(info.pe(), stream, (text + "\n").getBytes(UTF_8)));
            debuggers.add(debugger);
            line.add(debugger.jvmOption());
        }
        line.addAll(info.jvmOptions());
        line.add("-D" + LaunchInfo.SECRET_FILE_PROPERTY + "=" + files.file(SECRET));
        line.add("-cp");
        List<String> classPath = new ArrayList<>(command.classPath());
        classPath.replaceAll(entry ->
                entry.equals(PeCommandLine.PROGRAM_JAR) ? files.file(JAR).toString() : entry);
        line.add(String.join(File.pathSeparator, classPath));
        line.add(command.mainClass());
        line.addAll(command.args());
        return line;
    }

    private void watch(int pe, Process process) {
        reaper.watch(process);
        processes.add(process);
        boolean prompt = pe == 0 && command.interactive();
        OutputLinePump out = new OutputLinePump(
                process.getInputStream(), prompt, text -> observer.onOutput(pe, OutputSink.Stream.OUT, text));
        OutputLinePump err = new OutputLinePump(
                process.getErrorStream(), prompt, text -> observer.onOutput(pe, OutputSink.Stream.ERR, text));
        watchers.add(DaemonThreads.start("jshmem-pe-" + pe, () -> {
            while (!awaitExit(process)) {
                // There is no limit on how long a PE runs.
            }
            reaper.forget(process);
            observer.onExit(pe, process.exitValue());
            out.drain();
            err.drain();
        }));
    }

    /** Returns whether a process ended within a generous timeout. Preserves the caller's interrupt flag. */
    static boolean awaitExit(Process process) {
        return Uninterruptibly.await(process::waitFor, EXIT_TIMEOUT);
    }

    /** Returns the standard input of the first PE that was started. */
    public OutputStream input() {
        return processes.getFirst().getOutputStream();
    }

    public void signal(ProcessSignal signal) {
        // Process.destroy would also close the pipes, and lose the PE's last output.
        switch (signal) {
            case QUIT, USR1, STOP, CONT -> reaper.signalAll(signal);
            case TERM -> processes.forEach(process -> process.toHandle().destroy());
            case KILL -> processes.forEach(process -> process.toHandle().destroyForcibly());
        }
    }

    /** Kills the remaining processes, waits until all output has been consumed, and deletes the job's files. */
    @Override
    public void close() {
        signal(ProcessSignal.KILL);
        for (int i = 0; i < watchers.size(); i++) {
            // A process that survives SIGKILL is stuck in the kernel, so its output is not waited for.
            boolean exited = awaitExit(processes.get(i));
            while (exited && !DaemonThreads.join(watchers.get(i), EXIT_TIMEOUT)) {
                // The reader of the output, such as a pager, may take any time.
            }
        }
        debuggers.forEach(DebuggerProxy::close);
        ControlServer listening = server;
        if (listening != null) {
            listening.close();
        }
        SharedMemoryFileOwner files = fileOwner;
        if (files != null) {
            files.close();
        }
        reaper.close();
    }
}
