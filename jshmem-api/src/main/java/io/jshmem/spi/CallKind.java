package io.jshmem.spi;

/** The kinds of call that a profile tells apart. */
public enum CallKind {
    PUT("put"),
    GET("get"),
    PATCH_PUT("patch or strided put"),
    PATCH_GET("patch or strided get"),
    ATOMIC("atomic"),
    ACCUMULATE("accumulate"),
    SIGNAL("signal"),
    PUSH("push"),
    REMOTE_CALL("remote call"),
    REPLY("reply to a call"),
    SEND("send"),
    RECEIVE("receive"),
    EXCHANGE("sparse exchange"),
    QUIET("quiet"),
    LOCK("lock"),
    UNLOCK("unlock"),
    WAIT_UNTIL("waitUntil"),
    NONBLOCKING("nonblocking collective"),
    BARRIER("barrier"),
    BROADCAST("broadcast"),
    COLLECT("collect"),
    FCOLLECT("fcollect"),
    ALLTOALL("alltoall"),
    REDUCE("reduce"),
    SCAN("scan"),
    ALL_GATHER("allGather"),
    GATHER("gather"),
    SCATTER("scatter"),
    ALLOCATION("allocation or split"),
    CREATE_MESSENGER("Messenger.create"),
    CREATE_AGGREGATOR("create of an aggregator or Rpc"),
    DRAIN("drain"),
    DESTROY("destroy"),
    FINALIZE("finalize"),
    /** The library's own use of the network, outside any of the calls above. */
    OTHER("other");

    /** The name in reports, traces and Flight Recorder's events. */
    public final String label;

    CallKind(String label) {
        this.label = label;
    }

    /** Tells whether calls of this kind are counted for each target. Those kinds come first. */
    public boolean hasTarget() {
        return compareTo(SEND) <= 0;
    }

    /** Tells whether the data goes from the target to the caller. */
    public boolean reads() {
        return this == GET || this == PATCH_GET;
    }
}
