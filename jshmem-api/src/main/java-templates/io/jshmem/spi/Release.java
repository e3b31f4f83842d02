package io.jshmem.spi;

/** The release that these classes belong to. Maven fills in the value. */
public final class Release {
    public static final String VERSION = "${project.version}";

    private Release() {}
}
