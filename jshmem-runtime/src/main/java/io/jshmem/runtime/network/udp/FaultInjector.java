package io.jshmem.runtime.network.udp;

import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Seeded loss, duplication and reordering of one socket's arriving datagrams, for tests of the transport and of programs. */
final class FaultInjector {
    private final Function<ByteBuffer, @Nullable InetSocketAddress> socket;
    private final double loss;
    private final double disorder;
    private final SplittableRandom random;
    private final ByteBuffer held = ByteBuffer.allocate(1 << 16);
    private @Nullable InetSocketAddress heldFrom;
    private boolean overtaken;

    private FaultInjector(
            double loss, double disorder, long seed, Function<ByteBuffer, @Nullable InetSocketAddress> socket) {
        this.socket = socket;
        this.loss = loss;
        this.disorder = disorder;
        this.random = new SplittableRandom(seed);
    }

    /** Returns the faults that the settings ask for on one socket, or null for none. */
    static @Nullable FaultInjector of(
            Settings settings, long number, Function<ByteBuffer, @Nullable InetSocketAddress> socket) {
        double loss = settings.fraction(Setting.UDP_LOSS);
        double disorder = settings.fraction(Setting.UDP_DISORDER);
        return loss + disorder == 0
                ? null
                : new FaultInjector(loss, disorder, settings.number(Setting.UDP_SEED) * 1_000_003 + number, socket);
    }

    /** Reads a datagram from the socket, with faults. A delayed datagram is delivered after the next one has overtaken it. */
    @Nullable
    InetSocketAddress receive(ByteBuffer buffer) {
        if (overtaken) {
            InetSocketAddress late = heldFrom;
            buffer.clear().put(held);
            heldFrom = null;
            overtaken = false;
            return late;
        }
        InetSocketAddress from = socket.apply(buffer);
        if (from == null || random.nextDouble() < loss) {
            return null;
        }
        if (heldFrom != null) {
            overtaken = true;
        } else if (random.nextDouble() < disorder) {
            held.clear().put(0, buffer, 0, buffer.position()).limit(buffer.position());
            heldFrom = from;
            return random.nextBoolean() ? from : null;
        }
        return from;
    }
}
