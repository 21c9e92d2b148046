package dev.jolm.manager.source.catalog;

import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.catalog;
import static dev.jolm.manager.testing.ImageCatalogs.publish;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.ImageCatalogs.subscribe;
import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ImageCatalogIT {
    private static LocalRegistry registry;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void installsABundleOfTenMegabytesWithoutStoringItsManifests(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        var random = new Random(1);
        for (int i = 0; i < 12; i++) {
            byte[] noise = new byte[660_000];
            random.nextBytes(noise);
            app.ships(
                    "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"part-%d\"},\"data\":{\"a\":\"%s\"}}"
                            .formatted(i, Base64.getEncoder().encodeToString(noise)));
        }
        assertThat(app.manifests().objects().toString()).hasSizeGreaterThan(10 << 20);
        subscribe(tenant, app, "{image: '" + publish(registry, tenant, app) + "'}");

        awaitReady(tenant, app);
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.Complete);
        assertThat(plan.json().toString()).hasSizeLessThan(20_000);
        assertThat(plan.status().bundleLookups())
                .singleElement()
                .extracting(InstallPlan.BundleLookup::identifier)
                .isEqualTo(app.name());
        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "part-11").text("/data/a"))
                .hasSize(880_000);
    }

    @Test
    void pollingFindsNewContentAndWhatABundleNeedsIsLearntFromItsImage(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2).modes(InstallMode.AllNamespaces);
        subscribe(
                tenant,
                v1,
                "{image: '" + publish(registry, tenant, v1) + "', updateStrategy: {registryPoll: {interval: 1s}}}");
        awaitReady(tenant, v1);

        publish(registry, tenant, v1, v2, v3);

        awaitReady(tenant, v2);
        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/UnsupportedInstallMode", v3.name());
        assertThat(tenant.get(CatalogSource.TYPE, "catalog").text("/status/latestImageRegistryPoll"))
                .isNotEmpty();
    }

    @Test
    void anUpdateDropsTheLayersThatNoCatalogUsesAnyMore(Tenant tenant) {
        var base = new TestImageLayerBuilder().file("bin/server", tenant.namespace());
        List<TestImageLayerBuilder> contents = Stream.of("1.0.0", "2.0.0", "3.0.0")
                .map(version -> new TestImageLayerBuilder()
                        .file(
                                "configs/catalog.json",
                                catalog(bundle -> "example.invalid/a:1", tenant.bundle("app", version))))
                .toList();
        List<String> images = contents.stream()
                .map(content -> registry.push(
                        tenant.namespace() + ":latest", TestImage.of(TestImage.CATALOG_LABELS, base, content)))
                .toList();
        source(tenant, "behind", "{image: '" + images.get(0) + "'}");
        awaitStatus(tenant, "behind", "READY");

        for (String image : images) {
            source(tenant, "catalog", "{image: '" + image + "'}");
            awaitStatus(tenant, "catalog", "READY", image);
        }

        Path cache = ManagerExtension.settings().registries().cacheDir().resolve("images");
        String prefix = "blob " + registry.address() + "/" + tenant.namespace() + "@sha256:";
        assertThat(Stream.concat(Stream.of(base), contents.stream()))
                .map(layer -> Files.exists(cache.resolve(Hashes.sha256(prefix + Hashes.sha256(layer.bytes())))))
                .containsExactly(true, true, false, true);
    }

    @Test
    void aPrivateImageNeedsTheSourcesOwnSecretEvenWhenItIsCached(Tenant tenant, Tenant stranger) {
        try (LocalRegistry guarded = LocalRegistry.start(LocalRegistry.Guard.LOGIN)) {
            TestBundle app = tenant.bundle("app", "1.0.0");
            subscribe(tenant, app, "{image: '" + publish(guarded, tenant, app) + "', secrets: [pull]}");
            awaitStatus(
                    tenant,
                    "catalog",
                    "RegistryServerError",
                    "authentication required",
                    "/pull of spec.secrets does not exist");

            ObjectNode secret = BuiltInTypes.SECRET
                    .newObject(tenant.namespace(), "pull")
                    .put("type", "kubernetes.io/dockerconfigjson");
            secret.putObject("stringData").put(".dockerconfigjson", guarded.dockerConfig());
            tenant.apply(secret);
            awaitReady(tenant, app);

            source(
                    stranger,
                    "catalog",
                    "{image: '" + tenant.get(CatalogSource.TYPE, "catalog").text("/status/connectionState/address")
                            + "'}");
            awaitStatus(stranger, "catalog", "TRANSIENT_FAILURE", "authentication required");
        }
    }

    @Test
    void theGlobalPullSecretServesEveryCatalogButAScopedOne(Tenant tenant, Tenant stranger) {
        String name = "pull-" + tenant.namespace();
        ManagerExtension.restart(ManagerExtension.settings()
                .withCatalogPolicy(new CatalogSourceRestrictions(
                        TenantCatalogMode.authorized, AllowedRegistries.ANY, false, "", name)));
        try (LocalRegistry guarded = LocalRegistry.start(LocalRegistry.Guard.LOGIN)) {
            TestBundle app = tenant.bundle("app", "1.0.0");
            subscribe(tenant, app, "{image: '" + publish(guarded, tenant, app) + "'}");
            awaitStatus(tenant, "catalog", "Secret olm/" + name + " of --global-pull-secret does not exist");

            ObjectNode secret = BuiltInTypes.SECRET.newObject(ManagerExtension.GLOBAL_NAMESPACE, name);
            secret.putObject("stringData").put(".dockerconfigjson", guarded.dockerConfig());
            ManagerExtension.kube().create(BuiltInTypes.SECRET, secret);
            awaitReady(tenant, app);
            assertThat(tenant.list(BuiltInTypes.SECRET)).isEmpty();

            String cached = tenant.get(CatalogSource.TYPE, "catalog").text("/status/connectionState/address");
            source(stranger, "mine.scoped", "{image: '" + cached + "'}");
            awaitStatus(stranger, "mine.scoped", "TRANSIENT_FAILURE", "authentication required");
        }
    }

    @Test
    void aRegistryThatIsDownLiesOrEscapesCostsOnlyItsOwnCatalog(Tenant tenant) {
        try (FaultInjectingRegistryProxy liar = FaultInjectingRegistryProxy.before(registry);
                FaultInjectingRegistryProxy silent = FaultInjectingRegistryProxy.before(registry)) {
            liar.behave(call -> call.forward(body -> call.path().contains("/blobs/")
                    ? new String(body, UTF_8).toUpperCase(Locale.ROOT).getBytes(UTF_8)
                    : body));
            silent.behave(FaultInjectingRegistryProxy.Call::stall);
            String other = registry.push("other:latest", TestImage.catalog("{schema: other, name: a}"));
            String down;
            try (FaultInjectingRegistryProxy gone = FaultInjectingRegistryProxy.before(registry)) {
                down = gone.nameOf(other);
            }
            source(tenant, "down", "{image: '" + down + "'}");
            source(tenant, "liar", "{image: '" + liar.nameOf(other) + "'}");
            source(tenant, "silent", "{image: '" + silent.nameOf(other) + "'}");
            source(
                    tenant,
                    "escape",
                    "{image: '"
                            + registry.push(
                                    "escape:latest",
                                    TestImage.of(
                                            TestImage.CATALOG_LABELS,
                                            new TestImageLayerBuilder().file("configs/../../out.yaml", "a: b")))
                            + "'}");
            TestBundle app = tenant.bundle("app", "1.0.0");

            subscribe(tenant, app, "{image: '" + publish(registry, tenant, app) + "'}");

            awaitReady(tenant, app);
            awaitStatus(tenant, "down", "TRANSIENT_FAILURE", "refused");
            awaitStatus(tenant, "liar", "TRANSIENT_FAILURE", "digest");
            awaitStatus(tenant, "escape", "TRANSIENT_FAILURE", "../");
        }
    }

    @Test
    void rollsBackByDigestToAReleaseThatTheCatalogHasDropped(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App");
        TestBundle v2 = tenant.bundle("app", "2.0.0").owns("App").replaces(v1);
        subscribe(tenant, v1, "{image: '" + publish(registry, tenant, v1) + "'}");
        awaitReady(tenant, v1);
        publish(registry, tenant, v2);
        source(tenant, "catalog", "{image: '" + registry.address() + "/" + tenant.namespace() + "'}");
        awaitReady(tenant, v2);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1.0.0");
        awaitReady(tenant, v1);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, null);
        awaitReady(tenant, v2);
    }

    @Test
    void aMissingBundleImageIsNamedAndInstalledOnceItIsPushed(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        String image = registry.address() + "/" + app.packageName() + ":1.0.0";
        registry.push(tenant.namespace() + ":latest", TestImage.catalog(catalog(bundle -> image, app)));
        subscribe(tenant, app, "{image: '" + registry.address() + "/" + tenant.namespace() + ":latest'}");

        awaitCondition(
                tenant,
                app,
                "BundleUnpackFailed",
                "True/BundleUnpackFailed: Bundle unpacking failed",
                image,
                "unknown");

        registry.push(
                app.packageName() + ":1.0.0", TestImage.bundle(app.manifests().objects()));
        awaitReady(tenant, app);
    }

    @Test
    void theLastGoodContentAndSelfHealingOutliveARestartWithoutTheRegistry(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        try (LocalRegistry shortLived = LocalRegistry.start()) {
            subscribe(tenant, app, "{image: '" + publish(shortLived, tenant, app) + "'}");
            awaitReady(tenant, app);
        }

        ManagerExtension.restart();
        awaitStatus(tenant, "catalog", "READY", "RegistryServerError", "last good content");
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());

        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        awaitReady(tenant, app);
    }

    @Test
    void anImageTemplateFollowsTheClustersVersionAndABadIntervalIsNamed(Tenant tenant) {
        String tag =
                "v" + Version.parseTolerant(ManagerExtension.kube().version()).minor();
        registry.push(
                "templated:" + tag,
                TestImage.catalog(catalog(bundle -> "example.invalid/a:1", tenant.bundle("app", "1.0.0"))));
        source(tenant, "catalog", "{updateStrategy: {registryPoll: {interval: often}}}");

        tenant.patch(
                CatalogSource.TYPE,
                "catalog",
                "metadata: {annotations: {olm.catalogImageTemplate: '" + registry.address()
                        + "/templated:v{kube_nonsense}'}}");
        awaitStatus(tenant, "catalog", "UnableToResolve");

        tenant.patch(
                CatalogSource.TYPE,
                "catalog",
                "metadata: {annotations: {olm.catalogImageTemplate: '" + registry.address()
                        + "/templated:v{kube_minor_version}'}}");
        awaitStatus(
                tenant,
                "catalog",
                "READY",
                "AllTemplatesResolved",
                "InvalidIntervalError",
                "error parsing spec.updateStrategy.registryPoll.interval");
        assertThat(tenant.get(CatalogSource.TYPE, "catalog").text("/spec/image"))
                .endsWith("/templated:" + tag);
    }
}
