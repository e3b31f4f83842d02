package io.jshmem.runtime.job.bootstrap;

import io.jshmem.JobAbortedException;
import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A PE's conversation with its job's {@link Coordinator}, read by one daemon thread. */
final class CoordinatorSession {
    private static final Duration FAREWELL_LIMIT = Duration.ofSeconds(30);
    private static final Duration FAILED_FAREWELL_LIMIT = Duration.ofMillis(300);

    private final ControlClient client;
    private final int nPes;
    private final String hubName;
    private final Bootstrap.Listener listener;
    private final boolean ownsJvm;
    private final Thread reader;
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private volatile CompletableFuture<List<byte[]>> answer = new CompletableFuture<>();
    private volatile Consumer<StallCoordinator.Answer> onStallAnswer = _ -> {};
    private volatile boolean leaving;

    /** Set once the job is known to end early. The reader may then be stuck in a {@code System.exit}. */
    private volatile boolean cutShort;

    /** With {@code ownsJvm}, a global exit ends this JVM. */
    CoordinatorSession(ControlClient client, int nPes, String hubName, boolean ownsJvm, Bootstrap.Listener listener) {
        this.ownsJvm = ownsJvm;
        this.client = client;
        this.nPes = nPes;
        this.hubName = hubName;
        this.listener = listener;
        this.reader = DaemonThreads.start("jshmem-control", this::read);
    }

    /** Connects on a platform thread: an interrupt would close a socket that a virtual thread is blocked on. */
    static ControlClient connect(Callable<ControlClient> connector) {
        CompletableFuture<ControlClient> connected = new CompletableFuture<>();
        Thread thread = DaemonThreads.start("jshmem-connect", () -> {
            try {
                connected.complete(connector.call());
            } catch (Exception | Error e) {
                connected.completeExceptionally(e);
            }
        });
        try {
            return connected.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause();
            throw new ShmemException(
                    cause instanceof ShmemException ? String.valueOf(cause.getMessage()) : e.toString(), cause);
        } finally {
            DaemonThreads.join(thread, FAREWELL_LIMIT);
        }
    }

    List<byte[]> exchange(byte[] value) {
        if (value.length > Coordinator.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(
                    value.length + " bytes exceed an exchange's " + Coordinator.MAX_VALUE_BYTES);
        }
        CompletableFuture<List<byte[]>> mine = new CompletableFuture<>();
        answer = mine;
        if (!ended.isDone()) {
            send(new ControlFrame(ControlFrame.Type.VALUE, nPes, value));
            CompletableFuture.anyOf(mine, ended).join();
        }
        if (!mine.isDone()) {
            throw new JobAbortedException(ended.join());
        }
        return mine.join();
    }

    void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
        onStallAnswer = onAnswer;
        send(report.toFrame());
    }

    void abort(String reason) {
        cutShort = true;
        send(ControlFrame.abort(reason));
    }

    /** Returns once the listener has heard of the job's end, which may be another PE's earlier call. */
    void globalExit(int pe, int status) {
        send(ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, pe, status));
        ended.join();
        exitIfOwned(status);
    }

    private void exitIfOwned(int status) {
        if (ownsJvm) {
            System.out.flush();
            System.err.flush();
            System.exit(status);
        }
    }

    /** Waits for the hub to hang up, so that it has seen this PE leave before the PE exits or joins again. */
    void close() {
        leaving = true;
        send(ControlFrame.of(ControlFrame.Type.LEAVE, 0));
        if (!reader.equals(Thread.currentThread())) {
            DaemonThreads.join(reader, cutShort || ended.isDone() ? FAILED_FAREWELL_LIMIT : FAREWELL_LIMIT);
            client.close();
            DaemonThreads.join(reader, FAILED_FAREWELL_LIMIT);
        }
    }

    /** Frames are far smaller than a socket's buffer, so this does not block, and no interrupt can harm it. */
    private void send(ControlFrame frame) {
        try {
            client.send(frame);
        } catch (IOException reportedByTheReader) {
            // The reader first delivers what the hub said before it went.
        }
    }

    private void read() {
        List<byte[]> values = new ArrayList<>();
        try (client) {
            while (true) {
                ControlFrame frame = client.receive();
                switch (frame.type()) {
                    case VALUES -> unpack(frame, values);
                    case STALL -> onStallAnswer.accept(StallCoordinator.Answer.of(frame));
                    case ABORT -> end(frame.text(), null);
                    case GLOBAL_EXIT ->
                        end("PE " + frame.number() + " called globalExit(" + frame.status() + ")", frame);
                    default -> throw new IOException("unexpected " + frame.type());
                }
            }
        } catch (IOException e) {
            end(hubName + " is gone" + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")"), null);
        }
    }

    private void unpack(ControlFrame frame, List<byte[]> values) {
        ByteBuffer packed = ByteBuffer.wrap(frame.data());
        for (int i = 0; i < frame.number(); i++) {
            byte[] value = new byte[packed.getShort()];
            packed.get(value);
            values.add(value);
        }
        if (values.size() == nPes) {
            answer.complete(List.copyOf(values));
            values.clear();
        }
    }

    private void end(String reason, @Nullable ControlFrame globalExit) {
        try {
            if (ended.isDone() || leaving) {
                return;
            }
            if (globalExit == null) {
                listener.onAbort(reason);
            } else {
                cutShort = true;
                listener.onGlobalExit(globalExit.number(), globalExit.status());
                exitIfOwned(globalExit.status());
            }
        } finally {
            ended.complete(reason);
        }
    }
}
