package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@ManagerExtension.WithPackageApi
class PackageAccessIT {
    private static final ObjectKey AUTHENTICATION = new ObjectKey("kube-system", "extension-apiserver-authentication");

    @Test
    void aUserWithoutRightsGets403(Tenant tenant) throws Exception {
        TestBundle bundle = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant, bundle);
        Caller direct = Served.direct(null).with("Authorization", Served.bearer(tenant, "user"));
        KubeClient proxied = ManagerExtension.kube().as(new ObjectKey(tenant.namespace(), "user"));
        String one = Served.path(tenant) + "/" + bundle.packageName();

        Caller.Reply refused = direct.get(Served.path(tenant));
        assertThat(refused.code()).isEqualTo(403);
        assertThat(refused.json().path("message").asText())
                .contains("User \"system:serviceaccount:" + tenant.namespace()
                        + ":user\" cannot list resource \"packagemanifests\"");
        assertThat(direct.get(one).code()).isEqualTo(403);
        assertThatThrownBy(() -> proxied.list(PackageManifest.TYPE, ListOptions.in(tenant.namespace())))
                .isInstanceOfSatisfying(
                        ApiException.class, e -> assertThat(e.code()).isEqualTo(403));

        Served.grant(
                tenant,
                "{kind: Group, name: 'system:serviceaccounts:" + tenant.namespace() + "'}",
                "[packagemanifests]");

        await().until(() -> direct.get(one).code() == 200);
        assertThat(proxied.list(PackageManifest.TYPE, ListOptions.in(tenant.namespace())))
                .extracting(Resource::name)
                .contains(bundle.packageName());
        assertThat(direct.get(one + "/icon").code()).isEqualTo(403);
        assertThat(direct.get(one + "/releases").code()).isEqualTo(403);
        assertThat(direct.get(DiscoveryDocuments.ROOT + "/packagemanifests").code())
                .isEqualTo(403);
    }

    @Test
    void forgedFrontProxyHeadersGet401(Tenant tenant) throws Exception {
        UnaryOperator<Caller> forging =
                caller -> caller.with("X-Remote-User", "admin").with("X-Remote-Group", "system:masters");
        Caller bare = forging.apply(Served.direct(null));
        Caller lookalike = forging.apply(Served.direct(new ClientCa().issue("CN=front-proxy")));

        assertThat(bare.get(Served.path(tenant)).json().path("reason").asText()).isEqualTo("Unauthorized");
        assertThat(bare.get(Served.path(tenant)).code()).isEqualTo(401);
        assertThat(bare.get("/apis").code()).isEqualTo(401);
        assertThat(lookalike.get(Served.path(tenant)).code()).isEqualTo(401);
        assertThat(bare.with("Authorization", "Bearer made-up")
                        .get(Served.path(tenant))
                        .code())
                .isEqualTo(401);
        assertThat(bare.with("Authorization", Served.bearer(tenant, "user"))
                        .get(Served.path(tenant))
                        .code())
                .isEqualTo(403);
        assertThat(bare.get("/readyz").code()).isEqualTo(200);
    }

    @Test
    void aClientCertificateCountsWhileTheConfigMapNamesItsCa(Tenant tenant) throws Exception {
        var ca = new ClientCa();
        Caller caller = Served.direct(ca.issue("O=readers,CN=carol"));
        Served.grant(tenant, "{kind: Group, name: readers}", "[packagemanifests]");
        assertThat(caller.get(Served.path(tenant)).code()).isEqualTo(401);

        trust(ca.pem());
        await().until(() -> caller.get(Served.path(tenant)).code() == 200);
        assertThat(caller.with("X-Remote-User", "admin")
                        .with("X-Remote-Group", "system:masters")
                        .get(DiscoveryDocuments.ROOT + "/packagemanifests")
                        .body())
                .contains("\\\"carol\\\" cannot list");

        trust(null);
        await().until(() -> caller.get(Served.path(tenant)).code() == 401);
    }

    private static void trust(String pem) {
        ManagerExtension.kube()
                .patch(
                        BuiltInTypes.CONFIG_MAP,
                        AUTHENTICATION,
                        Json.object().set("data", Json.object().put("client-ca-file", pem)));
    }
}
