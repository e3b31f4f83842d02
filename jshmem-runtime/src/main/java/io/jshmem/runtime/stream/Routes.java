package io.jshmem.runtime.stream;

import io.jshmem.Shmem;

/** The routes that there are. */
public final class Routes {
    public static final Shmem.Route MEMORY = new Shmem.Route("shm", "shm");
    public static final Shmem.Route UDP = new Shmem.Route("udp", "udp");
    public static final Shmem.Route TCP = new Shmem.Route("tcp", "tcp");
    public static final Shmem.Route BOTH = new Shmem.Route("udp", "tcp");

    private Routes() {}
}
