package io.jshmem.runtime.job.bootstrap;

import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import io.jshmem.runtime.profile.ProfileChannel;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;

/**
 * One PE's connection to its job, from one init to the matching finalize. A later init opens a new one.
 *
 * <p>Blocking methods ignore interrupts and keep the flag.
 */
public interface Bootstrap extends ProfileChannel, AutoCloseable {
    /**
     * A PE's place in its job.
     *
     * @param pesInThisJvm how many of the job's PEs run in this JVM
     * @param hostName a name for this host. PEs with different names never share memory
     * @param address the address of this host that reaches the launcher or PE 0: loopback in a one-host job
     * @param jobId an id that is safe in file names. The name of every file or directory that this PE creates in the
     *     shared-memory directory starts with {@code jshmem-<id>-}, so that whoever started the PE can clean up after it
     *     is killed
     */
    record Identity(int myPe, int nPes, int pesInThisJvm, String hostName, InetAddress address, String jobId) {
        /** Returns this identity with another address of its host. */
        public Identity at(InetAddress other) {
            return new Identity(myPe, nPes, pesInThisJvm, hostName, other, jobId);
        }
    }

    Identity identity();

    /** Returns the job's secret, equal on every PE and at least 16 bytes long. */
    byte[] secret();

    /**
     * Gathers one value from every PE, and returns them in PE order. It also acts as a barrier. A value is at most 1
     * KiB.
     *
     * @throws io.jshmem.ShmemException if the job ends first
     */
    List<byte[]> exchange(byte[] value);

    /** Reports a stall, and returns at once. The answer arrives on any thread, once every PE has reported a stall. */
    void reportStall(StallReport report, Consumer<StallCoordinator.Answer> onAnswer);

    /** Tells the other PEs, and the launcher if there is one, that this PE failed. Returns at once and never throws. */
    void abort(String reason);

    /**
     * Ends the job with a status. In a launched job this flushes the standard streams, exits every PE's JVM and does
     * not return. In other jobs it notifies the listeners of all PEs and returns.
     */
    void globalExit(int status);

    /** Leaves the job, after the last exchange or a failure, and stops this connection's threads. Never throws. */
    @Override
    void close();

    /**
     * Is notified that the job has ended, on any thread and possibly more than once. Both methods delete this PE's
     * files.
     */
    interface Listener {
        /** Another PE failed or the launcher is gone; {@code reason} names which, and why. */
        void onAbort(String reason);

        /** PE {@code pe} called {@code globalExit}. In a launched job the JVM exits when this returns. */
        void onGlobalExit(int pe, int status);
    }
}
