package io.jshmem.runtime.job.control;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One end of a control connection, which turns frames into bytes and back. Its socket never blocks, so an interrupt
 * cannot close it. Any thread may send. One thread runs the selector, and calls {@link #flush} and {@link #poll}.
 */
final class FrameChannel {
    final SocketChannel socket;

    private final SelectionKey key;
    private final boolean accepted;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>();
    private @Nullable ByteBuffer body;
    private @Nullable FrameSigner sending;
    private @Nullable FrameSigner receiving;

    /** Only the server's end has an {@code attachment}, for its selector's key. */
    FrameChannel(SocketChannel socket, Selector selector, @Nullable Object attachment) throws IOException {
        this.accepted = attachment != null;
        this.socket = socket;
        this.key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, attachment);
    }

    /** Signs all further frames, and refuses those of the other end that are not signed. */
    synchronized void signWith(FrameSigner own, FrameSigner others) {
        sending = own;
        receiving = others;
    }

    /** Writes a frame, or queues it for {@link #flush}. {@link #poll} reports a failure, after the frames that arrived before it. */
    synchronized void send(ControlFrame frame) {
        if (socket.isOpen()) {
            ControlFrame signed = sending == null ? frame : sending.sign(frame);
            byte[] prefix = signed.prefix();
            unsent.add(ByteBuffer.allocate(prefix.length + signed.data().length)
                    .put(prefix)
                    .put(signed.data())
                    .flip());
            if (unsent.size() == 1 && !write()) {
                requestFlush();
            }
        }
    }

    /** Makes the selector report this connection as soon as it can be written. */
    synchronized void requestFlush() {
        watch(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
        key.selector().wakeup();
    }

    /** Writes as much as the socket takes, and returns whether nothing is left. */
    synchronized boolean flush() {
        boolean done = write();
        if (done) {
            watch(SelectionKey.OP_READ);
        }
        return done;
    }

    private boolean write() {
        try {
            for (ByteBuffer next = unsent.peek(); next != null; next = unsent.peek()) {
                socket.write(next);
                if (next.hasRemaining()) {
                    return false;
                }
                unsent.remove();
            }
        } catch (IOException reportedByPoll) {
            unsent.clear();
        }
        return true;
    }

    private void watch(int operations) {
        try {
            key.interestOps(operations);
        } catch (CancelledKeyException | ClosedSelectorException closed) {
            unsent.clear();
        }
    }

    /** Returns the next frame, or null until all of it has arrived. Throws {@link EOFException} once the other end has closed. */
    @Nullable
    ControlFrame poll(int maxDataBytes) throws IOException {
        if (body == null && fill(length)) {
            int bytes = length.clear().getInt(0);
            if (bytes < ControlFrame.HEADER_BYTES
                    || bytes > ControlFrame.HEADER_BYTES + maxDataBytes + FrameSigner.SIGNATURE_BYTES) {
                throw new ProtocolException("what listens there does not speak jshmem's protocol");
            }
            body = ByteBuffer.allocate(bytes);
        }
        ByteBuffer whole = body;
        if (whole == null || !fill(whole)) {
            return null;
        }
        body = null;
        try {
            ControlFrame frame = ControlFrame.decode(whole.flip());
            ControlFrame verified = receiving == null ? frame : receiving.check(frame);
            if (!FrameFormat.isWellFormed(verified, accepted)) {
                throw new ProtocolException("what listens there sent a malformed frame of type " + frame.type());
            }
            return verified;
        } catch (IndexOutOfBoundsException e) {
            throw new ProtocolException("what listens there sent a frame of unknown type " + whole.get(0));
        }
    }

    private boolean fill(ByteBuffer buffer) throws IOException {
        if (socket.read(buffer) < 0) {
            throw new EOFException();
        }
        return !buffer.hasRemaining();
    }

    /** Closes sockets and selectors. Their descriptors are released even if that fails. */
    static void close(Closeable... resources) {
        for (Closeable resource : resources) {
            try {
                resource.close();
            } catch (IOException ignored) {
                // Nothing more can be done for it.
            }
        }
    }
}
