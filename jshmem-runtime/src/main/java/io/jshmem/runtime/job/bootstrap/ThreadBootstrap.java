package io.jshmem.runtime.job.bootstrap;

import io.jshmem.JobAbortedException;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The meeting place of PEs that are threads of one JVM. */
public final class ThreadBootstrap {
    private final int nPes;
    private final String jobId = Long.toHexString(
            ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid());
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final List<Bootstrap.Listener> listeners = new ArrayList<>();
    private final byte[][] values;
    private final StallCoordinator stalls;
    private final Map<Integer, Consumer<StallCoordinator.Answer>> stalled = new HashMap<>();
    private List<byte[]> result = List.of();
    private byte @Nullable [] secret;
    private int arrived;
    private long exchanges;
    private @Nullable Consumer<Bootstrap.Listener> ending;

    public ThreadBootstrap(int nPes) {
        this.nPes = nPes;
        this.values = new byte[nPes][];
        this.stalls = new StallCoordinator(nPes);
    }

    /** Returns one PE's connection. */
    public Bootstrap join(int pe, Bootstrap.Listener listener) {
        lock.lock();
        try {
            listeners.add(listener);
            if (ending != null) {
                ending.accept(listener);
            }
        } finally {
            lock.unlock();
        }
        return new Member(pe);
    }

    /** Aborts the job, unless it has ended. */
    public void abort(String reason) {
        end(listener -> listener.onAbort(reason));
    }

    private void end(Consumer<Bootstrap.Listener> news) {
        lock.lock();
        try {
            if (ending == null) {
                ending = news;
                listeners.forEach(news);
                changed.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    private final class Member implements Bootstrap {
        private final int pe;

        Member(int pe) {
            this.pe = pe;
        }

        @Override
        public int myPe() {
            return pe;
        }

        @Override
        public int nPes() {
            return nPes;
        }

        @Override
        public int pesInThisJvm() {
            return nPes;
        }

        @Override
        public String hostName() {
            return "localhost";
        }

        @Override
        public InetAddress address() {
            return InetAddress.getLoopbackAddress();
        }

        @Override
        public byte[] secret() {
            lock.lock();
            try {
                if (secret == null) {
                    secret = new byte[32];
                    new SecureRandom().nextBytes(secret);
                }
                return secret.clone();
            } finally {
                lock.unlock();
            }
        }

        @Override
        public String jobId() {
            return jobId;
        }

        @Override
        public List<byte[]> exchange(byte[] value) {
            lock.lock();
            try {
                long mine = exchanges;
                values[pe] = value;
                if (++arrived == nPes) {
                    result = List.of(values);
                    arrived = 0;
                    exchanges++;
                    changed.signalAll();
                }
                while (exchanges == mine) {
                    if (ending != null) {
                        throw new JobAbortedException("the job ended while PE " + pe + " waited for the others");
                    }
                    changed.awaitUninterruptibly();
                }
                return result;
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer) {
            lock.lock();
            try {
                stalled.put(pe, onAnswer);
                stalls.onReport(pe, report).ifPresent(answer -> stalled.values().forEach(each -> each.accept(answer)));
            } finally {
                lock.unlock();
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
        public void close() {}
    }
}
