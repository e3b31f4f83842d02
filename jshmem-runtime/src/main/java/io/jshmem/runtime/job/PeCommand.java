package io.jshmem.runtime.job;

import java.util.List;
import java.util.Map;

/**
 * How every PE's JVM is started, on whatever host.
 *
 * @param classPath its entries; {@link #PROGRAM_JAR} stands for {@code programJar}
 * @param programJar a compiled source program, which each host stores for the length of the job; or nothing
 * @param environment what is added to the environment of the process that starts the PEs
 * @param directory the PEs' working directory
 * @param debugPort PE 0's debugger port, or 0 for none
 * @param interactive whether someone watches PE 0, so that its prompts and progress bars must not wait for a line end
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record PeCommand(
        List<String> jvmOptions,
        List<String> classPath,
        byte[] programJar,
        String mainClass,
        List<String> args,
        Map<String, String> environment,
        String directory,
        Binding binding,
        int debugPort,
        boolean interactive) {
    public static final String PROGRAM_JAR = "<program>";
}
