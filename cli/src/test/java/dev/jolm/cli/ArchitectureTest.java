package dev.jolm.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.jolm.api.Resource;
import dev.jolm.engine.resolve.ResolutionRequest;
import dev.jolm.engine.resolve.Resolver;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.kube.KubeClient;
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
            Map.entry("api", List.of()),
            Map.entry("catalog", List.of("api")),
            Map.entry("engine", List.of("api", "catalog")),
            Map.entry("net", List.of("api")),
            Map.entry("registry", List.of("api", "net", "catalog")),
            Map.entry("kube", List.of("api", "net")),
            Map.entry("sandbox", List.of("api", "net", "kube")),
            Map.entry("manager", List.of("api", "net", "catalog", "engine", "registry", "kube")),
            Map.entry("client", List.of("api", "catalog", "engine", "registry", "kube")),
            Map.entry("console", List.of("api", "net", "catalog", "engine", "kube", "client")));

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
    @ValueSource(strings = {"api", "catalog", "engine"})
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
    @ValueSource(strings = {"registry", "sandbox", "manager", "client", "console", "cli"})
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
        forbid("kube", "dev.jolm.api.v0..", "dev.jolm.api.crd..", "dev.jolm.api.packages..", "dev.jolm.api.upgrade..");
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.jolm.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void everyClassNameIsUnique() {
        assertThat(SOURCE.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().contains(".templates"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"manager.source", "manager.tenant", "manager.packages", "manager.cluster"})
    void whatEveryApiSharesKnowsNoReconcilerOfV0(String part) {
        forbid(part, "dev.jolm.manager.v0..");
    }

    @Test
    void theResolverUsesNoOtherPartOfTheEngine() {
        noClasses()
                .that()
                .resideInAPackage(packagesOf("engine.resolve"))
                .should()
                .dependOnClassesThat(resideInAPackage(packagesOf("engine"))
                        .and(resideOutsideOfPackage(packagesOf("engine.resolve"))))
                .check(SOURCE);
    }

    /** So that it can serve any API: the package {@code engine.subscription} adapts Subscriptions and CSVs to it. */
    @Test
    void theResolverKnowsNoClusterResource() {
        noClasses()
                .that()
                .resideInAPackage(packagesOf("engine.resolve"))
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

    /** {@code ObjectWriter} is what backs off from a write loop. */
    @Test
    void theManagerWritesThroughObjectWriter() {
        Set<String> writes =
                Set.of("create", "apply", "patch", "delete", "replaceStatus", "editStatus", "updateStatus");

        assertThat(SOURCE.get(KubeClient.class).getAccessesToSelf().stream()
                        .filter(access -> writes.contains(access.getName())
                                && access.getOriginOwner().getPackageName().startsWith("dev.jolm.manager"))
                        .map(access -> access.getOriginOwner().getName().replaceAll(".*\\.|\\$.*", "") + "."
                                + access.getName()))
                .containsOnly(
                        // Reviews and dry runs store nothing.
                        "DelegatingAuthenticator.create",
                        "DelegatingAuthorizer.create",
                        "TenantCatalogAuthorizer.create",
                        "UpstreamOlmWriteBlocker.create",
                        "DeploymentPodWatcher.create",
                        "AdmissionPolicyClient.create",
                        "CustomResourceReader.patch",
                        // One pass over a CRD's objects, which a guarded write to the CRD starts and ends.
                        "CustomResourceMigrator.patch",
                        "ManagedFieldsVersionMigrator.patch",
                        // At shutdown.
                        "PackageApiCertificateReconciler.delete");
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
