package io.jshmem.runtime.job.bootstrap;

import io.jshmem.JobAbortedException;
import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.runtime.profile.report.ProfileCollector;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a job whose PEs are all in this JVM: either PEs that are threads, or a single PE without a launcher. */
public final class ThreadBootstrap {
    private final int nPes;
    private final String hostName;
    private final String jobId = Long.toHexString(
            ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid());
    private final List<Bootstrap.Listener> listeners = new ArrayList<>();
    private final byte[][] values;
    private final StallCoordinator stalls;
    private final ProfileCollector profile;
    private final Map<Integer, Consumer<StallCoordinator.Answer>> stalled = new HashMap<>();

    /** The exchange in progress. It completes with an empty list if the job ends first. */
    private CompletableFuture<List<byte[]>> exchange = new CompletableFuture<>();

    private byte @Nullable [] secret;
    private int arrived;
    private int connected;
    private @Nullable Consumer<Bootstrap.Listener> ending;

    public ThreadBootstrap(int nPes) {
        this(nPes, "localhost");
    }

    ThreadBootstrap(int nPes, String hostName) {
        this.nPes = nPes;
        this.hostName = hostName;
        this.values = new byte[nPes][];
        this.profile = new ProfileCollector(nPes, Path.of(""));
        this.stalls = new StallCoordinator(nPes);
    }

    /** Returns one PE's connection to the job. */
    public synchronized Bootstrap join(int pe, Bootstrap.Listener listener) {
        connected++;
        listeners.add(listener);
        if (ending != null) {
            ending.accept(listener);
        }
        return new Member(pe);
    }

    /** Aborts the job, unless it has already ended. */
    public void abort(String reason) {
        end(listener -> listener.onAbort(reason));
    }

    private synchronized void end(Consumer<Bootstrap.Listener> notification) {
        if (ending == null) {
            ending = notification;
            listeners.forEach(notification);
            exchange.complete(List.of());
        }
    }

    private synchronized CompletableFuture<List<byte[]>> contribute(int pe, byte[] value) {
        CompletableFuture<List<byte[]>> current = exchange;
        values[pe] = value;
        if (++arrived == nPes) {
            arrived = 0;
            exchange = new CompletableFuture<>();
            // The last PE to arrive gets the values even if the job has ended.
            current.obtrudeValue(List.of(values));
        } else if (ending != null) {
            current.complete(List.of());
        }
        return current;
    }

    private final class Member implements Bootstrap {
        private final int pe;

        Member(int pe) {
            this.pe = pe;
        }

        @Override
        public Identity identity() {
            return new Identity(pe, nPes, nPes, hostName, InetAddress.getLoopbackAddress(), jobId);
        }

        @Override
        public byte[] secret() {
            synchronized (ThreadBootstrap.this) {
                if (secret == null) {
                    secret = JobSecret.randomBytes(32);
                }
                return secret.clone();
            }
        }

        @Override
        public List<byte[]> exchange(byte[] value) {
            List<byte[]> all = contribute(pe, value).join();
            if (all.isEmpty()) {
                throw new JobAbortedException("the job ended while PE " + pe + " waited for the others");
            }
            return all;
        }

        @Override
        public void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
            synchronized (ThreadBootstrap.this) {
                stalled.put(pe, onAnswer);
                stalls.onReport(pe, report).ifPresent(answer -> stalled.values().forEach(each -> each.accept(answer)));
            }
        }

        @Override
        public void abort(String reason) {
            ThreadBootstrap.this.abort("PE " + pe + " failed: " + reason);
        }

        @Override
        public void globalExit(int status) {
            end(listener -> listener.onGlobalExit(pe, status));
        }

        @Override
        public void sendProfile(ProfileMessage message) {
            try {
                profile.accept(pe, message);
            } catch (IOException e) {
                throw new ShmemException(String.valueOf(e.getMessage()), e);
            }
        }

        @Override
        public long readCollectorClock() {
            return System.nanoTime();
        }

        @Override
        public void close() {
            synchronized (ThreadBootstrap.this) {
                if (--connected > 0) {
                    return;
                }
            }
            profile.closeAndPrint();
        }
    }
}
