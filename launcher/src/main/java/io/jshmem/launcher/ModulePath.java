package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.launch.PeCommandLine;
import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The module path of a program that has one. jshmem is on it too, because a named module cannot read the class path. */
record ModulePath(List<String> entries) {
    /** jshmem's jars come first, so that they match the launcher. A program's own versions of the libraries take precedence. */
    static ModulePath around(List<String> own, Installation installation) {
        return new ModulePath(Stream.of(installation.core(), own, installation.network(), installation.libraries())
                .flatMap(List::stream)
                .toList());
    }

    /** jshmem's modules are added by name, for code that declares no dependencies. */
    List<String> jvmOptions(boolean fabric) {
        return Stream.concat(
                        Stream.of(
                                PeCommandLine.MODULE_PATH + String.join(File.pathSeparator, entries),
                                "--add-modules=io.jshmem.runtime,io.jshmem.array",
                                "--add-opens=java.base/jdk.internal.misc=org.agrona"),
                        fabric ? Stream.of("--enable-native-access=io.jshmem.fabric") : Stream.empty())
                .toList();
    }

    /** Returns the word that makes {@code java} run {@code MODULE} or {@code MODULE/CLASS}, or throws if it could not. */
    String mainArgument(String target) {
        String name = target.split("/", 2)[0];
        ModuleReference module;
        try {
            module = ModuleFinder.compose(
                            ModuleFinder.ofSystem(),
                            ModuleFinder.of(entries.stream().map(Path::of).toArray(Path[]::new)))
                    .find(name)
                    .orElseThrow(() -> new ShmemException(
                            "there is no module '" + name + "' on the module path; name its jar or directory with -p"));
        } catch (FindException e) {
            throw new ShmemException(
                    "cannot read the module path: " + e.getMessage()
                            + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()),
                    e);
        }
        if (name.equals(target) && module.descriptor().mainClass().isEmpty()) {
            throw new ShmemException("the module " + name + " has no main class; write -m " + name + "/CLASS");
        }
        return "--module=" + target;
    }
}
