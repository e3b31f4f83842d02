package io.jshmem.runtime.pe;

import io.jshmem.Shmem;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.PeCore;

/** What init prints when SHMEM_VERSION, SHMEM_INFO or SHMEM_DEBUG asks for it. */
final class StartupBanner {
    private StartupBanner() {}

    static void print(Settings settings, PeCore pe, boolean oversubscribed) {
        PeCore.Parts parts = pe.parts();
        int myPe = parts.world().myPe();
        if (myPe == 0 && (asked("VERSION") || asked("INFO"))) {
            System.out.println(Shmem.name() + ", OpenSHMEM " + Shmem.version().major() + "."
                    + Shmem.version().minor());
        }
        if (myPe == 0 && asked("INFO")) {
            line("SHMEM_VERSION", "Print the version at init.");
            line("SHMEM_INFO", "Print this list at init.");
            line("SHMEM_DEBUG", "Print each PE's host, heap and transport at init.");
            line(
                    "SHMEM_SYMMETRIC_SIZE",
                    "Size of each PE's symmetric heap, such as 512m. Now "
                            + parts.heap().capacity() + " bytes.");
            for (Setting setting : Setting.values()) {
                line(setting.variable(), setting.help());
            }
        }
        if (asked("DEBUG")) {
            System.err.println("jshmem: PE " + myPe + " of " + parts.world().nPes() + " is process "
                    + ProcessHandle.current().pid()
                    + " on " + pe.hostName(myPe) + ", with a heap of "
                    + parts.heap().capacity() + " bytes in "
                    + settings.shmDirectory() + "; transport " + parts.transport() + ", "
                    + parts.shared().nPes()
                    + " PEs share its memory" + (oversubscribed ? ", more PEs than cores" : ""));
        }
    }

    private static void line(String variable, String help) {
        System.out.printf("  %-26s %s%n", variable, help);
    }

    private static boolean asked(String name) {
        return System.getenv("SHMEM_" + name) != null || System.getenv("SMA_" + name) != null;
    }
}
