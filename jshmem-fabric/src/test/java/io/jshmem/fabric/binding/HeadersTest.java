package io.jshmem.fabric.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Has a C compiler compare every layout and constant with the headers. The property {@code fabric.cc} gives another compiler's
 * command, for another architecture or another version's headers.
 */
@Tag("system")
class HeadersTest {
    private static final String INCLUDES = """
            #include <netinet/in.h>
            #include <poll.h>
            #include <signal.h>
            #include <sys/eventfd.h>
            #include <rdma/fi_cm.h>
            """;

    @Test
    void layoutsAndConstantsMatch() throws Exception {
        List<String> facts = new ArrayList<>();
        for (Field constant : FabricConstants.class.getDeclaredFields()) {
            facts.add("(long) " + constant.getName() + " == " + constant.get(null) + "L");
        }
        for (Field field : StructLayouts.class.getDeclaredFields()) {
            StructLayout layout = (StructLayout) field.get(null);
            String type = "struct " + layout.name().orElseThrow();
            facts.add("sizeof(" + type + ") <= " + NativeStruct.ALLOCATED_BYTES);
            for (MemoryLayout member : layout.memberLayouts()) {
                member.name().ifPresent(name -> {
                    facts.add("offsetof(" + type + ", " + name + ") == " + NativeStruct.offset(layout, name));
                    facts.add("sizeof(((" + type + " *) 0)->" + name + ") == " + member.byteSize());
                });
            }
        }
        // These are used in arrays.
        for (StructLayout layout : List.of(StructLayouts.CQ_ENTRY, StructLayouts.CONTEXT, StructLayouts.POLLFD)) {
            facts.add("sizeof(struct " + layout.name().orElseThrow() + ") == " + layout.byteSize());
        }

        assertThat(facts).hasSizeGreaterThan(300);
        assertThat(compilerErrors(facts)).isEmpty();
        assertThat(compilerErrors(List.of("FI_MSG == 3"))).contains("FI_MSG == 3");
    }

    private static String compilerErrors(List<String> facts) throws IOException, InterruptedException {
        Process compiler = new ProcessBuilder(
                        (System.getProperty("fabric.cc", "cc") + " -w -fsyntax-only -xc -").split(" "))
                .redirectErrorStream(true)
                .start();
        try (Writer source = compiler.outputWriter(UTF_8)) {
            source.write(INCLUDES);
            for (String fact : facts) {
                source.write("_Static_assert(" + fact + ", \"" + fact + "\");\n");
            }
        }
        String errors = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        return compiler.waitFor() == 0 ? errors : errors + "the compiler failed";
    }
}
