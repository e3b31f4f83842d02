package io.jshmem.launcher.remote;

import static io.jshmem.runtime.job.launch.ProcessSignal.CONT;
import static io.jshmem.runtime.job.launch.ProcessSignal.STOP;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.job.launch.ProcessSignal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LauncherMonitorTest {
    private final List<ProcessSignal> sent = new ArrayList<>();
    private final LauncherMonitor monitor = new LauncherMonitor(sent::add, Duration.ofSeconds(60));

    private void stayQuiet(int seconds) {
        for (long tick = Duration.ofSeconds(seconds).dividedBy(HeartbeatTimer.TICK); tick > 0; tick--) {
            monitor.tick();
        }
    }

    @Test
    void thePesAreSuspendedForAsLongAsTheLauncherIsSilent() {
        stayQuiet(4);
        monitor.onFrame();
        stayQuiet(4);
        assertThat(sent).isEmpty();

        stayQuiet(3600);
        assertThat(sent).containsExactly(STOP);

        monitor.onFrame();
        monitor.onFrame();
        assertThat(sent).containsExactly(STOP, CONT);
    }

    @Test
    void aStopThatTheLauncherAskedForEndsOnlyAtItsRequest() {
        monitor.signal(STOP);
        stayQuiet(60);
        monitor.onFrame();
        assertThat(sent).containsOnly(STOP);

        monitor.signal(CONT);
        assertThat(sent).endsWith(CONT);
    }
}
