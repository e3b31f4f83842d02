package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A modular program with the runtime and its dependencies on the module path. */
@Tag("system")
class ModulePathIT extends Workbench {
    private static final Path BIN = Path.of(System.getProperty("java.home"), "bin");

    @Test
    void threadsUdpChildJobsAndTheLauncherWork() throws Exception {
        Files.createDirectories(folder.resolve("src/app"));
        Files.writeString(folder.resolve("src/module-info.java"), "module app { requires io.jshmem.runtime; }");
        Files.writeString(folder.resolve("src/app/Main.java"), """
                package app;
                import io.jshmem.*;
                public class Main {
                    public static void main(String[] args) {
                        ShmemProgram sum = shmem -> IO.println(shmem.transport() + " " + shmem.world().reduce(ReduceOp.SUM, 1L));
                        if (args.length == 0) {
                            Shmem.run(sum);
                        } else {
                            Shmem.runThreads(3, ShmemConfig.defaults().withTransport("udp"), sum);
                            IO.print(ShmemJob.of(2, Main.class).run().output());
                        }
                    }
                }
                """);
        String modules;
        try (Stream<Path> jars = Files.list(ROOT.resolve("launcher/target/lib"))) {
            modules = jars.filter(jar ->
                            jar.getFileName().toString().matches("(jshmem-(api|runtime)|aeron|agrona|jspecify).*"))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
        start(BIN.resolve("javac").toString(), "-p", modules, "-d", "out", "src/module-info.java", "src/app/Main.java")
                .exits(0);
        String java = BIN.resolve("java").toString();
        String path = modules + File.pathSeparator + folder.resolve("out");
        String flag = "--add-opens java.base/jdk.internal.misc=org.agrona";

        assertThat(start(java, "-p", path, "-m", "app/app.Main", "parent")
                        .exits(1)
                        .err())
                .contains(flag);
        LauncherRun run = start(java, flag.replace(' ', '='), "-p", path, "-m", "app/app.Main", "parent")
                .exits(0);
        assertThat(run.lines()).containsExactlyInAnyOrder("udp 3", "udp 3", "udp 3", "shm 2", "shm 2");
        assertThat(run.err()).isEmpty();

        script("login", "shift; cd /; exec /bin/sh -c \"$*\"");
        LauncherRun launched =
                jshmemrun("--iface lo --launch-agent ./login -H localhost,far -p out -m app/app.Main".split(" "));
        assertThat(launched.exits(0).lines()).containsExactly("net 2", "net 2");
        assertThat(launched.err()).isEmpty();

        Files.writeString(
                folder.resolve("User.java"),
                "void main() { IO.println(ModuleLayer.boot().findModule(\"app\").get()); io.jshmem.Shmem.run(_ -> {}); }");
        assertThat(jshmemrun("-np 1 -p out -J--add-modules=app User.java".split(" "))
                        .exits(0)
                        .lines())
                .containsExactly("module app");
    }
}
