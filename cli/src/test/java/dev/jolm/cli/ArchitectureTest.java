package dev.jolm.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.jolm.model.Resource;
import dev.jolm.planner.subscription.SubscriptionResolver;
import dev.jolm.resolver.ResolutionRequest;
import dev.jolm.resolver.Resolver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The boundaries between modules, checked here because this module sees all the others. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(
                    location -> !location.contains("dev/jolm/testkit/") && !location.contains("dev/jolm/bench/"))
            .importPackages("dev.jolm");

    /** Each module, and all that it may use. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("model", List.of()),
            Map.entry("catalog", List.of("model")),
            Map.entry("resolver", List.of("model", "catalog")),
            Map.entry("planner", List.of("model", "catalog", "resolver")),
            Map.entry("check", List.of("model", "catalog", "resolver", "planner")),
            Map.entry("net", List.of("model")),
            Map.entry("registry", List.of("model", "net", "catalog")),
            Map.entry("kube", List.of("model")),
            Map.entry("sandbox", List.of("model", "net", "kube")),
            Map.entry("manager", List.of("model", "net", "catalog", "resolver", "planner", "registry", "kube")),
            Map.entry("admin", List.of("model", "catalog", "resolver", "planner", "registry", "kube")),
            Map.entry("console", List.of("model", "net", "catalog", "resolver", "planner", "kube", "admin")));

    static Set<String> modulesBelowTheCli() {
        return new TreeSet<>(MAY_USE.keySet());
    }

    @ParameterizedTest
    @MethodSource("modulesBelowTheCli")
    void aModuleUsesOnlyThoseBelowIt(String module) {
        String[] others = modules().stream()
                .filter(other -> !other.equals(module) && !MAY_USE.get(module).contains(other))
                .map(ArchitectureTest::packagesOf)
                .toArray(String[]::new);

        forbid(module, others);
    }

    @Test
    void everyModuleHasItsRule() {
        assertThat(modules()).filteredOn(module -> !MAY_USE.containsKey(module)).containsExactly("cli");
    }

    @Test
    void modulesFormNoCycle() {
        slices().matching("dev.jolm.(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "catalog", "resolver", "planner", "check"})
    void thePureCoreKnowsNoNetwork(String module) {
        forbid(
                module,
                "io.fabric8.kubernetes.client..",
                "io.grpc..",
                "java.net.http..",
                "com.sun.net..",
                "org.eclipse.jetty..");
    }

    @ParameterizedTest
    @ValueSource(strings = {"registry", "sandbox", "manager", "admin", "console", "cli"})
    void theClusterIsReachedThroughKubeAlone(String module) {
        forbid(module, "io.fabric8.kubernetes.client..");
    }

    @ParameterizedTest
    @MethodSource("modulesBelowTheCli")
    void onlyTheCliParsesArgumentsAndSetsUpLogging(String module) {
        forbid(module, "picocli..", "ch.qos.logback..");
    }

    @Test
    void kubeKnowsNothingOfOlm() {
        forbid(
                "kube",
                "dev.jolm.model.api..",
                "dev.jolm.model.crd..",
                "dev.jolm.model.packages..",
                "dev.jolm.model.upgrade..");
    }

    @Test
    void thePackagesOfKubeFormNoCycle() {
        slices().matching("dev.jolm.(**)")
                .that(describe("are in kube", slice -> slice.getNamePart(1).startsWith("kube")))
                .should()
                .beFreeOfCycles()
                .check(SOURCE);
    }

    /** So that it can serve any API: the package {@code planner.subscription} adapts Subscriptions and CSVs to it. */
    @Test
    void theResolverKnowsNoClusterResource() {
        noClasses()
                .that()
                .resideInAPackage(packagesOf("resolver"))
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Resource.class)
                .check(SOURCE);
    }

    @Test
    void oneClassMakesRequestsToTheResolver() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(SubscriptionResolver.class)
                .should()
                .callMethod(Resolver.class, "resolve", ResolutionRequest.class)
                .check(SOURCE);
    }

    private static void forbid(String module, String... packages) {
        noClasses()
                .that()
                .resideInAPackage(packagesOf(module))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(SOURCE);
    }

    private static Set<String> modules() {
        return SOURCE.stream()
                .map(type -> type.getPackageName().split("\\.", -1)[2])
                .collect(toSet());
    }

    private static String packagesOf(String module) {
        return "dev.jolm." + module + "..";
    }
}
