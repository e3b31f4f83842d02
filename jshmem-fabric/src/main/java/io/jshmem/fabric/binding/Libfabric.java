package io.jshmem.fabric.binding;

import static io.jshmem.fabric.binding.FabricConstants.AF_INET;
import static io.jshmem.fabric.binding.FabricConstants.AF_INET6;
import static io.jshmem.fabric.binding.FabricConstants.FI_CONTEXT;
import static io.jshmem.fabric.binding.FabricConstants.FI_CONTEXT2;
import static io.jshmem.fabric.binding.FabricConstants.FI_ENODATA;
import static io.jshmem.fabric.binding.FabricConstants.FI_EP_RDM;
import static io.jshmem.fabric.binding.FabricConstants.FI_LINK_DOWN;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_ALLOCATED;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_ENDPOINT;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_LOCAL;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_PROV_KEY;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_VIRT_ADDR;
import static io.jshmem.fabric.binding.FabricConstants.FI_MSG;
import static io.jshmem.fabric.binding.FabricConstants.FI_ORDER_SAS;
import static io.jshmem.fabric.binding.FabricConstants.FI_PROGRESS_MANUAL;
import static io.jshmem.fabric.binding.FabricConstants.FI_RM_ENABLED;
import static io.jshmem.fabric.binding.FabricConstants.FI_SOCKADDR;
import static io.jshmem.fabric.binding.FabricConstants.FI_SOCKADDR_IN6;
import static io.jshmem.fabric.binding.FabricConstants.FI_THREAD_DOMAIN;
import static io.jshmem.fabric.binding.StructLayouts.DEVICE_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.DOMAIN_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.EP_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.FABRIC_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.INFO;
import static io.jshmem.fabric.binding.StructLayouts.LINK_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.NIC;
import static io.jshmem.fabric.binding.StructLayouts.RX_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.SOCKADDR_IN;
import static io.jshmem.fabric.binding.StructLayouts.SOCKADDR_IN6;
import static io.jshmem.fabric.binding.StructLayouts.TX_ATTR;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.ShmemException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The loaded library, and the devices that it offers for reliable, unconnected messages. The library is never unloaded. */
public final class Libfabric implements AutoCloseable {
    private static final int OLDEST_VERSION = 1 << 16 | 17;

    /** From this version of the API on, {@code efa} uses RDMA on all cards that have it. */
    private static final int PREFERRED_VERSION = 1 << 16 | 18;

    private final SymbolLookup symbols;
    private final int version;
    private final List<NativeStruct> infos = new ArrayList<>();

    /**
     * Loads the library, and asks it for the devices.
     *
     * @param library a path, or a name for the system's loader
     * @param variables environment variables for the library, which are set unless they already have a value
     */
    public static Libfabric load(String library, Map<String, String> variables) {
        Module module = Libfabric.class.getModule();
        if (!module.isNativeAccessEnabled()) {
            throw new ShmemException("the fabric transport needs the JVM flag --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!platform.equals("Linux on amd64") && !platform.equals("Linux on aarch64")) {
            throw new ShmemException(
                    "the fabric transport needs Linux on x86-64 or Arm, not " + platform + "; use --transport auto");
        }
        return SignalGuard.around(() -> new Libfabric(library, variables));
    }

    @SuppressWarnings("restricted")
    private Libfabric(String library, Map<String, String> variables) {
        try (Arena arena = Arena.ofConfined()) {
            variables.forEach((name, value) -> Downcalls.callInt(
                    Downcalls.libc("setenv"),
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    0));
            try {
                symbols = SymbolLookup.libraryLookup(library, Arena.global());
            } catch (IllegalArgumentException e) {
                throw new ShmemException(
                        "cannot load " + library + ", or a library that it needs; install libfabric, or name its file"
                                + " with the setting fabric.library",
                        e);
            }
            if (symbols.find("fi_version").isEmpty()) {
                throw new ShmemException(library + " is not libfabric; correct the setting fabric.library");
            }
            version = Downcalls.callInt(function("fi_version"));
            if (version < OLDEST_VERSION) {
                throw new ShmemException(library + " is libfabric " + version()
                        + ", but jshmem needs 1.17 or later; name a newer one with the setting fabric.library");
            }
            MemorySegment first = arena.allocate(JAVA_LONG);
            NativeStruct hints = hints();
            int status = Downcalls.callInt(
                    function("fi_getinfo"),
                    Math.min(version, PREFERRED_VERSION),
                    0,
                    0,
                    0,
                    hints.address(),
                    first.address());
            free(hints);
            if (status != -FI_ENODATA) {
                check("fi_getinfo", status);
                NativeStruct info = new NativeStruct(INFO, first.get(JAVA_LONG, 0));
                for (; !info.isNull(); info = info.follow("next", INFO)) {
                    infos.add(info);
                }
            }
        }
    }

    private NativeStruct hints() {
        // fi_allocinfo is an inline function for this call.
        NativeStruct hints = new NativeStruct(INFO, Downcalls.callLong(function("fi_dupinfo"), 0));
        hints.set("caps", FI_MSG).set("mode", FI_CONTEXT | FI_CONTEXT2);
        hints.follow("ep_attr", EP_ATTR).set("type", FI_EP_RDM);
        hints.follow("tx_attr", TX_ATTR).set("msg_order", FI_ORDER_SAS);
        hints.follow("rx_attr", RX_ATTR).set("msg_order", FI_ORDER_SAS);
        hints.follow("domain_attr", DOMAIN_ATTR)
                .set("threading", FI_THREAD_DOMAIN)
                .set("data_progress", FI_PROGRESS_MANUAL)
                .set("resource_mgmt", FI_RM_ENABLED)
                .set("mr_mode", FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT);
        return hints;
    }

    /** Returns the library's version, such as {@code 1.17}. */
    public String version() {
        return (version >> 16) + "." + (version & 0xffff);
    }

    /** Returns the devices in libfabric's order. */
    public List<FabricDevice> devices() {
        List<FabricDevice> devices = new ArrayList<>();
        for (NativeStruct info : infos) {
            NativeStruct fabric = info.follow("fabric_attr", FABRIC_ATTR);
            NativeStruct domain = info.follow("domain_attr", DOMAIN_ATTR);
            NativeStruct nic = info.follow("nic", NIC);
            NativeStruct card = nic.isNull() ? nic : nic.follow("device_attr", DEVICE_ATTR);
            NativeStruct link = nic.isNull() ? nic : nic.follow("link_attr", LINK_ATTR);
            devices.add(new FabricDevice(
                    devices.size(),
                    fabric.text("prov_name"),
                    domain.text("name"),
                    (card.isNull() || card.get("name") == 0 ? domain : card).text("name"),
                    fabric.text("name") + "#" + info.get("addr_format"),
                    ipAddress(info),
                    link.isNull() ? 0 : link.get("speed"),
                    !link.isNull() && link.get("state") == FI_LINK_DOWN,
                    (domain.get("mr_mode") & (FI_MR_LOCAL | FI_MR_ENDPOINT)) != 0));
        }
        return devices;
    }

    private static @Nullable InetAddress ipAddress(NativeStruct info) {
        NativeStruct address = info.follow("src_addr", SOCKADDR_IN);
        long format = info.get("addr_format");
        if (address.isNull() || format < FI_SOCKADDR || format > FI_SOCKADDR_IN6) {
            return null;
        }
        try {
            return switch ((int) address.get("sin_family")) {
                case AF_INET -> InetAddress.getByAddress(address.bytes("sin_addr"));
                case AF_INET6 ->
                    InetAddress.getByAddress(address.as(SOCKADDR_IN6).bytes("sin6_addr"));
                default -> null;
            };
        } catch (UnknownHostException wrongLength) {
            throw new IllegalStateException(wrongLength);
        }
    }

    /**
     * Opens an endpoint, which stays valid when this object is closed.
     *
     * @throws FabricException if the provider refuses
     */
    public MessageEndpoint open(FabricDevice device, MessageEndpoint.Spec spec) {
        return SignalGuard.around(() -> NativeEndpoint.open(this, infos.get(device.index()), spec));
    }

    MemorySegment function(String name) {
        return symbols.findOrThrow(name);
    }

    /** Describes an error number of libfabric. */
    String describe(int error) {
        return Downcalls.text(Downcalls.callLong(function("fi_strerror"), error));
    }

    void check(String call, int status) {
        if (status < 0) {
            throw new FabricException(call + ": " + describe(-status), -status);
        }
    }

    private void free(NativeStruct infoList) {
        Downcalls.callLong(function("fi_freeinfo"), infoList.address());
    }

    @Override
    public void close() {
        if (!infos.isEmpty()) {
            free(infos.getFirst());
            infos.clear();
        }
    }
}
