package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.JobSecret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One host's part of a job. The job calls open, start and signal on its own thread. It calls close last, after a KILL,
 * on another thread.
 */
public interface JobHost {
    /** What a host may ask of and report to its job, from any thread. */
    interface Context extends PeProcesses.Observer {
        JobSecret secret();

        int nPes();

        /** Returns the port on which the job listens. */
        int port();

        /** Returns the handler for the PEs' frames, which only the job's thread may call. */
        ControlConnection.Handler coordinator();

        /** Runs a task on the job's thread. */
        void schedule(Duration delay, Runnable task);

        /** The host can start its PEs. */
        void onReady();

        /** Contact with the host is lost. This fails the job, unless it has already ended. */
        void onLost(JobHost host, int status, String message);
    }

    /** Returns the name that the user knows the host by. */
    String name();

    List<Integer> pes();

    /** Returns the handler of the connection to this host's agent, or empty for the launcher's own host. */
    Optional<ControlConnection.Handler> agentHandler();

    /** Prepares the host, which leads to {@link Context#onReady} or {@link Context#onLost}. */
    void open(Context context, int index) throws IOException;

    /** Starts the PEs. {@code coordinator} is an address of the job that other hosts can reach. */
    void start(InetSocketAddress coordinator) throws IOException;

    void signal(ProcessSignal signal);

    /** Returns when the host's output has been delivered and nothing of the job is left on it. */
    void close();
}
