package io.jshmem.runtime.settings;

/**
 * Identifies this build by its version and a digest of its sources, which Maven fills in. All processes of a job must have
 * the same one. Builds of the same sources are equal, whatever host, directory or JDK they were made with.
 */
public final class BuildId {
    /** The version and the start of the digest, such as "1.0.0 (build 0123456789ab)". */
    public static final String CURRENT =
            "${project.version} (build ".concat("${sources.digest}".substring(0, 12)).concat(")");

    /** The end of every message about builds that differ. */
    public static final String MISMATCH_FIX = "; install the same build of jshmem on every host";

    private BuildId() {}
}
