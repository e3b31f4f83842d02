package io.jshmem.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import io.jshmem.bench.compare.Comparison;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Writes one page that needs no other file and no network. */
public final class HtmlReport {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private HtmlReport() {}

    /** Writes the page of a comparison, which may have a single source, replacing what {@code file} held. */
    public static void write(Comparison comparison, Path file) throws IOException {
        Map<String, Object> view = new ReportView(comparison).values();
        view.put("plotData", PlotData.json(comparison));
        view.put("style", text(UPLOT + "dist/uPlot.min.css") + text("report.css"));
        view.put("uplotLicence", text(UPLOT + "LICENSE"));
        view.put("uplot", text(UPLOT + "dist/uPlot.iife.min.js"));
        view.put("script", text("report.js"));
        StringWriter page = new StringWriter();
        new DefaultMustacheFactory("io/jshmem/bench/report")
                .compile("report.mustache")
                .execute(page, view);
        Files.writeString(file, page.toString());
    }

    private static String text(String resource) throws IOException {
        try (InputStream stream = HtmlReport.class.getResourceAsStream(resource)) {
            if (stream == null) {
                throw new FileNotFoundException(resource + " is not on the class path");
            }
            return new String(stream.readAllBytes(), UTF_8);
        }
    }
}
