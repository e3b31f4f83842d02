package io.jshmem.runtime.job.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** HotSpot ignores a compile command that matches nothing, so a renamed method would silently lose its command. */
@Tag("system")
class JitInliningOptionsTest {
    @Test
    void everyCommandMatchesAMethod() {
        List<String> methods = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.jshmem").stream()
                        .flatMap(type -> type.getMethods().stream())
                        .map(method -> method.getOwner().getName() + "::" + method.getName())
                        .toList();
        List<String> patterns = JitInliningOptions.OPTIONS.stream()
                .filter(option -> option.contains("::"))
                .map(option -> option.split(",")[1])
                .toList();

        assertThat(patterns)
                .isNotEmpty()
                .filteredOn(pattern -> {
                    Pattern glob = Pattern.compile(Pattern.quote(pattern).replace("*", "\\E[^:]*\\Q"));
                    return methods.stream().noneMatch(glob.asMatchPredicate());
                })
                .isEmpty();
    }
}
