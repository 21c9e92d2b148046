package dev.jolm.manager.pod;

import static dev.jolm.manager.pod.Kubelet.digest;
import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.ImageCatalogs.subscribe;
import static dev.jolm.manager.testing.Subscriptions.awaitCondition;
import static dev.jolm.manager.testing.Subscriptions.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.tenant.CatalogPolicy;
import dev.jolm.manager.tenant.TenantCatalogs;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.RegistryFront;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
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
        Jolm.restart(Jolm.settings()
                .withCatalogPolicy(new CatalogPolicy(TenantCatalogs.authorized, AllowedRegistries.ANY, false, HELPER)));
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

        ObjectNode secret = Types.SECRET.newObject(tenant.namespace(), "pull");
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
        tenant.patch(Types.NAMESPACE, "$NS", "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        subscribe(tenant, app, "{image: '" + catalog + "'}");
        var kubelet = new Kubelet(tenant);
        kubelet.handOver(kubelet.awaitNewJobsPod(), digest(7), app);
        awaitReady(tenant, app);
        await().until(() -> tenant.list(Kubelet.JOB).isEmpty()
                && tenant.list(Nodes.NETWORK_POLICY).isEmpty());

        giveTheManagerAHelper();
        tenant.delete(Types.SERVICE_ACCOUNT, app.packageName());
        tenant.get(Types.SERVICE_ACCOUNT, app.packageName());
        assertThat(tenant.list(Kubelet.JOB)).isEmpty();

        subscribe(stranger, app, "{image: '" + catalog + "'}");
        var strangers = new Kubelet(stranger);
        strangers.holdUp(strangers.awaitNewJobsPod(), "ErrImagePull", "401 unauthorized");
        awaitCondition(stranger, app, "BundleUnpackFailed", "registry returned 401", "ImagePullFailed", "spec.secrets");
    }

    @Test
    void aMissingImageOrAShortOutageStartsNothing(Tenant tenant) {
        try (RegistryFront front = RegistryFront.before(open)) {
            String image = ImageCatalogs.publish(open, tenant, tenant.bundle("app", "1.0.0"));
            source(tenant, "catalog", "{image: '" + front.nameOf(image) + "'}");
            source(tenant, "missing", "{image: '" + open.address() + "/missing:1'}");
            awaitStatus(tenant, "catalog", "READY");
        }
        tenant.patch(CatalogSource.TYPE, "catalog", "metadata: {annotations: {refreshed: now}}");

        awaitStatus(tenant, "catalog", "READY", "no response from", "last good content");
        awaitStatus(tenant, "missing", "TRANSIENT_FAILURE", "registry returned 404");
        assertThat(tenant.list(Types.POD)).isEmpty();

        source(
                tenant,
                "never-reached",
                "{image: '"
                        + tenant.get(CatalogSource.TYPE, "catalog")
                                .text("/spec/image")
                                .replace("127.0.0.1", "localhost")
                        + "'}");
        awaitStatus(tenant, "never-reached", "no response from", "The node was asked", "DirectPullFailed");
    }
}
