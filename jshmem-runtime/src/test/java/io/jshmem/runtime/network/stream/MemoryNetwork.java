package io.jshmem.runtime.network.stream;

import io.jshmem.Shmem.Route;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Streams in memory, for one thread. A seed decides where they cut the bytes, when they are full and when they deliver. */
public final class MemoryNetwork {
    public static final Route UDP = new Route("udp", "udp");
    public static final Route TCP = new Route("tcp", "tcp");
    public static final Route BOTH = new Route("udp", "tcp");
    private static final int MAX_PING = 32;

    private final SplittableRandom random;
    private final int capacity;
    private final Route route;
    private final List<End> ends;
    private ConnectionState state = ConnectionState.OPEN;
    private boolean cutting = true;
    private Runnable onWrite = () -> {};
    private UnaryOperator<byte[]> damage = UnaryOperator.identity();

    /** Creates a network whose streams hold {@code capacity} bytes each, and say that they take {@code route}. */
    public MemoryNetwork(int nPes, long seed, int capacity, Route route) {
        this.random = new SplittableRandom(seed);
        this.capacity = capacity;
        this.route = route;
        this.ends = IntStream.range(0, nPes).mapToObj(End::new).toList();
    }

    /** Returns a PE's address on a link with an MTU of 1500. */
    public static EndpointAddress address(int pe, int host) {
        return new EndpointAddress(InetAddress.getLoopbackAddress(), 1, 1, 1472, 1500, pe, "", "host" + host);
    }

    public StreamTransport transport(int pe) {
        return ends.get(pe);
    }

    /** Gives every stream this state. Unless they are open they take no bytes. */
    public void set(ConnectionState state) {
        this.state = state;
    }

    /** Runs this inside each later write. */
    public void onWrite(Runnable action) {
        onWrite = action;
    }

    /** Passes the bytes of each later write through this. */
    public void damageWith(UnaryOperator<byte[]> damage) {
        this.damage = damage;
    }

    /** Tells whether a thread that slept on this PE's sockets would wake. */
    public boolean isReady(int pe) {
        return ends.get(pe).streams.values().stream()
                .anyMatch(stream -> stream.held > 0 || (stream.refused && stream.hasRoom()));
    }

    /** Makes streams take and deliver all that they can at once, so that a write is a packet. */
    public void stopCutting() {
        cutting = false;
    }

    public long sentBytes(int pe) {
        return ends.get(pe).sent;
    }

    public long writes(int pe) {
        return ends.get(pe).writes;
    }

    public int peers(int pe) {
        return ends.get(pe).streams.size();
    }

    public long sentBytes() {
        return ends.stream().mapToLong(end -> end.sent).sum();
    }

    /** Returns all, or a part that is as likely to be a few bytes as a few thousand. */
    private int part(int bytes) {
        return !cutting || random.nextBoolean() ? bytes : Math.min(bytes, random.nextInt(1 << random.nextInt(18)));
    }

    private final class End implements StreamTransport {
        final int myPe;
        final Map<Integer, Stream> streams = new LinkedHashMap<>();
        long sent;
        long writes;
        private Listener listener;

        End(int myPe) {
            this.myPe = myPe;
        }

        @Override
        public void start(List<EndpointAddress> addresses, Listener listener) {
            this.listener = listener;
        }

        @Override
        public Stream stream(int pe) {
            return streams.computeIfAbsent(pe, _ -> new Stream(this, pe));
        }

        @Override
        public boolean poll(long nowNs, boolean spinning) {
            for (Stream stream : List.copyOf(streams.values())) {
                stream.arrived += part(stream.held - stream.arrived);
                if (stream.arrived > 0) {
                    listener.onReadable(stream.pe);
                }
            }
            return false;
        }

        @Override
        public boolean prepareForSleep() {
            return false;
        }

        @Override
        public String name() {
            return route.small();
        }

        @Override
        public TrafficCounters traffic() {
            return route.equals(UDP) ? new TrafficCounters(sent, 0, 0, 0) : new TrafficCounters(0, sent, 0, 0);
        }

        @Override
        public void close() {}
    }

    /** One end of a pair's stream. It holds the bytes that are on their way to it. */
    private final class Stream implements PeerStream {
        final End owner;
        final int pe;
        final Queue<ByteBuffer> pieces = new ArrayDeque<>();
        int held;
        int arrived;
        boolean refused;
        private boolean forced;

        Stream(End owner, int pe) {
            this.owner = owner;
            this.pe = pe;
        }

        private Stream other() {
            return ends.get(pe).stream(owner.myPe);
        }

        boolean hasRoom() {
            return state() == ConnectionState.OPEN && other().held < capacity;
        }

        @Override
        public void write(ByteBuffer head, ByteBuffer body, long more) {
            onWrite.run();
            if (hasRoom()) {
                Stream other = other();
                int fits = Math.min(head.remaining() + body.remaining(), capacity - other.held);
                // A ping that was refused and then taken would pass for a sign of life.
                byte[] piece = new byte[fits <= MAX_PING ? fits : part(fits)];
                int ofHead = Math.min(piece.length, head.remaining());
                head.get(piece, 0, ofHead);
                body.get(piece, ofHead, piece.length - ofHead);
                byte[] arriving = damage.apply(piece);
                other.pieces.add(ByteBuffer.wrap(arriving));
                other.held += arriving.length;
                owner.sent += piece.length;
                owner.writes++;
            }
            refused = head.hasRemaining() || body.hasRemaining();
        }

        @Override
        public void read(ByteBuffer bytes) {
            while (arrived > 0 && bytes.hasRemaining()) {
                ByteBuffer piece = pieces.element();
                int length = Math.min(Math.min(arrived, piece.remaining()), bytes.remaining());
                bytes.put(piece.slice(piece.position(), length));
                arrived -= length;
                held -= length;
                if (!piece.position(piece.position() + length).hasRemaining()) {
                    pieces.remove();
                }
            }
        }

        @Override
        public void forceOpen() {
            forced = true;
        }

        @Override
        public ConnectionState state() {
            return state == ConnectionState.OVER_BUDGET && forced ? ConnectionState.OPEN : state;
        }

        @Override
        public Route route() {
            return route;
        }
    }
}
