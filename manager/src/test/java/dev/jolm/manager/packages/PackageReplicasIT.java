package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.LocalRegistry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The package API as an installation has it: the APIService is someone else's, and several replicas serve it. */
@ExtendWith(ManagerExtension.class)
class PackageReplicasIT {
    private static final PackageApiSettings INSTALLED =
            new PackageApiSettings(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), false, false);

    @AfterEach
    void unregister() {
        ManagerExtension.kube().delete(BuiltInTypes.API_SERVICE, PackageApiCertificateReconciler.API_SERVICE);
        ManagerExtension.kube().delete(BuiltInTypes.LEASE, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, "jolm"));
    }

    @Test
    void aStandbyServesWithTheLeadersCertificate(Tenant tenant) throws Exception {
        TestBundle bundle = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant, bundle);
        ManagerExtension.restart(replica());
        await().until(ManagerExtension.manager()::isLeading);
        register();
        X509Certificate leaders = Served.reader(tenant).get("/readyz").server();
        String bearer = Served.bearer(tenant, "reader");

        try (KubeClient kube = KubeClient.connect(ManagerExtension.sandbox().managerKubeconfig());
                Manager standby = Manager.start(kube, replica())) {
            Callable<Caller.Reply> ask =
                    () -> Caller.of(standby.packageApiAddress().orElseThrow().getPort(), Served.caBundle(), null)
                            .with("Authorization", bearer)
                            .get(Served.path(tenant) + "/" + bundle.packageName());
            await().ignoreExceptionsInstanceOf(IOException.class)
                    .until(() -> ask.call().code() == 200);
            assertThat(ask.call().server()).isEqualTo(leaders);

            ManagerExtension.kube()
                    .delete(BuiltInTypes.SECRET, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, "jolm-packages-tls"));
            await().ignoreExceptionsInstanceOf(IOException.class)
                    .until(() -> !ask.call().server().equals(leaders));
            assertThat(standby.isLeading()).isFalse();
        }
    }

    @Test
    void aStandbyOffersTheLeadersDigestOfATagThatHasMoved(Tenant tenant) throws Exception {
        TestBundle first = tenant.bundle("app", "1.0.0");
        TestBundle second = tenant.bundle("app", "2.0.0").replaces(first);
        ManagerExtension.restart(replica());
        try (LocalRegistry registry = LocalRegistry.start()) {
            ImageCatalogs.source(
                    tenant, "catalog", "{image: '" + ImageCatalogs.publish(registry, tenant, first) + "'}");
            ImageCatalogs.awaitStatus(tenant, "catalog", "READY");
            ImageCatalogs.publish(registry, tenant, first, second);
            String ca = register();
            String bearer = Served.bearer(tenant, "reader");
            Served.reader(tenant);

            try (KubeClient kube = KubeClient.connect(ManagerExtension.sandbox().managerKubeconfig());
                    Manager standby = Manager.start(kube, replica())) {
                Callable<Caller.Reply> ask = () -> Caller.of(
                                standby.packageApiAddress().orElseThrow().getPort(), ca, null)
                        .with("Authorization", bearer)
                        .get(Served.path(tenant) + "/" + first.packageName());
                await().ignoreExceptionsInstanceOf(IOException.class)
                        .until(() -> ask.call().code() == 200);
                assertThat(ask.call().body()).contains(first.name()).doesNotContain(second.name());

                tenant.patch(CatalogSource.TYPE, "catalog", "metadata: {annotations: {refreshed: now}}");

                await().until(() -> ask.call().body().contains(second.name()));
            }
        }
    }

    @Test
    void secureMetricsNeedPermissionAndLeaveThePlainPort(Tenant tenant) throws Exception {
        ManagerExtension.restart(replica().withPackageApi(new PackageApiSettings(INSTALLED.address(), false, true)));
        register();
        Manager manager = ManagerExtension.manager();
        String ca = ManagerExtension.kube()
                .get(BuiltInTypes.SECRET, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, "jolm-packages-tls"))
                .orElseThrow()
                .text("/data/ca.crt");
        Caller anonymous = Caller.of(manager.packageApiAddress().orElseThrow().getPort(), ca, null);
        Caller scraper = anonymous.with("Authorization", Served.bearer(tenant, "scraper"));
        URI plain = URI.create(
                "http://127.0.0.1:" + manager.healthAddress().orElseThrow().getPort() + "/metrics");

        assertThatThrownBy(() -> plain.toURL().openStream().close()).isInstanceOf(FileNotFoundException.class);
        assertThat(anonymous.get("/metrics").code()).isEqualTo(401);
        assertThat(scraper.get("/metrics").code()).isEqualTo(403);

        tenant.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: $NS}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:monitoring'}
                subjects: [{kind: ServiceAccount, name: scraper, namespace: $NS}]
                """);
        await().until(() -> scraper.get("/metrics").code() == 200);
        Caller.Reply reply = scraper.get("/metrics");
        String series = "jolm_certificate_expiration_timestamp_seconds{name=\"jolm-packages-tls\",namespace=\"olm\"} ";
        assertThat(reply.body())
                .contains(series
                        + (double) reply.server().getNotAfter().toInstant().getEpochSecond());
    }

    /** Makes the APIService, and gives the CAs that the leader puts into it. */
    private static String register() {
        ManagerExtension.kube().apply(BuiltInTypes.API_SERVICE, Yaml.object("""
                apiVersion: apiregistration.k8s.io/v1
                kind: APIService
                metadata: {name: v1.packages.operators.coreos.com}
                spec:
                  {group: packages.operators.coreos.com, version: v1, groupPriorityMinimum: 2000, versionPriority: 15,
                   service: {name: jolm-packages, namespace: olm, port: 443}}
                """), "test");
        await().until(() -> !Served.caBundle().isEmpty());
        return Served.caBundle();
    }

    private static ManagerSettings replica() {
        return ManagerExtension.settings().withPackageApi(INSTALLED).withCandidate(LeaderCandidate.onThisHost());
    }
}
