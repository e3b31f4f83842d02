package io.jshmem.runtime.job.launch;

import io.jshmem.ShmemException;
import io.jshmem.runtime.network.NetworkTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds, before any PE starts, the settings that are wrong for this job or on this host. */
public final class PreflightChecks {
    private PreflightChecks() {}

    /**
     * Checks what is the same on every host.
     *
     * @throws ShmemException naming the setting
     */
    public static void checkJob(Settings settings, int nPes) {
        if (settings.groups(nPes, false)[nPes - 1] > 0 && settings.is(Setting.TRANSPORT, "shm")) {
            throw new ShmemException(settings.describe(Setting.TRANSPORT) + " cannot connect the groups of "
                    + settings.describe(Setting.SHM_GROUPS) + "; use auto");
        }
    }

    /** Tells whether a job needs a network, if one of its hosts runs {@code pesHere} of its PEs. */
    public static boolean usesNetwork(Settings settings, int nPes, int pesHere) {
        return pesHere < nPes || settings.groups(nPes, true)[nPes - 1] > 0;
    }

    /** As {@link #checkJob}, for a host that is to run {@code pesHere} of the PEs. */
    public static void checkHost(Settings settings, int nPes, int pesHere) {
        Path shmDirectory = settings.shmDirectory().toAbsolutePath();
        if (!Files.isDirectory(shmDirectory) || !Files.isWritable(shmDirectory)) {
            throw new ShmemException("cannot write to " + shmDirectory + "; set shm.dir to a directory for heap files");
        }
        try {
            if (usesNetwork(settings, nPes, pesHere)) {
                NetworkTransport.check(settings, shmDirectory, nPes, pesHere);
            }
        } catch (IOException e) {
            throw new ShmemException("cannot check the network settings: " + e, e);
        }
    }
}
