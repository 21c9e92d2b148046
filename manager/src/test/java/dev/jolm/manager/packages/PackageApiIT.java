package dev.jolm.manager.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Icon;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@ManagerExtension.WithPackageApi
class PackageApiIT {
    private static final String SVG = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    private static final String SVG_BASE64 = Base64.getEncoder().encodeToString(SVG.getBytes(UTF_8));

    @Test
    void aNamespaceSeesItsOwnCatalogsByPriorityAndThenTheGlobalOnes(Tenant tenant) {
        TestBundle bundle = tenant.bundle("app", "1.0.0").set("/spec/provider", "{name: Example Inc}");
        new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace()).publish(bundle);
        new TestCatalog(tenant, tenant.namespace(), "a").publish(bundle);
        new TestCatalog(tenant, tenant.namespace(), "b").publish(bundle);
        tenant.patch(
                CatalogSource.TYPE, "b", "{metadata: {labels: {tier: gold}}, spec: {priority: 5, displayName: Best}}");
        var key = new ObjectKey(tenant.namespace(), bundle.packageName());

        await().untilAsserted(
                        () -> assertThat(catalogs(ListOptions.of(key))).containsExactly("b", "a", tenant.namespace()));
        assertThat(ManagerExtension.kube().list(PackageManifest.TYPE, ListOptions.of(key)))
                .extracting(Resource::key)
                .containsOnly(key);
        assertThat(ManagerExtension.kube().list(PackageManifest.TYPE, ListOptions.of(ObjectKey.cluster(key.name()))))
                .extracting(Resource::namespace)
                .containsExactly(ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace(), tenant.namespace());
        assertThat(catalogs(ListOptions.of(new ObjectKey("default", key.name()))))
                .containsExactly(tenant.namespace());
        assertThat(catalogs(ListOptions.of(key)
                        .labelled("tier!=gold,catalog-namespace in (" + tenant.namespace() + ",other)")))
                .containsExactly("a");
        PackageManifest first = PackageManifest.of(ManagerExtension.kube()
                .get(PackageManifest.TYPE, key)
                .orElseThrow()
                .json());
        assertThat(first.status().catalogSourceDisplayName()).isEqualTo("Best");
        assertThat(first.labels())
                .containsEntry("provider", "Example Inc")
                .containsEntry("operatorframework.io/os.linux", "supported")
                .containsEntry("operatorframework.io/arch.amd64", "supported");
        assertThat(ManagerExtension.kube().get(PackageManifest.TYPE, new ObjectKey(tenant.namespace(), "absent")))
                .isEmpty();
    }

    @Test
    void itFollowsACatalogAndWarnsOfOneThatCannotBeRead(Tenant tenant) {
        TestBundle first = tenant.bundle("app", "1.0.0");
        TestBundle second = tenant.bundle("app", "1.1.0").replaces(first);
        TestCatalog catalog = TestCatalog.of(tenant, first);
        assertThat(head(tenant, first)).isEqualTo(first.name());

        catalog.publish(first, second);
        assertThat(head(tenant, first)).isEqualTo(second.name());

        tenant.apply(CatalogSource.TYPE
                .newObject(tenant.namespace(), "broken")
                .set("spec", Yaml.object("{sourceType: configmap, configMap: absent}")));
        await().untilAsserted(() -> {
            List<String> warnings = new ArrayList<>();
            ManagerExtension.kube()
                    .warningsTo(warnings::add)
                    .list(PackageManifest.TYPE, ListOptions.in(tenant.namespace()));
            assertThat(warnings)
                    .anyMatch(text ->
                            text.contains(tenant.namespace() + "/broken are missing because it cannot be read"));
        });
    }

    @Test
    void itAnswersWithTablesIconsAndStatuses(Tenant tenant) throws Exception {
        TestBundle bundle = tenant.bundle("app", "1.0.0")
                .set("/spec/icon", "[{mediatype: text/html, base64data: " + SVG_BASE64 + "}]");
        TestBundle plain = tenant.bundle("plain", "1.0.0");
        TestCatalog.of(tenant, bundle, plain);
        Caller caller = Served.reader(tenant);
        String all = Served.path(tenant);
        String one = all + "/" + bundle.packageName();

        JsonNode table = caller.with("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io,application/json")
                .get(one)
                .json();
        assertThat(table.path("columnDefinitions").findValuesAsText("name")).containsExactly("Name", "Catalog", "Age");
        assertThat(table.at("/rows/0/cells/0").asText()).isEqualTo(bundle.packageName());
        assertThat(table.at("/rows/0/object/kind").asText()).isEqualTo("PartialObjectMetadata");

        Caller.Reply icon = caller.get(one + "/icon");
        assertThat(icon.body()).isEqualTo(SVG);
        assertThat(icon.header("Content-Type")).isEqualTo("image/svg+xml");
        assertThat(icon.header("Content-Security-Policy")).contains("default-src 'none'", "sandbox");
        assertThat(icon.header("ETag")).isEqualTo('"' + bundle.packageName() + ".stable." + bundle.name() + '"');
        assertThat(caller.with("If-None-Match", icon.header("ETag"))
                        .get(one + "/icon")
                        .code())
                .isEqualTo(304);
        assertThat(caller.with("If-None-Match", "\"old\", W/" + icon.header("ETag"))
                        .get(one + "/icon")
                        .code())
                .isEqualTo(304);
        // The aggregator sends a header for each of the user's groups.
        assertThat(caller.with("X-Large", "g".repeat(200 << 10))
                        .get(one + "/icon")
                        .code())
                .isEqualTo(200);
        assertThat(caller.with("Accept-Encoding", "gzip").get(one + "/icon").header("ETag"))
                .isEqualTo(icon.header("ETag"));
        assertThat(caller.with("If-None-Match", "\"old\"")
                        .get(one + "/icon?resourceVersion=1")
                        .code())
                .isEqualTo(200);
        assertThat(caller.get(all + "/" + plain.packageName() + "/icon").body())
                .startsWith("<svg")
                .isNotEqualTo(SVG);

        assertThat(caller.get(all + "/absent/icon").code()).isEqualTo(404);
        assertThat(caller.get(one + "/status").code()).isEqualTo(404);
        assertThat(caller.get(one + "/releases?release=absent").code()).isEqualTo(404);
        assertThat(caller.get(all + "?watch=true").code()).isEqualTo(405);
        assertThat(caller.send("DELETE", one, "").code()).isEqualTo(405);
        assertThat(caller.get(all + "?fieldSelector=status.packageName%3Dx").code())
                .isEqualTo(400);
        assertThat(caller.with("Accept", "application/vnd.kubernetes.protobuf")
                        .get(all)
                        .code())
                .isEqualTo(406);
    }

    @Test
    void bodiesAndQueriesAreBoundedAndFailuresBecomeStatuses(Tenant tenant) throws Exception {
        Caller caller = Served.reader(tenant);
        String preview = Served.path(tenant) + "/app/preview";

        assertThat(caller.send("POST", preview, "{").json().path("reason").asText())
                .isEqualTo("BadRequest");
        assertThat(caller.send("POST", preview, "[]").code()).isEqualTo(400);
        assertThat(caller.send("POST", preview, " ".repeat((1 << 20) + 1))
                        .json()
                        .path("code")
                        .asInt())
                .isEqualTo(413);
        assertThat(caller.with("Content-Type", "text/plain")
                        .send("POST", preview, "{}")
                        .code())
                .isEqualTo(415);
        assertThat(caller.get(Served.path(tenant) + "?q=" + "a".repeat(17 << 10))
                        .code())
                .isEqualTo(400);
        assertThat(caller.with("X-Large", "a".repeat(385 << 10))
                        .get(Served.path(tenant))
                        .json()
                        .path("kind")
                        .asText())
                .isEqualTo("Status");
    }

    @Test
    void aServerThatListsOnlyImagesIsAskedForItsHeadsAndABundleIsPulledForItsPermissions(Tenant tenant) {
        TestBundle first = tenant.bundle("app", "1.0.0");
        TestBundle second = tenant.bundle("app", "1.1.0")
                .replaces(first)
                .requires("Database")
                .set("/spec/description", "Does things.");
        try (LocalRegistry registry = LocalRegistry.start()) {
            CatalogPackage inline =
                    TestCatalog.content(first, second).find(first.packageName()).orElseThrow();
            Map<String, Bundle> bundles = Map.of(
                    first.name(), withImage(first, registry.address() + "/absent:1"),
                    second.name(),
                            withImage(
                                    second,
                                    registry.push(
                                            "app:2",
                                            TestImage.bundle(second.manifests().objects()))));
            var display = new CatalogPackage.Display("", new Icon(SVG_BASE64, "image/svg+xml"));
            new TestCatalog(tenant, tenant.namespace(), "catalog")
                    .publish(Catalog.of(List.of(new CatalogPackage(
                            inline.name(), "stable", inline.channels(), bundles, "", () -> display))));
            var key = new ObjectKey(tenant.namespace(), inline.name());

            assertThat(tenant.get(PackageManifest.TYPE, key.name())
                            .text("/status/channels/0/currentCSVDesc/description"))
                    .isEqualTo("Does things.");
            assertThat(ManagerExtension.kube().download(PackageManifest.TYPE, key, "icon", Map.of()))
                    .asString(UTF_8)
                    .isEqualTo(SVG);
            await().untilAsserted(() ->
                    assertThat(releases(key, second).contents().permissions()).hasSize(1));
            PackageReleasesResponse releases = releases(key, first);
            assertThat(releases.contents().problem()).contains(first.name());
            assertThat(releases.channels().get(0).entries())
                    .contains(new PackageReleasesResponse.Node(second.name(), first.name(), List.of(), ""));
            assertThat(releases.releases().get(0).dependencies())
                    .extracting(one -> one.api().kind())
                    .containsExactly("Database");
        }
    }

    @Test
    void theApiServerKnowsItsSchemaAndNamespacesCanStillBeDeleted(Tenant tenant) throws Exception {
        Caller caller = Served.reader(tenant);
        JsonNode aggregated = caller.with(
                        "Accept", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList")
                .get("/apis")
                .json();
        assertThat(aggregated.findValuesAsText("subresource")).contains("icon", "releases");
        String schema =
                caller.get("/openapi/v3").json().findValue("serverRelativeURL").asText();
        assertThat(caller.get(schema)
                        .json()
                        .findValue("defaultChannel")
                        .path("type")
                        .asText())
                .isEqualTo("string");

        var doomed = ObjectKey.cluster(tenant.namespace() + "-doomed");
        ManagerExtension.kube().create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", doomed.name()));
        ManagerExtension.kube().delete(BuiltInTypes.NAMESPACE, doomed);
        await().until(() ->
                ManagerExtension.kube().get(BuiltInTypes.NAMESPACE, doomed).isEmpty());
    }

    private static Bundle withImage(TestBundle release, String image) {
        var details = new Bundle.Details(
                List.of(), CsvMetadata.of(release.manifests().csv().json()), List.of());
        return new Bundle(
                release.name(),
                release.packageName(),
                Version.parse(release.version()),
                image,
                release.properties(),
                null,
                "",
                () -> details);
    }

    private static PackageReleasesResponse releases(ObjectKey key, TestBundle release) {
        byte[] reply = ManagerExtension.kube()
                .download(PackageManifest.TYPE, key, "releases", Map.of("release", release.name()));
        return Json.bind(Json.parse(new String(reply, UTF_8)), PackageReleasesResponse.class, "releases");
    }

    private static String head(Tenant tenant, TestBundle bundle) {
        return tenant.get(PackageManifest.TYPE, bundle.packageName()).text("/status/channels/0/currentCSV");
    }

    private static List<String> catalogs(ListOptions listOptions) {
        return ManagerExtension.kube().list(PackageManifest.TYPE, listOptions).stream()
                .map(found -> found.text("/status/catalogSource"))
                .toList();
    }
}
