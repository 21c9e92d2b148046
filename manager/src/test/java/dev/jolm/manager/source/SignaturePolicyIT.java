package dev.jolm.manager.source;

import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.ImageCatalogs.subscribe;
import static dev.jolm.manager.testing.SignedContent.KEY;
import static dev.jolm.manager.testing.SignedContent.OTHER_KEY;
import static dev.jolm.manager.testing.SignedContent.sign;
import static dev.jolm.manager.testing.SignedContent.trusting;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SignedContent;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class SignaturePolicyIT {
    private static LocalRegistry registry;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void anUnsignedCatalogAndATamperedUpgradeWaitUntilTheyAreSigned(Tenant tenant) {
        SignedContent.restart(trusting(KEY));
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        String catalog = ImageCatalogs.publish(registry, tenant, v1);
        String first = sign(tag(v1));
        subscribe(tenant, v1, "{image: '" + catalog + "', updateStrategy: {registryPoll: {interval: 1s}}}");
        awaitStatus(tenant, "catalog", "TRANSIENT_FAILURE", "SignatureRejected", "has no signature");
        awaitCondition(tenant, v1, "Ready", "False", "has no signature");

        String signed = sign(catalog);
        awaitStatus(tenant, "catalog", "READY", "SignatureVerified", signed + " is signed by key " + KEY.publicKey());
        awaitCondition(tenant, v1, "SignatureVerified", "True/Signed", first);

        List.of(v2, v3).forEach(release -> sign(push(release)));
        String tampered = push(tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: planted}}"));
        String next = registry.push(
                tenant.namespace() + ":latest",
                TestImage.catalog(ImageCatalogs.catalog(SignaturePolicyIT::tag, v1, v2, v3)));
        awaitStatus(tenant, "catalog", "SignatureRejected", "last good content", signed + " is signed");
        sign(next);
        awaitCondition(
                tenant,
                v1,
                "BundleUnpackFailed",
                v2.name(),
                ImageReference.parse(tampered).digest(),
                "has no signature");
        assertThat(tenant.list(ClusterServiceVersion.TYPE))
                .extracting(Resource::name)
                .containsExactly(v1.name());
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);

        push(v2);
        awaitReady(tenant, v3);
        assertThat(tenant.find(BuiltInTypes.CONFIG_MAP, "planted")).isEmpty();
    }

    @Test
    void whatWasCachedOrPlannedWithoutAPolicyIsNotUsedButKeepsRunning(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        String catalog = ImageCatalogs.publish(registry, tenant, v1, v2);
        source(tenant.ownNamespaceGroup(), "catalog", "{image: '" + catalog + "'}");
        TestCatalog.subscribe(
                tenant,
                new ObjectKey(tenant.namespace(), "catalog"),
                v1.packageName(),
                "{installPlanApproval: Manual, startingCSV: " + v1.name() + "}");
        SubscriptionSteps.approve(tenant, SubscriptionSteps.awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        InstallPlan upgrade = SubscriptionSteps.awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);
        long generation = tenant.get(BuiltInTypes.DEPLOYMENT, v1.packageName()).generation();
        sign(catalog);

        SignedContent.restart(trusting(KEY));
        SubscriptionSteps.approve(tenant, upgrade);

        awaitCondition(tenant, v1, "SelfHealingBlocked", v1.name(), "has no signature");
        awaitCondition(tenant, v1, "InstallPlanFailed", v2.name(), "has no signature");
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, v1.packageName()).generation())
                .isEqualTo(generation);

        sign(tag(v2));
        awaitReady(tenant, v2);

        SignedContent.restart(trusting(OTHER_KEY));
        awaitStatus(tenant, "catalog", "TRANSIENT_FAILURE", "from other keys");
        awaitCondition(tenant, v2, "SelfHealingBlocked", "from other keys");
        SubscriptionSteps.awaitNoCondition(tenant, v2, "SignatureVerified");
        tenant.awaitCsv(v2.name(), CsvPhase.Succeeded);
    }

    @Test
    void aServerOrAConfigMapMustBeExemptAndItsBundleImagesAreStillVerified(Tenant tenant) throws IOException {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app);
        tenant.apply("""
                {apiVersion: v1, kind: ConfigMap, metadata: {name: content}, data: {packages: "[]"}}
                ---
                {apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: map}, spec: {sourceType: configmap, configMap: content}}
                """);

        SignedContent.restart(trusting(KEY));
        awaitStatus(
                tenant,
                "catalog",
                "SignatureRejected",
                "add " + tenant.namespace() + "/catalog to the policy's unsignedCatalogs");
        awaitStatus(tenant, "map", "SignatureRejected");
        tenant.delete(CatalogSource.TYPE, "map");
        catalog.subscribe(app);
        awaitCondition(tenant, app, "Ready", "False", "unsignedCatalogs");

        SignedContent.restart(trusting(KEY).withUnsignedCatalogsIn(tenant.namespace()));
        awaitCondition(tenant, app, "SignatureVerified", "False/UnsignedAllowed");

        TestBundle next = tenant.bundle("app", "2.0.0").replaces(app);
        String image = push(next);
        try (DiskSpool spool = DiskSpool.temporary()) {
            Files.writeString(directory.resolve("catalog.json"), ImageCatalogs.catalog(release -> image, app, next));
            catalog.publish(
                    FileBasedCatalogReader.read(directory, "catalog", spool).catalog());
            awaitCondition(tenant, app, "BundleUnpackFailed", image, "has no signature");
        }
    }

    @Test
    void anArchivedBundleIsUsedOnlyWhileTheKeyOfItsCatalogIsTrusted(Tenant tenant, Tenant earlier) throws IOException {
        TestBundle old = earlier.bundle("app", "1.0.0");
        subscribe(earlier, old, "{image: '" + inlineCatalog(old) + "'}");
        awaitReady(earlier, old);
        prune(earlier);

        SignedContent.restart(trusting(KEY));
        awaitCondition(earlier, old, "SelfHealingBlocked", "was not verified while a catalog contained it");
        TestBundle app = tenant.bundle("app", "1.0.0");
        String catalog = inlineCatalog(app);
        subscribe(tenant, app, "{image: '" + catalog + "'}");
        awaitCondition(tenant, app, "SignatureVerified", "True", "its catalog " + catalog);
        await().until(() -> ownConfigMaps().toString().contains(catalog));
        prune(tenant);

        SignedContent.restart(trusting(KEY));
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());

        SignedContent.restart(trusting(OTHER_KEY));
        awaitCondition(tenant, app, "SelfHealingBlocked", "whose key has left the signature policy");

        SubscriptionSteps.uninstall(tenant, app);
        await().until(() -> !ownConfigMaps().toString().contains(catalog));
    }

    @Test
    void aReleaseInTheHistoryGetsItsCatalogsSignatureOnceThereIsAPolicy(Tenant tenant) throws IOException {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        subscribe(tenant, v1, "{image: '" + inlineCatalog(v1) + "'}");
        awaitReady(tenant, v1);
        String catalog = inlineCatalog(v2, v1);
        source(tenant, "catalog", "{image: '" + catalog + "'}");
        awaitReady(tenant, v2);

        SignedContent.restart(trusting(KEY));
        awaitCondition(tenant, v2, "SignatureVerified", "True");

        ManagerExtension.settle();
        assertThat(ownConfigMaps()).filteredOn(each -> each.contains(catalog)).hasSize(2);
    }

    @Test
    void aCopyFromAnImageThatNeedsNoSignatureOutlivesItsCatalogSourceButNotTheExemption(Tenant tenant)
            throws IOException {
        var exempt = new SignaturePolicy(List.of(new SignaturePolicy.Rule("", List.of())), Set.of(), false);
        SignedContent.restart(exempt);
        TestBundle app = tenant.bundle("app", "1.0.0");
        subscribe(tenant, app, "{image: '" + inlineCatalog(app) + "'}");
        awaitReady(tenant, app);
        ManagerExtension.settle();
        tenant.delete(CatalogSource.TYPE, "catalog");

        SignedContent.restart(exempt);
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());

        SignedContent.restart(trusting(KEY));
        awaitCondition(tenant, app, "SelfHealingBlocked", "was not verified while a catalog contained it");
    }

    /** Replaces the catalog's content, and waits until the manager has archived what it dropped. */
    private void prune(Tenant tenant) throws IOException {
        ManagerExtension.settle();
        String pruned = inlineCatalog(tenant.bundle("other", "1.0.0"));
        source(tenant, "catalog", "{image: '" + pruned + "'}");
        awaitStatus(tenant, "catalog", "READY", pruned);
        ManagerExtension.settle();
    }

    private static List<String> ownConfigMaps() {
        return ManagerExtension.kube()
                .list(BuiltInTypes.CONFIG_MAP, ListOptions.in(ManagerExtension.GLOBAL_NAMESPACE))
                .stream()
                .map(configMap -> configMap.annotations().toString())
                .toList();
    }

    /** A signed catalog image that contains the bundles' manifests. */
    private String inlineCatalog(TestBundle... bundles) throws IOException {
        TestBundle bundle = bundles[0];
        Path configs = Files.createDirectory(directory.resolve(bundle.name()));
        new CatalogWriter(CatalogWriter.Format.json, BundleImageTemplate.NONE)
                .write(new CatalogLoadResult(TestCatalog.content(bundles), List.of()), configs, step -> {});
        return sign(registry.push(bundle.packageName() + "-catalog:1", TestImage.catalog(configs)));
    }

    private static String tag(TestBundle bundle) {
        return registry.address() + "/" + bundle.packageName() + ":" + bundle.version();
    }

    private static String push(TestBundle bundle) {
        return registry.push(
                bundle.packageName() + ":" + bundle.version(),
                TestImage.bundle(bundle.manifests().objects()));
    }
}
