package io.jshmem.launcher;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.launch.JarManifest;
import io.jshmem.runtime.job.launch.PeCommandLine;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/**
 * What the PEs run, from any of the forms of the command line.
 *
 * @param compiled a jar of a source program's classes; otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Program(List<String> classPath, byte[] compiled, String mainClass, List<String> args, List<String> jvmOptions) {
    private static final byte[] NOTHING = new byte[0];
    private static final String FORMS = "Program.java, -cp PATH Main, -jar app.jar, -p PATH -m MODULE";

    /**
     * {@code jvmOptions} are those that the PEs will see, of which a source program's compiler needs some.
     * {@code network} is whether the job is expected to use the network, and {@code fabric} whether that is libfabric.
     */
    static Program of(
            Options options, Installation installation, List<String> jvmOptions, boolean network, boolean fabric) {
        if (options.command().equals("bench")) {
            List<String> classPath =
                    join(installation.core(), installation.network(), installation.benchmarks(), List.of());
            return new Program(classPath, NOTHING, "io.jshmem.bench.BenchMain", options.rest(), List.of());
        }
        List<String> own = entries(options.classPath);
        ModulePath modules = options.modulePath != null || options.module != null
                ? ModulePath.around(entries(options.modulePath), installation)
                : null;
        List<String> needed = new ArrayList<>(modules == null ? List.of() : modules.jvmOptions(fabric));
        Supplier<List<String>> classPath = () -> modules == null ? around(own, installation, network) : own;
        if (options.module != null) {
            return new Program(
                    own, NOTHING, requireNonNull(modules).mainArgument(options.module), options.words, needed);
        }
        if (options.jar != null) {
            JarManifest jar = JarManifest.read(options.jar);
            own.addFirst(absolute(options.jar.toString()));
            needed.addAll(jar.jvmOptions());
            return new Program(classPath.get(), NOTHING, jar.mainClass(), options.words, needed);
        }
        if (options.words.isEmpty()) {
            throw new ShmemException("name a program: " + FORMS + " or bench; see jshmemrun --help");
        }
        String first = options.words.getFirst();
        if (first.endsWith(".java")) {
            if (!Files.isRegularFile(Path.of(first))) {
                throw new ShmemException("there is no source file " + first);
            }
            SourceCompiler compiler = new SourceCompiler(
                    Path.of(first),
                    classPath.get(),
                    Stream.concat(needed.stream(), jvmOptions.stream()).toList());
            byte[] jar = compiler.compile();
            own.addFirst(PeCommandLine.PROGRAM_JAR);
            return new Program(classPath.get(), jar, compiler.mainClass(), options.rest(), needed);
        }
        if ((options.classPath == null && modules == null) || !SourceVersion.isName(first.replace('/', '.'))) {
            throw new ShmemException("'" + first + "' is not a program; write " + FORMS + ", bench, compare or info");
        }
        return new Program(classPath.get(), NOTHING, first, options.rest(), needed);
    }

    private static List<String> entries(@Nullable String path) {
        List<String> entries = new ArrayList<>();
        for (String entry : path == null ? new String[0] : path.split(File.pathSeparator, -1)) {
            entries.add(absolute(entry));
        }
        return entries;
    }

    /** Paths are relative to the launcher's working directory, not to that of the PEs. */
    private static String absolute(String entry) {
        return Path.of(entry).toAbsolutePath().toString();
    }

    /** A program's own versions of the libraries take precedence. Without any, a job that needs Aeron has it first, as its class cache does. */
    private static List<String> around(List<String> own, Installation installation, boolean network) {
        return !network || hasNetworkLibraries(own)
                ? join(installation.core(), own, installation.network(), installation.libraries())
                : join(installation.core(), installation.network(), own, installation.libraries());
    }

    private static boolean hasNetworkLibraries(List<String> classPath) {
        try {
            List<URL> urls = new ArrayList<>();
            for (String entry : classPath) {
                File file = new File(entry);
                File[] files = file.getName().equals("*")
                        ? requireNonNull(file.getParentFile()).listFiles()
                        : new File[] {file};
                for (File found : files == null ? new File[0] : files) {
                    urls.add(found.toURI().toURL());
                }
            }
            try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
                return loader.findResource("org/agrona/DirectBuffer.class") != null
                        || loader.findResource("io/aeron/Aeron.class") != null;
            }
        } catch (IOException unreadable) {
            return true;
        }
    }

    private static List<String> join(List<String> first, List<String> second, List<String> third, List<String> fourth) {
        return Stream.of(first, second, third, fourth).flatMap(List::stream).toList();
    }
}
