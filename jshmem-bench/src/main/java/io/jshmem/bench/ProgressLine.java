package io.jshmem.bench;

import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** The progress bar, on a terminal only. It is drawn between benchmarks and never during one. */
final class ProgressLine implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final int NAME_WIDTH = 36;

    private final PrintWriter out;
    private final @Nullable ProgressBar bar;
    private volatile String line = "";
    private int begun;

    ProgressLine(PrintWriter out, boolean terminal, int total) {
        this.out = out;
        this.bar = !terminal
                ? null
                : new ProgressBarBuilder()
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .hideEta()
                        .continuousUpdate()
                        .setUpdateIntervalMillis(Integer.MAX_VALUE)
                        .setConsumer(new DelegatingProgressBarConsumer(text -> line = text, WIDTH))
                        .build();
    }

    void begin(String name) {
        if (bar != null) {
            bar.stepTo(begun++).setExtraMessage((name + " ".repeat(NAME_WIDTH)).substring(0, NAME_WIDTH));
            bar.refresh();
            draw(line);
        }
    }

    /** Takes the bar off its line, so that other text can be printed. */
    void clear() {
        if (bar != null) {
            draw(" ".repeat(WIDTH));
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }

    private void draw(String text) {
        out.print(text + "\r");
        out.flush();
    }
}
