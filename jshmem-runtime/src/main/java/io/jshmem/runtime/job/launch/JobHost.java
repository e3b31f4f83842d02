package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.job.control.ControlConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/**
 * One host's part of a job. The job calls open, start and signal on its own thread. It calls close last, after a KILL,
 * on another thread. A remote host is also the {@link ControlConnection.Handler} of the connection to its agent.
 */
public interface JobHost {
    /** Returns the name that the user knows the host by. */
    String name();

    List<Integer> pes();

    /** Prepares the host, which then reports to the context that it is ready or lost. */
    void open(JobSupervisor.Context context, int index) throws IOException;

    /** Starts the PEs. {@code address} is an address of the launcher that other hosts can reach. */
    void start(InetAddress address) throws IOException;

    void signal(ProcessSignal signal);

    /** Returns when the host's output has been delivered and nothing of the job is left on it. */
    void close();
}
