package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.job.launch.JvmOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What tests of the real {@code jshmemrun} share: a scratch folder to run in, and the end of all that they start. */
abstract class Workbench {
    static final Path ROOT = Path.of(System.getProperty("project.root"));
    static final String SCRIPT = ROOT.resolve("jshmemrun").toString();
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String TEST_CLASSES =
            ROOT.resolve("launcher/target/test-classes").toString();

    /** A JVM option for short jobs, in which C2 takes more time than it saves. */
    static final String NO_C2 = "-XX:TieredStopAtLevel=1";

    final Map<String, String> environment = new HashMap<>();
    private final List<LauncherRun> runs = new ArrayList<>();

    @TempDir
    Path folder;

    /** Stands in for /dev/shm, so that a test sees its own litter only. */
    @TempDir
    Path shm;

    /** The first run makes the class cache, and says so where tests expect silence. */
    @BeforeAll
    static void runOnce(@TempDir Path scratch) throws IOException, InterruptedException {
        LauncherRun.start(new ProcessBuilder(SCRIPT, "--version"), scratch).exits(0);
    }

    @BeforeEach
    void chooseSharedMemoryFolder() {
        environment.put("JSHMEM_SHM_DIR", shm.toString());
    }

    @AfterEach
    void endWhatStillRuns() {
        runs.forEach(LauncherRun::kill);
    }

    LauncherRun start(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(SLURM|PBS|LSB|PE|SHMEM|JSHMEM)_.*"));
        builder.environment().putAll(environment);
        runs.add(LauncherRun.start(builder, folder));
        return runs.getLast();
    }

    LauncherRun start(String... command) throws IOException {
        return start(List.of(command));
    }

    LauncherRun jshmemrun(String... args) throws IOException {
        return start(concat(List.of(SCRIPT), List.of(args)));
    }

    /** Starts one of the {@link Scenarios}, without C2; {@code options} are the launcher's, parted by spaces. */
    LauncherRun scenario(String options, String... args) throws IOException {
        return start(scenarioCommand(options, args));
    }

    static List<String> scenarioCommand(String options, String... args) {
        List<String> launcher = concat(List.of(SCRIPT, "-J" + NO_C2), List.of(options.split(" ")));
        return concat(concat(launcher, List.of("-cp", TEST_CLASSES, Scenarios.class.getName())), List.of(args));
    }

    /** Returns the command of one PE for another launcher to start. */
    static List<String> plainJava(String... args) {
        String classPath = ROOT.resolve("launcher/target/lib/*") + ":" + TEST_CLASSES;
        return concat(
                List.of(JAVA, JvmOptions.OPENS, "-XX:+UseSerialGC", NO_C2, "-cp", classPath, Scenarios.class.getName()),
                List.of(args));
    }

    static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    Path script(String name, String body) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }

    /** Puts a stand-in for a command first on the PATH. */
    void standIn(String command, String body) throws IOException {
        script(command, body);
        environment.put("PATH", folder + ":" + ROOT + ":" + System.getenv("PATH"));
    }

    void signal(String name, long pid) throws IOException, InterruptedException {
        start("/bin/sh", "-c", "kill -" + name + " " + pid).exits(0);
    }

    /** Waits until the processes and the job's files are gone. */
    void awaitNoTrace(List<ProcessHandle> processes) throws Exception {
        assertThat(processes).isNotEmpty();
        LauncherRun.await(() ->
                processes.stream().noneMatch(Workbench::runs) && shm.toFile().list().length == 0);
    }

    /** An orphan stays a zombie where the first process reaps nobody, as in many containers. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && state(process.pid()) != 'Z';
    }

    /** Returns the kernel's letter for a process's state. */
    static char state(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
            return stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException gone) {
            return 'Z';
        }
    }
}
