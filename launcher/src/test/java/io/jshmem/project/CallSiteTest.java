package io.jshmem.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.jshmem.Shmem;
import io.jshmem.runtime.profile.CallSite;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

/** CallSite recognises stack frames by name, so a renamed package or method would silently change its reports. */
class CallSiteTest {
    @Test
    void exactlyTheClassesOfTheApiAndTheRuntimeCountAsTheLibrary() {
        Iterable<JavaClass> product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.jshmem");
        assertThat(product).isNotEmpty().allSatisfy(type -> {
            boolean isProgram = type.getName().matches("io\\.jshmem\\.(bench|conformance|launcher)\\..*");
            assertThat(CallSite.isLibrary(type.getName())).as(type.getName()).isEqualTo(!isProgram);
        });
    }

    @Test
    void theMethodThatMarksFinalizeExists() {
        assertThat(Shmem.class.getDeclaredMethods()).extracting(Method::getName).contains(CallSite.FINALIZE_METHOD);
    }
}
