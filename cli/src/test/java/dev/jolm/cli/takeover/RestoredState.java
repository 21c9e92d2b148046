package dev.jolm.cli.takeover;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.engine.upstream.UpstreamInstallPlanBundle;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import dev.jolm.testkit.UpstreamClusterFixture;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Loads the recorded state into a cluster, with fresh UIDs and certificates, and with addresses that the test owns. */
final class RestoredState {
    private static final String RECORDED_REGISTRY = "127.0.0.1:5055";
    private static final String RECORDED_CATALOG = "127.0.0.1:50051";
    private static final List<String> OWNERS_FIRST = List.of(
            "Namespace",
            "CustomResourceDefinition",
            "CatalogSource",
            "OperatorGroup",
            "Subscription",
            "ConfigMap",
            "ClusterServiceVersion",
            "OperatorCondition",
            "InstallPlan");

    private final Map<String, String> replacements = new LinkedHashMap<>();

    RestoredState(String registry) {
        replacements.put(RECORDED_REGISTRY, registry);
        for (KubeObject unpacked : UpstreamClusterFixture.all(BuiltInTypes.CONFIG_MAP)) {
            String image = unpacked.annotation("olm.sourceImage").orElseThrow().replace(RECORDED_REGISTRY, registry);
            replacements.put(
                    unpacked.name(),
                    UpstreamBundleConfigMap.key(unpacked.key(), image).name());
        }
    }

    /** The releases that upstream unpacked, as a catalog that has no manifests and names their images. */
    Catalog catalog() {
        return Catalog.of(UpstreamClusterFixture.all(InstallPlan.TYPE).stream()
                .flatMap(plan -> UpstreamInstallPlanBundle.of(InstallPlan.of(fresh(plan))).stream())
                .map(RestoredState::offer)
                .toList());
    }

    void load(KubeClient kube, String catalogAddress) {
        replacements.put(RECORDED_CATALOG, catalogAddress);
        Map<String, ServingCertificate> certificates = issueCertificates();
        Map<KubeObject, ApiType> made = new LinkedHashMap<>();
        Map<Gvk, ApiType> types = new HashMap<>();
        for (KubeObject recorded : UpstreamClusterFixture.all().stream()
                .sorted(comparing(RestoredState::rank))
                .toList()) {
            if (recorded.kind().equals("ServiceAccount") && recorded.name().equals("default")) {
                continue;
            }
            ApiType type = types.computeIfAbsent(
                    recorded.gvk(),
                    gvk -> kube.discover(gvk.apiVersion()).stream()
                            .filter(served -> served.matches(gvk))
                            .findFirst()
                            .orElseThrow());
            replacements.put(
                    recorded.uid(),
                    kube.create(type, asNew(fresh(recorded), certificates)).uid());
            made.put(recorded, type);
        }
        made.forEach((recorded, type) -> complete(kube, type, new KubeObject(fresh(recorded))));
    }

    /** By the name of their Service. */
    private Map<String, ServingCertificate> issueCertificates() {
        Map<String, ServingCertificate> certificates = new HashMap<>();
        UpstreamClusterFixture.operators().stream()
                .flatMap(csv -> WebhookDeployment.of(csv).stream())
                .forEach(server -> {
                    ServingCertificate issued = new ServingCertificateIssuer(Instant.now()).issue(server.hosts());
                    certificates.put(server.service().name(), issued);
                    replacements.put(
                            UpstreamClusterFixture.find(BuiltInTypes.SECRET.gvk(), server.secret())
                                    .orElseThrow()
                                    .annotation("olmcahash")
                                    .orElseThrow(),
                            issued.caHash());
                });
        return certificates;
    }

    private static ObjectNode asNew(ObjectNode object, Map<String, ServingCertificate> certificates) {
        var view = new KubeObject(object);
        object.remove("status");
        object.withObject("/metadata").remove(List.of("uid", "resourceVersion", "managedFields"));
        switch (view.kind()) {
            case "Namespace" -> object.withObject("/metadata").remove("labels");
            case "Service" -> object.withObject("/spec").remove(List.of("clusterIP", "clusterIPs"));
            case "Secret" ->
                object.set(
                        "data",
                        Json.tree(certificates
                                .get(view.name().replaceFirst("-cert$", ""))
                                .data()));
            default ->
                object.path("webhooks")
                        .forEach(webhook -> webhook.withObjectProperty("clientConfig")
                                .put(
                                        "caBundle",
                                        certificates
                                                .get(webhook.at("/clientConfig/service/name")
                                                        .asText())
                                                .data()
                                                .get("olmCAKey")));
        }
        return object;
    }

    /** Adds what a create cannot set, and what names objects that were made later. */
    private static void complete(KubeClient kube, ApiType type, KubeObject object) {
        if (type.gvk().group().equals("operators.coreos.com") && object.json().has("status")) {
            kube.editStatus(type, object.key(), any -> object.json().get("status"));
        }
        if (type.equals(BuiltInTypes.NAMESPACE)) {
            kube.patch(
                    type,
                    object.key(),
                    Json.object()
                            .set(
                                    "metadata",
                                    object.json()
                                            .withObject("/metadata")
                                            .deepCopy()
                                            .retain("labels")));
        }
        kube.patch(
                type,
                object.key(),
                Json.object()
                        .set("metadata", object.json().withObject("/metadata").retain("managedFields")));
    }

    private ObjectNode fresh(KubeObject recorded) {
        String text = recorded.json().toString();
        for (var replacement : replacements.entrySet()) {
            text = text.replace(replacement.getKey(), replacement.getValue());
        }
        return (ObjectNode) Json.parse(text);
    }

    private static int rank(KubeObject object) {
        return OWNERS_FIRST.contains(object.kind()) ? OWNERS_FIRST.indexOf(object.kind()) : OWNERS_FIRST.size();
    }

    private static CatalogPackage offer(UpstreamInstallPlanBundle release) {
        List<BundleProperty> properties = CsvPropertiesAnnotation.read(release.properties());
        var bundle = new Bundle(
                release.name(),
                release.packageName(),
                Version.parse(release.name().replaceFirst(".*?\\.v", "")),
                release.image(),
                properties,
                null,
                "",
                () -> Bundle.Details.NONE);
        var channel = new Channel(
                "stable", List.of(new Channel.Entry(release.name(), release.replaces(), List.of(), "")), "");
        return new CatalogPackage(
                release.packageName(),
                "stable",
                new TreeMap<>(Map.of("stable", channel)),
                Map.of(release.name(), bundle),
                "",
                () -> CatalogPackage.Display.NONE);
    }
}
