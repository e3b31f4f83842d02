package io.jshmem.fabric.binding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * C structs under their C names, each up to the last member that is used. Later versions of libfabric only append members.
 * They are the same on x86-64 and Arm, and a test compares each member with the headers.
 */
final class StructLayouts {
    static final StructLayout INFO = struct(
            "fi_info",
            words("next caps mode"),
            ints("addr_format"),
            words("src_addrlen dest_addrlen src_addr dest_addr handle"),
            words("tx_attr rx_attr ep_attr domain_attr fabric_attr nic"));
    static final StructLayout TX_ATTR =
            struct("fi_tx_attr", words("caps mode op_flags msg_order comp_order inject_size size"));
    static final StructLayout RX_ATTR =
            struct("fi_rx_attr", words("caps mode op_flags msg_order comp_order total_buffered_recv size"));
    static final StructLayout EP_ATTR =
            struct("fi_ep_attr", ints("type protocol protocol_version"), words("max_msg_size"));
    static final StructLayout DOMAIN_ATTR = struct(
            "fi_domain_attr",
            words("domain name"),
            ints("threading control_progress data_progress resource_mgmt av_type mr_mode"));
    static final StructLayout FABRIC_ATTR = struct("fi_fabric_attr", words("fabric name prov_name"));
    static final StructLayout DEVICE_ATTR = struct("fi_device_attr", words("name"));
    static final StructLayout LINK_ATTR = struct("fi_link_attr", words("address mtu speed"), ints("state"));
    static final StructLayout AV_ATTR = struct("fi_av_attr", ints("type rx_ctx_bits"), words("count"));
    static final StructLayout CQ_ATTR = struct("fi_cq_attr", words("size flags"), ints("format wait_obj"));
    static final StructLayout CQ_ENTRY = struct("fi_cq_msg_entry", words("op_context flags len"));
    static final StructLayout CQ_ERROR = struct(
            "fi_cq_err_entry",
            words("op_context flags len buf data tag olen"),
            ints("err prov_errno"),
            words("err_data err_data_size"));
    static final StructLayout EQ_ATTR = struct("fi_eq_attr", words("size"));
    static final StructLayout EQ_ERROR = struct("fi_eq_err_entry", words("fid context data"), ints("err"));
    static final StructLayout CONTEXT = struct("fi_context2", array("internal", 8, JAVA_LONG));

    // Objects. Each starts with a struct fid, and most of libfabric's calls go through their tables of functions.
    static final StructLayout FID = struct("fid", words("fclass context ops"));
    static final StructLayout FABRIC = object("fid_fabric", "ops");
    static final StructLayout DOMAIN = object("fid_domain", "ops mr");
    static final StructLayout AV = object("fid_av", "ops");
    static final StructLayout CQ = object("fid_cq", "ops");
    static final StructLayout EQ = object("fid_eq", "ops");
    static final StructLayout EP = object("fid_ep", "ops cm msg");
    static final StructLayout MR = object("fid_mr", "mem_desc");
    static final StructLayout NIC = object("fid_nic", "device_attr bus_attr link_attr");

    static final StructLayout OPS = table("fi_ops", "close bind control");
    static final StructLayout OPS_FABRIC = table("fi_ops_fabric", "domain passive_ep eq_open wait_open trywait");
    static final StructLayout OPS_DOMAIN = table("fi_ops_domain", "av_open cq_open endpoint");
    static final StructLayout OPS_MR = table("fi_ops_mr", "reg");
    static final StructLayout OPS_AV = table("fi_ops_av", "insert");
    static final StructLayout OPS_CQ = table("fi_ops_cq", "read readfrom readerr sread sreadfrom signal strerror");
    static final StructLayout OPS_EQ = table("fi_ops_eq", "read readerr");
    static final StructLayout OPS_CM = table("fi_ops_cm", "setname getname");
    static final StructLayout OPS_MSG = table("fi_ops_msg", "recv recvv recvmsg send sendv sendmsg inject");

    static final StructLayout POLLFD = struct("pollfd", ints("fd"), members("events revents", JAVA_SHORT));
    static final StructLayout SOCKADDR_IN =
            struct("sockaddr_in", members("sin_family sin_port", JAVA_SHORT), array("sin_addr", 4, JAVA_BYTE));
    static final StructLayout SOCKADDR_IN6 = struct(
            "sockaddr_in6",
            members("sin6_family sin6_port", JAVA_SHORT),
            ints("sin6_flowinfo"),
            array("sin6_addr", 16, JAVA_BYTE));

    /** The handler comes first. The rest differs between C libraries, and is only saved and restored whole. */
    static final StructLayout SIGACTION = struct("sigaction", words("sa_handler"));

    private StructLayouts() {}

    private static StructLayout object(String name, String pointers) {
        return struct(name, new MemoryLayout[] {FID.withName("fid")}, words(pointers));
    }

    private static StructLayout table(String name, String functions) {
        return struct(name, words("size " + functions));
    }

    /** Pointers are words too, so that reading one allocates no segment. */
    private static MemoryLayout[] words(String names) {
        return members(names, JAVA_LONG);
    }

    private static MemoryLayout[] ints(String names) {
        return members(names, JAVA_INT);
    }

    private static MemoryLayout[] array(String name, int length, MemoryLayout element) {
        return members(name, MemoryLayout.sequenceLayout(length, element));
    }

    private static MemoryLayout[] members(String names, MemoryLayout type) {
        List<MemoryLayout> members = new ArrayList<>();
        for (String name : names.split(" ")) {
            members.add(type.withName(name));
        }
        return members.toArray(new MemoryLayout[0]);
    }

    /** Aligns each member as a C compiler does. */
    private static StructLayout struct(String name, MemoryLayout[]... groups) {
        List<MemoryLayout> padded = new ArrayList<>();
        long offset = 0;
        for (MemoryLayout[] group : groups) {
            long padding = -offset & (group[0].byteAlignment() - 1);
            if (padding > 0) {
                padded.add(MemoryLayout.paddingLayout(padding));
            }
            padded.addAll(List.of(group));
            offset += padding + group.length * group[0].byteSize();
        }
        return MemoryLayout.structLayout(padded.toArray(new MemoryLayout[0])).withName(name);
    }
}
