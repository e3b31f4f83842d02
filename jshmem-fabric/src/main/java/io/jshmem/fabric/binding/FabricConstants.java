package io.jshmem.fabric.binding;

/** Constants of libfabric and of Linux, under their C names. A test compares each with the headers. */
final class FabricConstants {
    // Capabilities and flags.
    static final long FI_MSG = 1L << 1;
    static final long FI_RECV = 1L << 10;
    static final long FI_SEND = 1L << 11;
    static final long FI_ORDER_SAS = 1L << 8;

    // Modes: what the provider may require of its caller.
    static final long FI_CONTEXT = 1L << 59;
    static final long FI_CONTEXT2 = 1L << 52;
    static final int FI_MR_LOCAL = 1 << 2;
    static final int FI_MR_VIRT_ADDR = 1 << 4;
    static final int FI_MR_ALLOCATED = 1 << 5;
    static final int FI_MR_PROV_KEY = 1 << 6;
    static final int FI_MR_ENDPOINT = 1 << 9;

    // Attributes.
    static final int FI_EP_RDM = 3;
    static final int FI_THREAD_DOMAIN = 3;
    static final int FI_PROGRESS_MANUAL = 2;
    static final int FI_RM_ENABLED = 2;
    static final int FI_CQ_FORMAT_MSG = 2;
    static final int FI_WAIT_NONE = 0;
    static final int FI_WAIT_FD = 3;
    static final int FI_LINK_DOWN = 1;

    // Addresses.
    static final int FI_SOCKADDR = 1;
    static final int FI_SOCKADDR_IN6 = 3;
    static final long FI_ADDR_UNSPEC = -1;
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;

    // Commands of fi_control.
    static final int FI_GETWAIT = 5;
    static final int FI_ENABLE = 6;

    // Errors, which calls return negated.
    static final int FI_EPERM = 1;
    static final int FI_EAGAIN = 11;
    static final int FI_ENOMEM = 12;
    static final int FI_ENODATA = 61;
    static final int FI_EAVAIL = 259;

    static final int POLLIN = 1;
    static final int EFD_NONBLOCK = 0x800;
    static final int EFD_CLOEXEC = 0x80000;

    private FabricConstants() {}
}
