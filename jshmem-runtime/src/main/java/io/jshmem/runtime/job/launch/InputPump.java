package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** A thread that passes the launcher's standard input on to PE 0. */
public final class InputPump {
    private static final int PIECE_BYTES = 64 << 10;
    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;

    /** The way to PE 0. */
    public interface Sink {
        /** Takes the next piece, which is empty at the end of the input. It throws once the PE no longer reads. */
        void write(byte[] piece) throws IOException;
    }

    private InputPump() {}

    public static void start(Sink pe, JobSupervisor.Context job) {
        DaemonThreads.start("jshmem-input", () -> pump(System.in, Path.of("/dev/stdin"), pe, job::onInputFailure));
    }

    /** After a failure the PE's input stays open, so that it never takes a part for the whole. */
    static void pump(InputStream source, Path file, Sink pe, Consumer<String> onFailure) {
        byte[] buffer = new byte[PIECE_BYTES];
        for (boolean begun = false; ; begun = true) {
            int count = 0;
            try {
                count = Math.max(0, source.read(buffer));
            } catch (IOException e) {
                if (losesData(file, begun)) {
                    onFailure.accept("cannot read the standard input for PE 0: " + e.getMessage()
                            + "; if the program needs none, add </dev/null");
                    return;
                }
            }
            try {
                pe.write(Arrays.copyOf(buffer, count));
            } catch (IOException noLongerRead) {
                return;
            }
            if (count == 0) {
                return;
            }
        }
    }

    /** A job in the background may not read its terminal, nor one under nohup its /dev/null. Neither loses data by that. */
    private static boolean losesData(Path file, boolean begun) {
        try {
            return ((int) Files.getAttribute(file, "unix:mode") & FILE_TYPE_BITS) != CHARACTER_DEVICE;
        } catch (IOException unknownKind) {
            return begun;
        }
    }
}
