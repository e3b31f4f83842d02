package io.jshmem.fabric;

import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/** The environment variables that libfabric gets, unless the user has set them. It takes these choices in no other way. */
final class LibraryVariables {
    private LibraryVariables() {}

    static Map<String, String> of(Settings settings) {
        Map<String, String> variables = new HashMap<>();
        // Debian's libfabric links a library that otherwise takes SIGSEGV from the JVM as it loads.
        variables.put("IPATH_NO_BACKTRACE", "1");

        // The registration cache patches or watches munmap in the whole process, and one region needs no cache.
        variables.put("FI_MR_CACHE_MONITOR", "disabled");
        variables.put("FI_MR_CACHE_MAX_COUNT", "0");

        // The layer over verbs locks 2,048 buffers of this size, and without a shared queue 128 more for each peer.
        variables.put("FI_OFI_RXM_BUFFER_SIZE", "1024");
        variables.put("FI_OFI_RXM_USE_SRX", "1");
        variables.put("FI_OFI_RXM_MSG_RX_SIZE", "256");
        variables.put("FI_OFI_RXM_MSG_TX_SIZE", "64");

        // It sizes its completion queue as the product of this and the last value. That must hold one PE's sends, to
        // however many peers.
        variables.put("FI_UNIVERSE_SIZE", "48");

        // Over tcp, a whole slot then travels without a handshake.
        variables.put("FI_OFI_RXM_EAGER_LIMIT", String.valueOf(SlotPool.SLOT_BYTES));

        // It looks for new connections only at this interval, in microseconds.
        variables.put("FI_OFI_RXM_CM_PROGRESS_INTERVAL", "1000");

        // The PEs of a host share memory themselves, and with its own shared memory efa cannot wake a thread.
        variables.put("FI_EFA_ENABLE_SHM_TRANSFER", "0");

        if (settings.isSet(Setting.UDP_PORTS)) {
            String[] ports = settings.text(Setting.UDP_PORTS).split("-");
            variables.put("FI_TCP_PORT_LOW_RANGE", ports[0]);
            variables.put("FI_TCP_PORT_HIGH_RANGE", ports[1]);
        }
        return variables;
    }
}
