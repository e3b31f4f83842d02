package io.jshmem.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.junit.jupiter.api.Test;

/** Dependencies point one way, and what is built on the public API uses nothing else. */
class LayeringTest {
    private static final String[] EXTENSIONS = {
        "io.jshmem.layout..", "io.jshmem.exchange..", "io.jshmem.scatter..", "io.jshmem.aggregate.."
    };
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.jshmem");

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("io.jshmem..")
                .ensureAllClassesAreContainedInArchitecture()
                .layer("api")
                .definedBy("io.jshmem")
                .layer("spi")
                .definedBy("io.jshmem.spi..")
                .layer("extensions")
                .definedBy(EXTENSIONS)
                .layer("runtime")
                .definedBy("io.jshmem.runtime..")
                .layer("bench")
                .definedBy("io.jshmem.bench..")
                .layer("conformance")
                .definedBy("io.jshmem.conformance..")
                .layer("launcher")
                .definedBy("io.jshmem.launcher..")
                .whereLayer("api")
                .mayOnlyAccessLayers("spi")
                .whereLayer("spi")
                .mayOnlyAccessLayers("api")
                .whereLayer("extensions")
                .mayOnlyAccessLayers("api", "spi")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("api", "spi")
                .whereLayer("bench")
                .mayOnlyAccessLayers("api", "extensions")
                .whereLayer("conformance")
                .mayOnlyAccessLayers("api", "extensions")
                .whereLayer("launcher")
                .mayOnlyAccessLayers("api", "spi", "runtime", "bench")
                .check(PRODUCT);
    }

    @Test
    void onlyTheCountedInitKeepsStateInAStaticField() {
        noFields()
                .that()
                .areNotFinal()
                .and()
                .areDeclaredInClassesThat()
                .doNotHaveFullyQualifiedName("io.jshmem.Lifecycle")
                .should()
                .beStatic()
                .check(PRODUCT);
    }

    @Test
    void nothingUsesJavaSerialization() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ObjectInputStream.class, ObjectOutputStream.class)
                .check(PRODUCT);
    }
}
