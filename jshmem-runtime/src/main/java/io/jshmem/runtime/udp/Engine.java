package io.jshmem.runtime.udp;

import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.jshmem.runtime.core.JobState;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A PE's links and streams, the lock that guards them, and the round of work that moves them on. */
final class Engine implements AutoCloseable {
    /** How often flow control is read and timers run. Between those times a round is one system call. */
    private static final long TICK_NS = 10_000;

    /** The same for a signal, whose sender usually waits next and should not be held up. */
    private static final long URGENT_TICK_NS = 100_000;

    /** A longer gap between ticks means that this PE was stopped, which is not the peer's silence. */
    private static final long LONGEST_TICK_NS = 200_000_000;

    /** Small operations leave in batches of this size at most, so that the peer applies one while the next is written. */
    private static final int BATCH_BYTES = 16 << 10;

    private final int myPe;
    private final List<Address> addresses;
    private final MemorySegment heap;
    private final Driver driver;
    private final Sockets sockets;
    private final Credentials credentials;
    private final JobState job;
    private final Duration timeout;
    private final Applier applier;
    private final AtomicBoolean locked = new AtomicBoolean();
    private final @Nullable Link[] byPe;
    private final int[] mtus;
    private final List<Link> links = new ArrayList<>();
    private final List<Inbound> streams = new ArrayList<>();
    private Runnable wakeBackground = () -> {};
    private int opened;
    private long lastTickNs = System.nanoTime();
    private boolean closed;
    private boolean unflushed;

    /** Whether the last round found work, so that there may be more without another datagram. */
    private boolean working;

    /** Counts operations, so that a quiet can tell which came before it. */
    long stamp;

    /** Set while the background thread sleeps until a datagram arrives. Whoever leaves it work must wake it. */
    boolean backgroundAsleep;

    /** Set while there is work that only the background thread may do. */
    volatile boolean backgroundNeeded;

    /** When a round last began, and when one last found work. Read without the lock, as hints. */
    long lastRoundNs;

    long lastWorkNs;

    Engine(
            int myPe,
            List<Address> addresses,
            MemorySegment heap,
            Driver driver,
            Credentials credentials,
            JobState job,
            Duration timeout) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.heap = heap;
        this.driver = driver;
        this.sockets = driver.sockets;
        this.credentials = credentials;
        this.job = job;
        this.timeout = timeout;
        this.applier = new Applier(heap);
        this.byPe = new Link[addresses.size()];
        int ownMtu = addresses.get(myPe).mtu();
        this.mtus = addresses.stream()
                .mapToInt(peer -> Math.min(ownMtu, peer.mtu()))
                .toArray();
    }

    /** Returns the most data in one message to a PE. It needs no lock. */
    int maxData(int pe) {
        return Link.maxData(mtus[pe]);
    }

    void wakeWith(Runnable wakeBackground) {
        this.wakeBackground = wakeBackground;
    }

    /** Takes the lock unless another thread has it or the engine is closed. */
    boolean tryLock() {
        if (locked.getPlain() || !locked.compareAndSet(false, true)) {
            return false;
        }
        if (closed) {
            unlock();
            return false;
        }
        return true;
    }

    /** Takes the lock, which nobody holds while waiting. Throws if the job has ended. */
    void lock() {
        for (int spins = 0; !tryLock(); spins++) {
            job.check();
            if (spins < 64) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    void unlock() {
        locked.setRelease(false);
    }

    /** Waits for the lock's holder, and lets nobody in again. */
    @Override
    public void close() {
        while (!locked.compareAndSet(false, true)) {
            Thread.yield();
        }
        closed = true;
        unlock();
    }

    /** Returns the link to a PE, which starts to connect on first use. */
    Link link(int pe) {
        Link link = byPe[pe];
        return link != null ? link : newLink(pe);
    }

    private Link newLink(int pe) {
        Link link = new Link(pe, links.size(), mtus[pe], heap);
        // The hello counts as an operation, so that a peer that never answers is noticed.
        link.sentStamp = ++stamp;
        byPe[pe] = link;
        links.add(link);
        callBackground();
        return link;
    }

    /** Notes that an operation was written. A full batch leaves now; less waits for company, or the next round. */
    void onSent(Link link, boolean urgent) {
        unflushed = true;
        if (urgent || link.unflushed >= Math.min(link.mtu, BATCH_BYTES)) {
            long nowNs = System.nanoTime();
            // A thread that only ever sends must still serve its peers, since the background thread leaves them to it.
            lastRoundNs = nowNs;
            if (nowNs - lastTickNs >= (urgent ? URGENT_TICK_NS : TICK_NS)) {
                round(nowNs);
            } else {
                flush(nowNs, false);
            }
        }
        if (backgroundAsleep) {
            backgroundAsleep = false;
            wakeBackground.run();
        }
    }

    /** Sends what is written, handles what has arrived and answers it. Tells whether there was any work. */
    boolean round(long nowNs) {
        lastRoundNs = nowNs;
        boolean tick = nowNs - lastTickNs >= TICK_NS;
        if (tick) {
            watchPeers(Math.min(nowNs - lastTickNs, LONGEST_TICK_NS));
            lastTickNs = nowNs;
        }
        if (tick || unflushed) {
            flush(nowNs, tick);
        }
        boolean arrived = sockets.receive();
        if (arrived && sockets.hasSetups()) {
            callBackground();
        }
        if (!arrived && !tick && !working) {
            return false;
        }
        boolean handled = false;
        for (int i = 0; i < streams.size(); i++) {
            handled |= streams.get(i).poll() > 0;
        }
        boolean answered = false;
        for (int i = 0; i < links.size(); i++) {
            Link link = links.get(i);
            answered |= !link.replies.isEmpty() && link.replies.send(link);
        }
        if (answered) {
            flush(nowNs, false);
        }
        working = handled || answered;
        if (working) {
            lastWorkNs = nowNs;
        }
        return working;
    }

    /** Asks a peer to confirm all that was sent so far. */
    void ping(Link link) {
        link.tryPing(stamp);
        unflushed = true;
    }

    /** Tells whether a round could find work without any datagram arriving. */
    boolean isBusy() {
        for (int i = 0; i < links.size(); i++) {
            if (links.get(i).isUnconfirmed() || !links.get(i).replies.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Opens and accepts streams. Only the background thread calls this, since nobody interrupts it. */
    void connect() {
        backgroundNeeded = false;
        for (; opened < links.size(); opened++) {
            Link link = links.get(opened);
            Address peer = addresses.get(link.pe);
            ExclusivePublication publication =
                    driver.connect(peer.endpoint(), link.mtu, credentials.streamId(peer.nonce()));
            link.open(publication, credentials.hello(myPe, link.pe, publication.sessionId(), peer.nonce()));
        }
        while (sockets.hasSetups()) {
            sockets.acceptSetup();
            driver.serveClient();
        }
        driver.serveClient();
    }

    void onStream(Image image) {
        streams.add(new Inbound(this, image, applier, myPe));
    }

    /** Returns the link to the PE whose genuine hello this is, or null. */
    @Nullable
    Link admit(Message hello, int sessionId) {
        if (!credentials.isGenuine(hello, myPe, sessionId, addresses.get(myPe).nonce())
                || hello.word(0) >= byPe.length) {
            return null;
        }
        Link link = link((int) hello.word(0));
        if (link.heard) {
            return null;
        }
        link.heard = true;
        return link;
    }

    void fail(String problem) {
        job.fail("PE " + myPe + " on " + addresses.get(myPe) + " " + problem);
    }

    private void callBackground() {
        backgroundNeeded = true;
        wakeBackground.run();
    }

    private void flush(long nowNs, boolean readControl) {
        unflushed = false;
        long before = sockets.sent;
        driver.cycle(nowNs, readControl);
        // Flow control that was just read takes effect in the next cycle.
        for (boolean again = readControl; again || sockets.sent != before; again = false) {
            before = sockets.sent;
            driver.cycle(nowNs, false);
        }
        for (int i = 0; i < links.size(); i++) {
            links.get(i).unflushed = 0;
        }
    }

    private void watchPeers(long elapsedNs) {
        for (int i = 0; i < links.size(); i++) {
            Link link = links.get(i);
            if (link.isUnconfirmed() && link.isProbeDue(elapsedNs)) {
                link.tryPing(stamp);
                if (link.silentNs() > timeout.toNanos()) {
                    fail("has had no answer from PE " + link.pe + " on " + addresses.get(link.pe) + " for "
                            + timeout.toMillis() / 1000.0 + " s. Check the link, the firewall (udp.ports) and --iface;"
                            + " raise udp.timeout if that PE was only stopped");
                }
            }
        }
    }
}
