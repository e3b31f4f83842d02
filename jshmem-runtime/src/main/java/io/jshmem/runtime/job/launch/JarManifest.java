package io.jshmem.runtime.job.launch;

import io.jshmem.ShmemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * What {@code java -jar} would take from a jar's manifest. PEs are started with a class path instead, so that the jar
 * need not hold jshmem.
 */
public record JarManifest(String mainClass, List<String> jvmOptions) {
    public static JarManifest read(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new ShmemException("there is no jar file " + jar);
        }
        Attributes attributes;
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new ShmemException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
        }
        String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new ShmemException(
                    jar + " has no Main-Class in its manifest; put it on the class path and name the class");
        }
        List<String> options = new ArrayList<>();
        for (String name : List.of("Add-Opens", "Add-Exports")) {
            String packages = attributes.getValue(name);
            if (packages != null && !packages.isBlank()) {
                for (String opened : packages.strip().split("\\s+")) {
                    options.add("--" + name.toLowerCase(Locale.ROOT) + "=" + opened + "=ALL-UNNAMED");
                }
            }
        }
        if (attributes.getValue("Enable-Native-Access") != null) {
            options.add("--enable-native-access=ALL-UNNAMED");
        }
        return new JarManifest(mainClass.strip(), options);
    }
}
