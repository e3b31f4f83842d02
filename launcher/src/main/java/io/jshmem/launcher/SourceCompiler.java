package io.jshmem.launcher;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import io.jshmem.ShmemException;
import io.jshmem.spi.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles a source program once, in memory, into a jar that is sent to each host. As with {@code java Program.java}, the
 * program may use other source files of its directory tree.
 */
final class SourceCompiler {
    private static final List<String> OPTIONS = List.of("-g", "-proc:none", "-Xlint:-options", "-Xprefer:source");

    /** The options that mean the same to the JVM and to the compiler. */
    private static final String SHARED = "(--add-modules|--add-exports|--module-path|--upgrade-module-path|-p)";

    private final List<String> options = new ArrayList<>(OPTIONS);
    private final Path source;
    private final List<String> classPath;
    private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    private String mainClass = "";

    SourceCompiler(Path source, List<String> classPath, List<String> jvmOptions) {
        for (int i = 0; i < jvmOptions.size(); i++) {
            String option = jvmOptions.get(i);
            if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "--source", Integer.toString(Runtime.version().feature())));
            } else if (option.matches(SHARED + "=.*")) {
                options.add(option);
            } else if (option.matches(SHARED) && i + 1 < jvmOptions.size()) {
                options.addAll(jvmOptions.subList(i, i + 2));
            }
        }
        this.source = source;
        this.classPath = classPath;
    }

    /** Returns the jar, or throws with the compiler's messages. */
    byte[] compile() {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw new ShmemException("this Java has no compiler for " + source + "; use a JDK, or run a jar");
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, null, StandardCharsets.UTF_8)) {
            Iterable<? extends JavaFileObject> units = List.of(new ProgramSource(source));
            JavacTask parser =
                    (JavacTask) javac.getTask(null, files, new DiagnosticCollector<>(), options, null, units);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName =
                    unit.getPackageName() == null ? "" : unit.getPackageName().toString();
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, expandedClassPath());
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(packageName)));
            if (!javac.getTask(null, inMemory(files), diagnostics, options, null, units)
                    .call()) {
                List<String> errors = diagnostics.getDiagnostics().stream()
                        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                        .map(Object::toString)
                        .toList();
                throw new ShmemException(
                        source + " does not compile:\n" + String.join("\n", errors) + hint(errors.toString()));
            }
            mainClass = (packageName.isEmpty() ? "" : packageName + ".") + mainClassIn(unit);
            return jar();
        } catch (IOException e) {
            throw new ShmemException("cannot read " + source + " as UTF-8: " + e, e);
        } catch (IllegalArgumentException e) {
            throw new ShmemException("the compiler refuses one of the JVM's options: " + e.getMessage(), e);
        }
    }

    private static String hint(String errors) {
        Matcher module = Pattern.compile("module (jdk\\.incubator\\.\\w+)").matcher(errors);
        return (errors.contains("--enable-preview") ? "\nGive jshmemrun the option -J--enable-preview" : "")
                + (module.find() ? "\nGive jshmemrun the option -J--add-modules=" + module.group(1) : "");
    }

    /** Returns the class to run, once compiled. */
    String mainClass() {
        return mainClass;
    }

    /** Takes the first class that declares a main method, or else the first class, which may inherit one. */
    private String mainClassIn(CompilationUnitTree unit) {
        return unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .min(Comparator.comparing(type -> type.getMembers().stream()
                        .noneMatch(member -> member instanceof MethodTree method
                                && method.getName().contentEquals("main"))))
                .orElseThrow(() -> new ShmemException(source + " has no class and no main method"))
                .getSimpleName()
                .toString();
    }

    private Path sourceRoot(String packageName) {
        Path directory = source.toAbsolutePath().resolveSibling("").normalize();
        String packagePath = packageName.replace('.', '/');
        return !packageName.isEmpty() && directory.endsWith(packagePath)
                ? directory
                        .resolve("../".repeat(Path.of(packagePath).getNameCount()))
                        .normalize()
                : directory;
    }

    /** The java command expands {@code lib/*}; the compiler's API does not. */
    private List<Path> expandedClassPath() throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath) {
            Path path = Path.of(entry);
            if (path.endsWith("*") && Files.isDirectory(path.resolveSibling(""))) {
                try (Stream<Path> inside = Files.list(path.resolveSibling(""))) {
                    inside.filter(file -> file.toString().endsWith(".jar")).forEach(entries::add);
                }
            } else {
                entries.add(path);
            }
        }
        return entries;
    }

    private byte[] jar() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes)) {
            for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey().replace('.', '/') + ".class"));
                entry.getValue().writeTo(jar);
            }
        }
        return bytes.toByteArray();
    }

    /** The program's file, whose public class need not have its name. */
    private static final class ProgramSource extends SimpleJavaFileObject {
        private final String name;
        private final String text;

        ProgramSource(Path file) throws IOException {
            super(file.toUri(), Kind.SOURCE);
            name = file.toString();
            text = TextFiles.read(file);
            if (text.contains("\uFFFD")) {
                // Replacing malformed bytes would change the program. Strict decoding throws if there are any.
                String _ = Files.readString(file);
            }
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }

    private JavaFileManager inMemory(StandardJavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {

            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, _ -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
