package io.jshmem.fabric.binding;

import static io.jshmem.fabric.binding.FabricConstants.FI_ADDR_UNSPEC;
import static io.jshmem.fabric.binding.FabricConstants.FI_CQ_FORMAT_MSG;
import static io.jshmem.fabric.binding.FabricConstants.FI_EAVAIL;
import static io.jshmem.fabric.binding.FabricConstants.FI_ENABLE;
import static io.jshmem.fabric.binding.FabricConstants.FI_GETWAIT;
import static io.jshmem.fabric.binding.FabricConstants.FI_MR_ENDPOINT;
import static io.jshmem.fabric.binding.FabricConstants.FI_RECV;
import static io.jshmem.fabric.binding.FabricConstants.FI_SEND;
import static io.jshmem.fabric.binding.FabricConstants.FI_WAIT_FD;
import static io.jshmem.fabric.binding.FabricConstants.FI_WAIT_NONE;
import static io.jshmem.fabric.binding.StructLayouts.AV;
import static io.jshmem.fabric.binding.StructLayouts.AV_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.CONTEXT;
import static io.jshmem.fabric.binding.StructLayouts.CQ;
import static io.jshmem.fabric.binding.StructLayouts.CQ_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.CQ_ENTRY;
import static io.jshmem.fabric.binding.StructLayouts.CQ_ERROR;
import static io.jshmem.fabric.binding.StructLayouts.DOMAIN;
import static io.jshmem.fabric.binding.StructLayouts.DOMAIN_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.EP;
import static io.jshmem.fabric.binding.StructLayouts.EP_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.FABRIC;
import static io.jshmem.fabric.binding.StructLayouts.MR;
import static io.jshmem.fabric.binding.StructLayouts.OPS_AV;
import static io.jshmem.fabric.binding.StructLayouts.OPS_CM;
import static io.jshmem.fabric.binding.StructLayouts.OPS_CQ;
import static io.jshmem.fabric.binding.StructLayouts.OPS_DOMAIN;
import static io.jshmem.fabric.binding.StructLayouts.OPS_FABRIC;
import static io.jshmem.fabric.binding.StructLayouts.OPS_MR;
import static io.jshmem.fabric.binding.StructLayouts.OPS_MSG;
import static io.jshmem.fabric.binding.StructLayouts.TX_ATTR;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.ShmemException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** An endpoint with its own fabric, domain, address vector, completion queue and memory region. */
final class NativeEndpoint implements MessageEndpoint {
    private static final int PAGE_BYTES = 4096;
    private static final int MAX_NAME_BYTES = 256;
    private static final int COMPLETIONS_PER_POLL = 16;
    private static final long ENTRY_BYTES = CQ_ENTRY.byteSize();
    private static final long ENTRY_CONTEXT = NativeStruct.offset(CQ_ENTRY, "op_context");
    private static final long ENTRY_LENGTH = NativeStruct.offset(CQ_ENTRY, "len");
    private static final long CONTEXT_BYTES = CONTEXT.byteSize();

    /** Also has room for the failures of injected messages, and for a card's own events. */
    private static final int QUEUE_ENTRIES = 1024;

    private final Libfabric library;
    private final FabricObjects objects;
    private final int slotBytes;
    private final int maxInjectBytes;
    private final MemorySegment pool;

    /** The provider's scratch memory for the operation in each slot. A completion names its operation by that address. */
    private final MemorySegment contexts;

    private final MemorySegment entries;
    private final NativeStruct addresses;
    private final NativeStruct queue;
    private final NativeStruct endpoint;
    private final long memoryDescriptor;
    private final MemorySegment receive;
    private final MemorySegment send;
    private final MemorySegment inject;
    private final MemorySegment readQueue;
    private final @Nullable ErrorQueue errors;
    private final @Nullable CompletionWaitSet waitSet;

    static NativeEndpoint open(Libfabric library, NativeStruct info, Spec spec) {
        FabricObjects objects = new FabricObjects(library);
        try {
            return new NativeEndpoint(library, objects, info, spec);
        } catch (RuntimeException e) {
            objects.close();
            throw e;
        }
    }

    private NativeEndpoint(Libfabric library, FabricObjects objects, NativeStruct info, Spec spec) {
        long maxMessageBytes = info.follow("ep_attr", EP_ATTR).get("max_msg_size");
        if (Long.compareUnsigned(maxMessageBytes, spec.slotBytes()) < 0) {
            throw new ShmemException(
                    "its messages have at most " + maxMessageBytes + " bytes, but jshmem needs " + spec.slotBytes());
        }
        Arena arena = objects.arena;
        this.library = library;
        this.objects = objects;
        this.slotBytes = spec.slotBytes();
        this.maxInjectBytes = Math.clamp(info.follow("tx_attr", TX_ATTR).get("inject_size"), 0, slotBytes);
        this.pool = arena.allocate((long) spec.slots() * slotBytes, PAGE_BYTES);
        this.contexts = arena.allocate(spec.slots() * CONTEXT_BYTES, CONTEXT_BYTES);
        this.entries = arena.allocate(CQ_ENTRY, COMPLETIONS_PER_POLL);

        NativeStruct fabric = objects.open("fi_fabric", FABRIC, library.function("fi_fabric"), info.get("fabric_attr"));
        NativeStruct domain = objects.open(
                "fi_domain",
                DOMAIN,
                fabric.follow("ops", OPS_FABRIC).function("domain"),
                fabric.address(),
                info.address());
        NativeStruct operations = domain.follow("ops", OPS_DOMAIN);
        this.addresses = objects.open(
                "fi_av_open",
                AV,
                operations.function("av_open"),
                domain.address(),
                NativeStruct.allocate(AV_ATTR, arena)
                        .set("type", info.follow("domain_attr", DOMAIN_ATTR).get("av_type"))
                        .set("count", spec.peers())
                        .address());
        NativeStruct waitable = spec.waitable() ? tryOpenQueue(objects, domain) : null;
        this.queue = waitable != null ? waitable : openQueue(objects, domain, FI_WAIT_NONE);
        // Before the endpoint, so that it is closed after the receives that are posted into it.
        NativeStruct region = register(domain);
        this.endpoint =
                objects.open("fi_endpoint", EP, operations.function("endpoint"), domain.address(), info.address());
        if (!spec.name().isEmpty()) {
            MemorySegment name = arena.allocateFrom(spec.name());
            callManager("setname", name.address(), name.byteSize());
        }
        objects.call("fi_ep_bind", endpoint, "bind", addresses.address(), 0);
        objects.call("fi_ep_bind", endpoint, "bind", queue.address(), FI_SEND | FI_RECV);
        this.errors = spec.errorQueue() ? new ErrorQueue(library, objects, fabric) : null;
        if (errors != null) {
            objects.call("fi_ep_bind", endpoint, "bind", errors.queue.address(), 0);
            objects.closeFirst(endpoint);
        }
        objects.call("fi_enable", endpoint, "control", FI_ENABLE, 0);
        if ((info.follow("domain_attr", DOMAIN_ATTR).get("mr_mode") & FI_MR_ENDPOINT) != 0) {
            objects.call("fi_mr_bind", region, "bind", endpoint.address(), 0);
            objects.call("fi_mr_enable", region, "control", FI_ENABLE, 0);
            objects.closeFirst(region);
        }
        this.memoryDescriptor = region.get("mem_desc");

        NativeStruct messages = endpoint.follow("msg", OPS_MSG);
        this.receive = messages.function("recv");
        this.send = messages.function("send");
        this.inject = messages.function("inject");
        this.readQueue = queue.follow("ops", OPS_CQ).function("read");
        MemorySegment descriptor = arena.allocateFrom(JAVA_INT, -1);
        this.waitSet = waitable != null
                        && objects.tryCall(queue, "control", FI_GETWAIT, descriptor.address()) == 0
                        && descriptor.get(JAVA_INT, 0) >= 0
                ? new CompletionWaitSet(fabric, queue, descriptor.get(JAVA_INT, 0), arena)
                : null;
    }

    /** Opens a completion queue with a file descriptor, or returns null if the provider has none. */
    private static @Nullable NativeStruct tryOpenQueue(FabricObjects objects, NativeStruct domain) {
        try {
            return openQueue(objects, domain, FI_WAIT_FD);
        } catch (FabricException noDescriptor) {
            return null;
        }
    }

    private static NativeStruct openQueue(FabricObjects objects, NativeStruct domain, int waitObject) {
        NativeStruct attributes = NativeStruct.allocate(CQ_ATTR, objects.arena)
                .set("size", QUEUE_ENTRIES)
                .set("format", FI_CQ_FORMAT_MSG)
                .set("wait_obj", waitObject);
        return objects.open(
                "fi_cq_open",
                CQ,
                domain.follow("ops", OPS_DOMAIN).function("cq_open"),
                domain.address(),
                attributes.address());
    }

    /** Registers the pool. A provider that does not require this would register at each send. */
    private NativeStruct register(NativeStruct domain) {
        return objects.open(
                "fi_mr_reg",
                MR,
                domain.follow("mr", OPS_MR).function("reg"),
                domain.address(),
                pool.address(),
                pool.byteSize(),
                FI_SEND | FI_RECV,
                0,
                0,
                0);
    }

    private void callManager(String function, long first, long second) {
        library.check(
                "fi_" + function,
                Downcalls.callInt(endpoint.follow("cm", OPS_CM).function(function), endpoint.address(), first, second));
    }

    @Override
    public ByteBuffer pool() {
        return pool.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    @Override
    public int maxInjectBytes() {
        return maxInjectBytes;
    }

    @Override
    public byte[] name() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(MAX_NAME_BYTES, Long.BYTES);
            MemorySegment length = arena.allocateFrom(JAVA_LONG, (long) MAX_NAME_BYTES);
            callManager("getname", name.address(), length.address());
            return name.asSlice(0, length.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
        }
    }

    @Override
    public long insert(byte[] name) {
        try (Arena arena = Arena.ofConfined()) {
            // Some providers read an address of their largest size.
            MemorySegment padded = arena.allocate(MAX_NAME_BYTES, Long.BYTES).copyFrom(MemorySegment.ofArray(name));
            MemorySegment address = arena.allocate(JAVA_LONG);
            int inserted = Downcalls.callInt(
                    addresses.follow("ops", OPS_AV).function("insert"),
                    addresses.address(),
                    padded.address(),
                    1,
                    address.address(),
                    0,
                    0);
            library.check("fi_av_insert", inserted);
            if (inserted != 1) {
                throw new ShmemException("fi_av_insert: the provider rejects the address");
            }
            return address.get(JAVA_LONG, 0);
        }
    }

    @Override
    public int receive(int slot) {
        return start(receive, slot, slotBytes, FI_ADDR_UNSPEC);
    }

    @Override
    public int send(int slot, int bytes, long address) {
        return start(send, slot, bytes, address);
    }

    private int start(MemorySegment function, int slot, int bytes, long address) {
        long context = contexts.address() + slot * CONTEXT_BYTES;
        return (int)
                Downcalls.invoke(function, endpoint.address(), data(slot), bytes, memoryDescriptor, address, context);
    }

    @Override
    public int inject(int slot, int bytes, long address) {
        return (int) Downcalls.invoke(inject, endpoint.address(), data(slot), bytes, address, 0, 0);
    }

    private long data(int slot) {
        return pool.address() + (long) slot * slotBytes;
    }

    @Override
    public boolean poll(CompletionHandler handler) {
        int count =
                (int) Downcalls.invoke(readQueue, queue.address(), entries.address(), COMPLETIONS_PER_POLL, 0, 0, 0);
        if (count == BUSY) {
            return false;
        }
        if (count == -FI_EAVAIL) {
            readFailure(handler);
            return true;
        }
        library.check("fi_cq_read", count);
        for (int i = 0; i < count; i++) {
            int slot = slotOf(entries.get(JAVA_LONG, i * ENTRY_BYTES + ENTRY_CONTEXT));
            if (slot != NO_SLOT) {
                handler.onCompletion(slot, (int) entries.get(JAVA_LONG, i * ENTRY_BYTES + ENTRY_LENGTH));
            }
        }
        return count > 0;
    }

    private int slotOf(long context) {
        long offset = context - contexts.address();
        return offset >= 0 && offset < contexts.byteSize() ? (int) (offset / CONTEXT_BYTES) : NO_SLOT;
    }

    private void readFailure(CompletionHandler handler) {
        try (Arena arena = Arena.ofConfined()) {
            NativeStruct operations = queue.follow("ops", OPS_CQ);
            NativeStruct failure = NativeStruct.allocate(CQ_ERROR, arena);
            int count = Downcalls.callInt(operations.function("readerr"), queue.address(), failure.address(), 0);
            if (count == 0 || count == BUSY) {
                return;
            }
            library.check("fi_cq_readerr", count);
            // Some providers give the error's number negated.
            String cause = library.describe((int) Math.abs(failure.get("err")));
            if (failure.get("prov_errno") != 0) {
                MemorySegment text = arena.allocate(MAX_NAME_BYTES + 1);
                String detail = Downcalls.text(Downcalls.callLong(
                        operations.function("strerror"),
                        queue.address(),
                        failure.get("prov_errno"),
                        failure.get("err_data"),
                        text.address(),
                        MAX_NAME_BYTES));
                cause += detail.isEmpty() || detail.equals(cause) ? "" : ", " + detail;
            }
            handler.onFailure(slotOf(failure.get("op_context")), cause);
        }
    }

    @Override
    public void checkHealth() {
        if (errors != null) {
            errors.check();
        }
    }

    @Override
    public String describe(int status) {
        return library.describe(-status);
    }

    @Override
    public @Nullable CompletionWaitSet waitSet() {
        return waitSet;
    }

    @Override
    public void close() {
        if (waitSet != null) {
            waitSet.close();
        }
        objects.close();
    }
}
