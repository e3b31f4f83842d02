package io.jshmem.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import io.jshmem.bench.compare.Comparison;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one page that needs no other file and no network. */
public final class HtmlReport {
    private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/";

    private HtmlReport() {}

    /** Writes the page of a comparison, which may have a single source, replacing what {@code file} held. */
    public static void write(Comparison comparison, Path file) throws IOException {
        Map<String, Object> view = new ReportView(comparison).values();
        view.put("plotData", PlotData.json(comparison));
        view.put("style", uplot("dist/uPlot.min.css") + own("report.css"));
        view.put("uplotLicence", uplot("LICENSE"));
        view.put("uplot", uplot("dist/uPlot.iife.min.js"));
        view.put("script", own("report.js"));
        StringWriter page = new StringWriter();
        new DefaultMustacheFactory()
                .compile(new StringReader(own("report.mustache")), "report")
                .execute(page, view);
        Files.writeString(file, page.toString());
    }

    private static String own(String name) throws IOException {
        return text(name, HtmlReport.class.getResourceAsStream(name));
    }

    private static String uplot(String name) throws IOException {
        return text(UPLOT + name, HtmlReport.class.getClassLoader().getResourceAsStream(UPLOT + name));
    }

    private static String text(String name, @Nullable InputStream stream) throws IOException {
        if (stream == null) {
            throw new FileNotFoundException(name + " is not on the class path");
        }
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }
}
