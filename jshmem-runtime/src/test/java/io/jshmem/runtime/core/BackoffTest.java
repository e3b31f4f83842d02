package io.jshmem.runtime.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.Waiter.Wait;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final int ROUNDS = 1300;

    private final List<Long> parksNs = new ArrayList<>();

    @Test
    void steadyTrafficKeepsAPlatformThreadSpinning() {
        await(true, 1);
        assertThat(parksNs).isEmpty();
    }

    @Test
    void steadyTrafficDoesNotKeepAVirtualThreadOnItsCarrier() throws InterruptedException {
        Thread.startVirtualThread(() -> await(true, 1)).join();
        assertThat(parksNs).isNotEmpty();
    }

    @Test
    void parksGrowToFourMilliseconds() {
        await(false, 1);
        assertThat(parksNs).isSorted().startsWith(50_000L).endsWith(4_000_000L);
    }

    @Test
    void manyPesOnACoreWakeSeldom() {
        await(false, 32);
        assertThat(parksNs).isSorted().endsWith(24_000_000L);
        assertThat(parksNs.stream().limit(60).mapToLong(Long::longValue).sum()).isGreaterThan(1_000_000_000L);
    }

    /** Waits on a network that only notes how long it is asked to park. */
    private void await(boolean traffic, int pesPerCore) {
        Transport network = (Transport) Proxy.newProxyInstance(
                Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, (_, method, args) -> {
                    if (method.getName().equals("park")) {
                        parksNs.add((Long) args[0]);
                        return false;
                    }
                    return method.getName().equals("costs") ? NetworkCosts.SOCKETS : traffic;
                });
        Backoff backoff = new Backoff(new JobState(), network, pesPerCore);
        int round = 0;
        for (int i = 0; i < ROUNDS; i++) {
            round = backoff.idle(round, Wait.ANY_PE);
        }
    }
}
