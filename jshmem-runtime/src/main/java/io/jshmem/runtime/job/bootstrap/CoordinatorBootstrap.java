package io.jshmem.runtime.job.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jshmem.JobAbortedException;
import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import io.jshmem.runtime.profile.ProfileMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a PE that is connected to a {@link Coordinator}, in the launcher or in PE 0. A daemon thread reads the connection. */
final class CoordinatorBootstrap implements Bootstrap {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration CLOSE_AFTER_FAILURE_TIMEOUT = Duration.ofMillis(300);

    private final ControlClient client;
    private final int myPe;
    private final int nPes;
    private final String coordinatorName;
    private final Bootstrap.Listener listener;
    private final Runnable beforeListener;
    private final boolean ownsJvm;
    private final Thread reader;
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private final List<Runnable> closeActions = new CopyOnWriteArrayList<>();
    private volatile @Nullable Identity identity;
    private volatile @Nullable JobSecret secret;
    private volatile CompletableFuture<List<byte[]>> answer = new CompletableFuture<>();
    private volatile CompletableFuture<Long> clockReading = new CompletableFuture<>();
    private volatile Consumer<StallCoordinator.Answer> onStallAnswer = _ -> {};
    private volatile boolean leaving;

    /** Set once the job is known to be ending early. The reader thread may then be blocked in {@code System.exit}. */
    private volatile boolean endingEarly;

    /** With {@code ownsJvm}, a global exit ends this JVM. {@code beforeListener} runs before the listener is notified. */
    CoordinatorBootstrap(
            ControlClient client,
            int myPe,
            int nPes,
            String coordinatorName,
            boolean ownsJvm,
            Bootstrap.Listener listener,
            Runnable beforeListener) {
        this.ownsJvm = ownsJvm;
        this.client = client;
        this.myPe = myPe;
        this.nPes = nPes;
        this.coordinatorName = coordinatorName;
        this.listener = listener;
        this.beforeListener = beforeListener;
        this.reader = DaemonThreads.start("jshmem-control", this::read);
    }

    /** Connects on a thread of its own, because an interrupt of the caller would close the socket. */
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
            DaemonThreads.join(thread, CLOSE_TIMEOUT);
        }
    }

    /**
     * Completes the join. Until then only {@link #exchange} and {@link #close} may be called, which is how the PEs of a
     * rendezvous agree on these values.
     */
    void joined(String hostName, InetAddress address, String jobId, JobSecret secret, Runnable afterClose) {
        this.secret = secret;
        identity = new Identity(myPe, nPes, 1, hostName, address, jobId);
        abortIfCallerDies();
        closeActions.add(afterClose);
    }

    /** Otherwise a PE that throws between init and close would hang the job for as long as another thread kept its JVM alive. */
    private void abortIfCallerDies() {
        Thread caller = Thread.currentThread();
        Thread.UncaughtExceptionHandler previous = caller.getUncaughtExceptionHandler();
        Thread.UncaughtExceptionHandler aborting = (thread, failure) -> {
            abort(failure.toString());
            previous.uncaughtException(thread, failure);
        };
        caller.setUncaughtExceptionHandler(aborting);
        closeActions.add(() -> {
            if (aborting.equals(caller.getUncaughtExceptionHandler())) {
                caller.setUncaughtExceptionHandler(previous);
            }
        });
    }

    @Override
    public Identity identity() {
        return requireNonNull(identity);
    }

    @Override
    public byte[] secret() {
        return requireNonNull(secret).derive("data plane");
    }

    @Override
    public List<byte[]> exchange(byte[] value) {
        if (value.length > Coordinator.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(
                    value.length + " bytes exceed the limit of an exchange, which is " + Coordinator.MAX_VALUE_BYTES);
        }
        CompletableFuture<List<byte[]>> mine = new CompletableFuture<>();
        answer = mine;
        return ask(new ControlFrame(ControlFrame.Type.VALUE, nPes, value), mine);
    }

    @Override
    public void sendProfile(ProfileMessage message) {
        client.send(new ControlFrame(ControlFrame.Type.PROFILE, 0, message.encode()));
    }

    @Override
    public long readCollectorClock() {
        CompletableFuture<Long> mine = new CompletableFuture<>();
        clockReading = mine;
        return ask(ControlFrame.of(ControlFrame.Type.CLOCK, 0), mine);
    }

    /** Sends a frame, and waits until the reader has completed the reply or the job has ended. */
    private <T> T ask(ControlFrame request, CompletableFuture<T> reply) {
        if (!ended.isDone()) {
            client.send(request);
            CompletableFuture.anyOf(reply, ended).join();
        }
        if (!reply.isDone()) {
            throw new JobAbortedException(ended.join());
        }
        return reply.join();
    }

    @Override
    public void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
        onStallAnswer = onAnswer;
        client.send(report.toFrame());
    }

    @Override
    public void abort(String reason) {
        endingEarly = true;
        client.send(ControlFrame.abort(reason));
    }

    /**
     * Returns once the listener has been notified of the job's end, which an earlier call by another PE may have
     * caused.
     */
    @Override
    public void globalExit(int status) {
        client.send(ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, myPe, status));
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

    /**
     * Waits for the coordinator to close the connection, so that it has seen this PE leave before the PE exits or joins
     * again.
     */
    @Override
    public void close() {
        leaving = true;
        client.send(ControlFrame.of(ControlFrame.Type.LEAVE, 0));
        if (!reader.equals(Thread.currentThread())) {
            DaemonThreads.join(reader, endingEarly || ended.isDone() ? CLOSE_AFTER_FAILURE_TIMEOUT : CLOSE_TIMEOUT);
            client.close();
            DaemonThreads.join(reader, CLOSE_AFTER_FAILURE_TIMEOUT);
        }
        closeActions.forEach(Runnable::run);
    }

    private void read() {
        List<byte[]> values = new ArrayList<>();
        try (client) {
            while (true) {
                ControlFrame frame = client.receive();
                switch (frame.type()) {
                    case VALUES -> unpack(frame, values);
                    case STALL -> onStallAnswer.accept(StallCoordinator.Answer.of(frame));
                    case CLOCK ->
                        clockReading.complete(ByteBuffer.wrap(frame.data()).getLong());
                    case ABORT -> end(frame.text(), null);
                    case GLOBAL_EXIT ->
                        end("PE " + frame.number() + " called globalExit(" + frame.status() + ")", frame);
                    default -> throw new IOException("unexpected " + frame.type());
                }
            }
        } catch (IOException e) {
            end(coordinatorName + " is gone" + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")"), null);
        }
    }

    private void unpack(ControlFrame frame, List<byte[]> values) {
        values.addAll(frame.values());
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
            beforeListener.run();
            if (globalExit == null) {
                listener.onAbort(reason);
            } else {
                endingEarly = true;
                listener.onGlobalExit(globalExit.number(), globalExit.status());
                exitIfOwned(globalExit.status());
            }
        } finally {
            ended.complete(reason);
        }
    }
}
