package io.jshmem.runtime.job.bootstrap;

import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;

/**
 * One PE's connection to its job, from one init to the matching finalize. A later init opens a new one.
 *
 * <p>Blocking methods ignore interrupts and keep the flag.
 */
public interface Bootstrap extends AutoCloseable {
    /** Returns this PE's number. */
    int myPe();

    /** Returns the number of PEs in the job. */
    int nPes();

    /** Returns how many of them are in this JVM. */
    default int pesInThisJvm() {
        return 1;
    }

    /** Returns a name for this host. PEs with different names never share memory. */
    String hostName();

    /** Returns an address of this host that the job's other hosts can reach: loopback in a one-host job. */
    InetAddress address();

    /** Returns the job's secret, equal on every PE and at least 16 bytes long. */
    byte[] secret();

    /**
     * Returns a file-name-safe id. Every file or folder that this PE makes in the shared-memory directory has a name
     * that starts with {@code jshmem-<id>-}, so that whoever started the PE can clean up after a kill.
     */
    String jobId();

    /**
     * Gives every PE every PE's value, in PE order, which also makes it a barrier. A value is at most 1 KiB.
     *
     * @throws io.jshmem.ShmemException if the job ends first
     */
    List<byte[]> exchange(byte[] value);

    /** Reports a stall, and returns at once. The answer comes, on any thread, when every PE has reported one. */
    void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer);

    /** Tells the other PEs, and the launcher if there is one, that this PE failed. Returns at once and never throws. */
    void abort(String reason);

    /**
     * Ends the job with a status. In a launched job this flushes the standard streams, ends every PE's JVM and does not
     * return. Elsewhere it tells the listeners of all PEs and returns.
     */
    void globalExit(int status);

    /** Leaves the job, after the last exchange or a failure, and stops this connection's threads. Never throws. */
    @Override
    void close();

    /** Hears, on any thread and possibly more than once, that the job has ended. Both methods delete this PE's files. */
    interface Listener {
        /** Another PE failed or the launcher is gone; {@code reason} names which, and why. */
        void onAbort(String reason);

        /** PE {@code pe} called {@code globalExit}. In a launched job the JVM exits when this returns. */
        void onGlobalExit(int pe, int status);
    }
}
