package dev.jolm.manager.source.pod;

import static dev.jolm.manager.source.pod.Kubelet.digest;
import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.ImageCatalogs.subscribe;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SignedContent;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.registry.oci.RegistryMirror;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@EnabledOnOs(value = OS.LINUX, disabledReason = "the pods' addresses are all over 127.0.0.0/8")
class NodePullIT {
    private static final String HELPER = "registry.invalid/jolm:1";

    private static LocalRegistry open;
    private static LocalRegistry guarded;

    @BeforeAll
    static void start() {
        open = LocalRegistry.start();
        guarded = LocalRegistry.start(LocalRegistry.Guard.LOGIN);
    }

    @AfterAll
    static void stop() {
        open.close();
        guarded.close();
    }

    @BeforeEach
    void giveTheManagerAHelper() {
        ManagerExtension.restart(ManagerExtension.settings()
                .withCatalogPolicy(new CatalogSourceRestrictions(
                        TenantCatalogMode.authorized, AllowedRegistries.ANY, false, HELPER)));
    }

    @Test
    void aRefusedCatalogRunsAsAPodUntilTheManagerCanPullIt(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        source(tenant, "catalog", "{image: '" + ImageCatalogs.publish(guarded, tenant, app) + "', secrets: [pull]}");
        var kubelet = new Kubelet(tenant);
        KubeObject own = kubelet.awaitNewPod();
        kubelet.holdUp(own, "ErrImagePull", "dial tcp: no such host");
        awaitStatus(tenant, "catalog", "TRANSIENT_FAILURE", "registry returned 401", "the node cannot reach");

        kubelet.holdUp(own, "CreateContainerError", "failed to generate spec: no command specified");
        KubeObject helped = kubelet.serve(kubelet.awaitNewPod(), digest(1), app);
        assertThat(helped.text("/spec/containers/1/image")).isEqualTo(HELPER);
        awaitStatus(tenant, "catalog", "READY", "DirectPullFailed", digest(1));
        // A pod that turns ready during a run is read at once, and its earlier trouble clears with the next run.
        tenant.eventually(
                CatalogSource.TYPE,
                "catalog",
                found -> assertThat(found.text("/status/reason")).isEmpty());

        ObjectNode secret = BuiltInTypes.SECRET.newObject(tenant.namespace(), "pull");
        secret.putObject("stringData").put(".dockerconfigjson", guarded.dockerConfig());
        tenant.apply(secret);
        await().until(() -> kubelet.pods().isEmpty());
        awaitStatus(tenant, "catalog", "READY", guarded.address());
    }

    @Test
    void aRefusedBundleComesFromAJobAndOnlyForItsOwnSource(Tenant tenant, Tenant stranger) throws IOException {
        TestBundle app = tenant.bundle("app", "1.0.0");
        String image = guarded.address() + "/app@" + digest(7);
        String catalog = open.push("private:1", TestImage.catalog(ImageCatalogs.catalog(bundle -> image, app)));
        tenant.patch(
                BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        subscribe(tenant, app, "{image: '" + catalog + "'}");
        var kubelet = new Kubelet(tenant);
        kubelet.handOver(kubelet.awaitNewJobsPod(), digest(7), app);
        awaitReady(tenant, app);
        await().until(() -> tenant.list(Kubelet.JOB).isEmpty()
                && tenant.list(NodePullPrerequisites.NETWORK_POLICY).isEmpty());

        giveTheManagerAHelper();
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        assertThat(tenant.list(Kubelet.JOB)).isEmpty();

        subscribe(stranger, app, "{image: '" + catalog + "'}");
        var strangers = new Kubelet(stranger);
        strangers.holdUp(strangers.awaitNewJobsPod(), "ErrImagePull", "401 unauthorized");
        awaitCondition(stranger, app, "BundleUnpackFailed", "registry returned 401", "ImagePullFailed", "spec.secrets");
    }

    @Test
    void aTenantsRegistryOnLoopbackIsLeftToTheNode(Tenant tenant, Tenant other) {
        ManagerSettings usual = ManagerExtension.settings();
        // A mirror is the only way for a tenant's catalog to come from a test's registry.
        List<RegistryMirror> mirrors = List.of(RegistryMirror.parse("mirrored.invalid=" + open.address()));
        var registries = new RegistrySettings(
                usual.registries().cacheDir(),
                RegistrySettings.DEFAULT_CACHE_BYTES,
                List.of(),
                List.of(),
                mirrors,
                Map.of());
        ManagerExtension.restart(
                new ManagerSettings(usual.namespace(), null, false, Set.of(), registries, usual.clock())
                        .withCatalogPolicy(new CatalogSourceRestrictions(
                                TenantCatalogMode.authorized, AllowedRegistries.ANY, true, HELPER)));
        try (FaultInjectingRegistryProxy onLoopback = FaultInjectingRegistryProxy.before(open)) {
            String registry = onLoopback.address().replace("127.0.0.1", "localhost");
            source(tenant, "on-node", "{image: '" + registry + "/catalog:1'}");
            assertThat(new Kubelet(tenant).awaitNewPod().text("/spec/containers/0/image"))
                    .isEqualTo(registry + "/catalog:1");
            awaitStatus(tenant, "on-node", "DirectPullFailed", "the manager's own loopback");

            TestBundle app = other.bundle("app", "1.0.0");
            String bundle = registry + "/app@" + digest(9);
            open.push("on-node:1", TestImage.catalog(ImageCatalogs.catalog(release -> bundle, app)));
            subscribe(other, app, "{image: 'mirrored.invalid/on-node:1'}");
            assertThat(new Kubelet(other).awaitNewJobsPod().text("/spec/containers/0/image"))
                    .isEqualTo(bundle);
            assertThat(onLoopback.calls()).isEmpty();
        }
    }

    @Test
    void underASignaturePolicyANodeGetsOnlyAVerifiedDigest(Tenant tenant, Tenant other) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        String tag = ImageCatalogs.publish(open, tenant, app);
        tenant.apply("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: CatalogSource
                metadata: {name: catalog, annotations: {jolm.dev/run-as-pod: "true"}}
                spec: {sourceType: grpc, image: "%s"}
                """.formatted(tag));
        var kubelet = new Kubelet(tenant);
        kubelet.serve(kubelet.awaitNewPod(), digest(1), app);
        awaitStatus(tenant, "catalog", "READY");

        SignedContent.restart(SignedContent.trusting(SignedContent.KEY));
        awaitStatus(tenant, "catalog", "TRANSIENT_FAILURE", "SignatureRejected");
        String signed = SignedContent.sign(tag);
        KubeObject pod = kubelet.awaitNewPod();
        assertThat(pod.text("/spec/containers/0/image")).isEqualTo(signed);
        kubelet.serve(pod, signed.substring(signed.indexOf('@') + 1), app);
        awaitStatus(tenant, "catalog", "READY", signed + " is signed");

        TestBundle hidden = other.bundle("app", "1.0.0");
        String image = guarded.address() + "/app@" + digest(6);
        String catalog = open.push("hidden:1", TestImage.catalog(ImageCatalogs.catalog(bundle -> image, hidden)));
        subscribe(other, hidden, "{image: '" + SignedContent.sign(catalog) + "'}");
        source(other, "refused", "{image: '" + guarded.address() + "/catalog:1'}");
        awaitCondition(other, hidden, "BundleUnpackFailed", "registry returned 401");
        awaitStatus(other, "refused", "TRANSIENT_FAILURE", "registry returned 401");
        assertThat(other.list(Kubelet.JOB)).isEmpty();
        assertThat(other.list(BuiltInTypes.POD)).isEmpty();
    }

    @Test
    void aJobIsDeletedWhenNobodyWantsItsBundle(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        String image = guarded.address() + "/app@" + digest(8);
        subscribe(
                tenant,
                app,
                "{image: '" + open.push("unwanted:1", TestImage.catalog(ImageCatalogs.catalog(bundle -> image, app)))
                        + "'}");
        new Kubelet(tenant).awaitNewJobsPod();

        tenant.delete(Subscription.TYPE, app.packageName());

        await().until(() -> tenant.list(Kubelet.JOB).isEmpty());
    }

    @Test
    void aMissingImageOrAShortOutageStartsNothing(Tenant tenant) {
        try (FaultInjectingRegistryProxy front = FaultInjectingRegistryProxy.before(open)) {
            String image = ImageCatalogs.publish(open, tenant, tenant.bundle("app", "1.0.0"));
            source(tenant, "catalog", "{image: '" + front.nameOf(image) + "'}");
            source(tenant, "missing", "{image: '" + open.address() + "/missing:1'}");
            awaitStatus(tenant, "catalog", "READY");
        }
        tenant.patch(CatalogSource.TYPE, "catalog", "metadata: {annotations: {refreshed: now}}");

        awaitStatus(tenant, "catalog", "READY", "no response from", "last good content");
        awaitStatus(tenant, "missing", "TRANSIENT_FAILURE", "registry returned 404");
        assertThat(tenant.list(BuiltInTypes.POD)).isEmpty();

        source(
                tenant,
                "never-reached",
                "{image: '"
                        + tenant.get(CatalogSource.TYPE, "catalog")
                                .text("/spec/image")
                                .replace("127.0.0.1", "localhost")
                        + "'}");
        awaitStatus(tenant, "never-reached", "no response from", "through a node instead", "DirectPullFailed");
    }
}
