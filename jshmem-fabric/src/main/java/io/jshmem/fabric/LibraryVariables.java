package io.jshmem.fabric;

import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The environment variables that libfabric gets, unless the user has set them. It takes these choices in no other way. */
final class LibraryVariables {
    private static final String OPX_CARD = "hfi1_";

    private final Map<String, String> variables = new HashMap<>();

    private LibraryVariables() {}

    static Map<String, String> of(Settings settings, CardFiles cards, byte[] secret) {
        LibraryVariables all = new LibraryVariables();
        // Debian's libfabric links a library that otherwise takes SIGSEGV from the JVM as it loads.
        all.set("IPATH_NO_BACKTRACE", 1);
        all.registrationCache(cards);
        all.verbs();
        all.efa();
        all.cxi();
        all.opx(settings, cards, new StreamCredentials(secret));
        all.tcp(settings);
        return all.variables;
    }

    private void set(String name, Object value) {
        variables.put(name, value.toString());
    }

    /**
     * By default the cache patches {@code munmap} in the whole process, and most providers need none for one region. But {@code opx}
     * does not open without a monitor, and {@code cxi} would pin the memory of each message anew.
     */
    private void registrationCache(CardFiles cards) {
        if (cards.names().stream().anyMatch(name -> name.startsWith(OPX_CARD) || name.startsWith("cxi"))) {
            set("FI_MR_CACHE_MONITOR", "userfaultfd");
        } else {
            set("FI_MR_CACHE_MONITOR", "disabled");
            set("FI_MR_CACHE_MAX_COUNT", 0);
        }
    }

    /** These are for {@code ofi_rxm}, the layer over {@code verbs}. */
    private void verbs() {
        // It locks buffers of this size: 1,024 for sends and 1,024 for receives, which all peers share.
        set("FI_OFI_RXM_BUFFER_SIZE", 1024);
        set("FI_OFI_RXM_TX_SIZE", 1024);
        set("FI_OFI_RXM_USE_SRX", 1);
        set("FI_OFI_RXM_MSG_RX_SIZE", 256);

        // Its completion queue has the product of these as its size. That must hold one PE's sends, to however many
        // peers.
        set("FI_OFI_RXM_MSG_TX_SIZE", 64);
        set("FI_UNIVERSE_SIZE", 48);

        // It looks for new connections only at this interval, in microseconds.
        set("FI_OFI_RXM_CM_PROGRESS_INTERVAL", 1000);
    }

    private void efa() {
        // It locks a packet of 9 KB for each entry of these queues.
        set("FI_EFA_TX_SIZE", 128);
        set("FI_EFA_RX_SIZE", 256);
        set("FI_EFA_USE_HUGE_PAGE", 0);

        // It keeps a table of this many messages for each peer.
        set("FI_EFA_RECVWIN_SIZE", 256);

        // The PEs of a host share memory themselves.
        set("FI_EFA_ENABLE_SHM_TRANSFER", 0);
    }

    /** It has three to nine buffers of these sizes, for messages that find no receive. */
    private void cxi() {
        set("FI_CXI_OFLOW_BUF_SIZE", 1 << 20);
        set("FI_CXI_REQ_BUF_SIZE", 1 << 20);
    }

    private void opx(Settings settings, CardFiles cards, StreamCredentials credentials) {
        // It must be equal on all PEs and differ between jobs. It appears in file names, and does not reveal the
        // secret.
        HexFormat hex = HexFormat.of();
        int nobody = StreamCredentials.NOBODY;
        set(
                "FI_OPX_UUID",
                hex.toHexDigits(credentials.token(nobody, nobody, 0))
                        + hex.toHexDigits(credentials.token(nobody, nobody, 1)));

        // It chooses a card by this variable or by itself, whichever device is opened.
        for (String wanted : List.of(settings.text(Setting.IFACE).split(",")).reversed()) {
            for (String card : cards.names()) {
                if (card.startsWith(OPX_CARD) && cards.isNamed(card, wanted.strip())) {
                    set("FI_OPX_HFI_SELECT", card.substring(OPX_CARD.length()));
                }
            }
        }
    }

    private void tcp(Settings settings) {
        // In libfabric 1.17, a whole slot then travels without a handshake.
        set("FI_OFI_RXM_EAGER_LIMIT", SlotPool.SLOT_BYTES);
        if (settings.isSet(Setting.UDP_PORTS)) {
            String[] ports = settings.text(Setting.UDP_PORTS).split("-");
            set("FI_TCP_PORT_LOW_RANGE", ports[0]);
            set("FI_TCP_PORT_HIGH_RANGE", ports[1]);
        }
    }
}
