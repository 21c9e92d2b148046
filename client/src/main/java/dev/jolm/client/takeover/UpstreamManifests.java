package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The manifests of an upstream OLM release, which the user supplies. */
public record UpstreamManifests(List<KubeObject> objects) {
    /** Throws {@link InputException} unless the files hold upstream's CRDs, controllers and package server. */
    public static UpstreamManifests read(List<Path> files) {
        var manifests = new UpstreamManifests(files.stream()
                .flatMap(file -> Yaml.read(file).stream()
                        .map(YamlDocument::json)
                        .filter(document -> !document.isNull())
                        .map(document -> object(file, document)))
                .toList());
        Stream.of(ClusterServiceVersion.TYPE, Subscription.TYPE, OperatorGroup.TYPE, CatalogSource.TYPE)
                .forEach(manifests::schema);
        manifests.controller(UpstreamOlmDetector.CSV_CONTROLLER);
        manifests.controller(UpstreamOlmDetector.PLAN_CONTROLLER);
        manifests.release();
        return manifests;
    }

    /** The namespace of upstream's global catalogs. */
    String namespace() {
        return UpstreamOlmDetector.globalNamespace(controller(UpstreamOlmDetector.PLAN_CONTROLLER));
    }

    /** Subscriptions would lose their catalogs if the global namespace changed. */
    void requireNamespace(String jolmNamespace) {
        if (!jolmNamespace.equals(namespace())) {
            throw new InputException("jolm's global catalog namespace is " + jolmNamespace
                    + ", but upstream's would be " + namespace()
                    + "; pass manifests that install upstream in the same namespace");
        }
    }

    /** Such as {@code 0.46.0}. */
    String release() {
        return objects.stream()
                .filter(object -> ClusterServiceVersion.TYPE.matches(object.gvk()))
                .map(csv -> ClusterServiceVersion.of(csv.json()))
                .filter(UpstreamOlmDetector::isPackageServer)
                .findFirst()
                .map(csv -> csv.label("olm.version").orElse(csv.text("/spec/version")))
                .orElseThrow(() -> missing("the ClusterServiceVersion packageserver"))
                .replaceFirst("^v", "");
    }

    /** Whether this is the release whose hashes jolm is known to reproduce. */
    boolean hasKnownHashes() {
        return release().startsWith("0.46.");
    }

    JsonNode schema(ApiType type) {
        return crds().filter(crd -> crd.defines(type.gvk()))
                .findFirst()
                .orElseThrow(() -> missing("the CRD for " + type.kind()))
                .schema(type.gvk().version());
    }

    Stream<Crd> crds() {
        return objects.stream()
                .filter(object -> BuiltInTypes.CRD.matches(object.gvk()))
                .map(Crd::of);
    }

    List<KubeObject> controllers() {
        return objects.stream().filter(UpstreamOlmDetector::isController).toList();
    }

    private KubeObject controller(String program) {
        return controllers().stream()
                .filter(deployment -> UpstreamOlmDetector.runs(deployment, program))
                .findFirst()
                .orElseThrow(() -> missing("the Deployment that runs /bin/" + program));
    }

    private static KubeObject object(Path file, JsonNode document) {
        if (document instanceof ObjectNode object
                && Stream.of("/apiVersion", "/kind", "/metadata/name")
                        .noneMatch(field -> Json.text(object.at(field)).isEmpty())) {
            return new KubeObject(object);
        }
        throw new InputException(file + " has a document without apiVersion, kind or metadata.name; fix or remove it");
    }

    private static InputException missing(String what) {
        return new InputException(
                "the files lack " + what + "; pass both files of upstream's release: -f crds.yaml -f olm.yaml");
    }
}
