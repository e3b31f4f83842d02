package io.jshmem.runtime.profile;

/** A PE's way to the collector of its job's profile. Any thread may use it. */
public interface ProfileChannel {
    /** Sends a message, and returns at once. */
    void sendProfile(ProfileMessage message);

    /**
     * Returns the collector's {@link System#nanoTime} at some moment during this call. One thread at a time may call it.
     *
     * @throws io.jshmem.ShmemException if the job has ended
     */
    long readCollectorClock();
}
