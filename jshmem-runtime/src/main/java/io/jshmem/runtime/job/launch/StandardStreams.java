package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.ProcFiles;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * The launcher's standard streams, which wait even if an earlier program has left their pipe or terminal non-blocking. The JDK's
 * streams then throw, without saying how much was written, whereas its channels return a count.
 */
public final class StandardStreams {
    private static final long FIRST_PAUSE_NS = 50_000;
    private static final long LAST_PAUSE_NS = 20_000_000;

    /** The JDK keeps a native buffer of the largest write for each thread. */
    private static final int MAX_WRITE_BYTES = 64 << 10;

    private static final int O_NONBLOCK = 0x800;

    private StandardStreams() {}

    /** Replaces {@code System.in}, {@code System.out} and {@code System.err}. */
    public static void install() {
        System.setIn(new Input(new FileInputStream(FileDescriptor.in).getChannel()));
        System.setOut(new PrintStream(output(FileDescriptor.out), true, System.out.charset()));
        System.setErr(new PrintStream(output(FileDescriptor.err), true, System.err.charset()));
    }

    /** Returns an unbuffered stream that, unlike a {@link PrintStream}, throws when it fails. */
    public static OutputStream output(FileDescriptor descriptor) {
        return new Output(new FileOutputStream(descriptor).getChannel());
    }

    /** Returns how PE 0 gets this process's input: directly, or through a pipe if its own reads would fail. */
    public static ProcessBuilder.Redirect inputOfLocalPe() {
        for (String line : ProcFiles.lines(Path.of("/proc/self/fdinfo/0"))) {
            if (line.startsWith("flags:")
                    && (Long.parseLong(line.substring("flags:".length()).strip(), 8) & O_NONBLOCK) != 0) {
                return ProcessBuilder.Redirect.PIPE;
            }
        }
        return ProcessBuilder.Redirect.INHERIT;
    }

    /** Pauses, and returns the length of the next pause. */
    private static long pause(long pauseNs) {
        LockSupport.parkNanos(pauseNs);
        return Math.min(LAST_PAUSE_NS, 2 * pauseNs);
    }

    private static final class Input extends InputStream {
        private final FileChannel channel;

        Input(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer into = ByteBuffer.wrap(bytes, offset, length);
            for (long pauseNs = FIRST_PAUSE_NS; ; pauseNs = pause(pauseNs)) {
                int count = channel.read(into);
                if (count != 0 || length == 0) {
                    return count;
                }
            }
        }
    }

    private static final class Output extends OutputStream {
        private final FileChannel channel;

        Output(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            long pauseNs = FIRST_PAUSE_NS;
            for (int done = 0; done < length; ) {
                int count =
                        channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, MAX_WRITE_BYTES)));
                done += count;
                pauseNs = count > 0 ? FIRST_PAUSE_NS : pause(pauseNs);
            }
        }
    }
}
