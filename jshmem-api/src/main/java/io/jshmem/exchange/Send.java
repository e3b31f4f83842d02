package io.jshmem.exchange;

/** A message on its way out. PE numbers are the world's. */
final class Send extends Operation<Payload> {
    final long channel;
    final int tag;
    final int pe;
    final Payload payload;

    /** Whether it is complete only once the receiver has all of it. */
    boolean synchronous;

    long sentBytes;

    Send(Engine engine, long channel, int tag, int pe, Payload payload, boolean synchronous) {
        super(engine);
        this.channel = channel;
        this.tag = tag;
        this.pe = pe;
        this.payload = payload;
        this.synchronous = synchronous;
    }

    @Override
    public String toString() {
        return "the send of " + payload + " with tag " + tag + " to world PE " + pe;
    }
}
