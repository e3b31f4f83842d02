package io.jshmem.project;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ByteSizes;
import io.jshmem.spi.TextFiles;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dependencies point one way, and what is built on the public API uses nothing else. */
class LayeringTest {
    private static final String[] API = {
        "io.jshmem", "io.jshmem.layout..", "io.jshmem.exchange..", "io.jshmem.scatter..", "io.jshmem.aggregate.."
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
                .definedBy(API)
                .layer("spi")
                .definedBy("io.jshmem.spi..")
                .layer("runtime")
                .definedBy("io.jshmem.runtime..")
                .layer("fabric")
                .definedBy("io.jshmem.fabric..")
                .layer("array")
                .definedBy("io.jshmem.array..")
                .layer("bench")
                .definedBy("io.jshmem.bench..")
                .layer("conformance")
                .definedBy("io.jshmem.conformance..")
                .layer("launcher")
                .definedBy("io.jshmem.launcher..")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("api", "spi")
                .whereLayer("fabric")
                .mayOnlyAccessLayers("api", "runtime")
                .whereLayer("api")
                .mayOnlyAccessLayers("spi")
                .whereLayer("spi")
                .mayOnlyAccessLayers("api")
                .whereLayer("array")
                .mayOnlyAccessLayers("api")
                .whereLayer("bench")
                .mayOnlyAccessLayers("api", "array")
                .whereLayer("conformance")
                .mayOnlyAccessLayers("api", "array")
                .whereLayer("launcher")
                .mayOnlyAccessLayers("api", "spi", "runtime", "bench")
                .ignoreDependency(
                        resideInAPackage("io.jshmem.bench.."),
                        belongToAnyOf(ApiAccess.class, ByteSizes.class, TextFiles.class))
                .check(PRODUCT);
    }

    /** The packages of a module stand lowest first, and each may use only those before it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            io.jshmem.runtime  | settings host heap job.control profile profile.report job.bootstrap core network.stream network.tcp network.udp network.protocol network message aggregate collective team debug pe job.launch
            io.jshmem.bench    | result harness compare report routines patterns kernels links baseline .
            io.jshmem.fabric   | binding .
            io.jshmem.launcher | placement remote .
            """)
    void eachPackageUsesOnlyThoseBeforeIt(String module, String names) {
        List<String> order = Stream.of(names.split(" "))
                .map(name -> name.equals(".") ? module : module + "." + name)
                .toList();
        for (int i = 0; i + 1 < order.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(order.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(order.subList(i + 1, order.size()).toArray(String[]::new))
                    .check(PRODUCT);
        }
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .filteredOn(name -> name.startsWith(module) && !name.equals("io.jshmem.runtime.job"))
                .containsExactlyInAnyOrderElementsOf(order);
    }

    @Test
    void noTwoFilesHaveOneName() {
        assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheListedStaticFieldsHoldMutableState() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
                        .map(JavaField::reflect)
                        .filter(StaticState::isMutable)
                        .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName()))
                // Lifecycle counts the calls of init. The other two serve all PEs of a JVM, as a pool and a cache.
                .filteredOn(name -> !name.startsWith("Lifecycle.")
                        && !name.equals("LayoutTransfer.POOL")
                        && !name.equals("ElementCopy.entries"))
                .isEmpty();
    }

    @SuppressWarnings("UnusedVariable") // Read by reflection.
    private static final class Counter {
        int count;
    }

    private record Holder(Object value) {}

    @Test
    void mutableStateBehindAFinalFieldIsFound() {

        @SuppressWarnings("UnusedVariable") // Read by reflection.
        class Fields {
            static final Object LIST = new ArrayList<String>();
            static final Object ATOMIC = new AtomicLong();
            static final Object NESTED = List.of(new Holder(new Counter()));
            static final Object CONSTANT = Map.of("a", new Holder(List.of(1)));
        }

        assertThat(List.of(Fields.class.getDeclaredFields()))
                .filteredOn(StaticState::isMutable)
                .map(Field::getName)
                .containsExactlyInAnyOrder("LIST", "ATOMIC", "NESTED");
    }

    @Test
    void onlyTheBindingCallsNativeCode() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.jshmem.fabric.binding")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Linker.class, SymbolLookup.class)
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
