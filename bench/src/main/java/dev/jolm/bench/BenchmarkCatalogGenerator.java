package dev.jolm.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generated operators, each with one channel of twenty releases and one CRD. Every tenth needs the one before it. */
final class BenchmarkCatalogGenerator {
    static final int RELEASES = 20;
    private static final int SCHEMA_FIELDS = 100;

    /** One bundle. Both numbers count from 1. */
    record Release(int operator, int number) {
        static Release newest(int operator) {
            return new Release(operator, RELEASES);
        }

        String packageName() {
            return "operator" + operator;
        }

        String version() {
            return "1." + number + ".0";
        }

        String name() {
            return packageName() + ".v" + version();
        }

        Gvk api() {
            return new Gvk(packageName() + ".example.com", "v1", "Thing");
        }

        boolean hasDependency() {
            return operator % 10 == 0;
        }
    }

    private BenchmarkCatalogGenerator() {}

    /** A file-based catalog in JSON. */
    static String text(int bundles, Function<Release, String> images) {
        return text(IntStream.rangeClosed(1, bundles / RELEASES), images);
    }

    static String text(IntStream operators, Function<Release, String> images) {
        return operators
                .boxed()
                .flatMap(operator -> blobs(operator, images))
                .map(blob -> Json.canonical(Json.tree(blob)))
                .collect(joining("\n"));
    }

    static List<ObjectNode> manifests(Release release) {
        String fields = IntStream.range(0, SCHEMA_FIELDS + release.number)
                .mapToObj(field ->
                        "field" + field + ": {type: string, description: What field " + field + " of a thing is for.}")
                .collect(joining(", "));
        return Stream.of("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: $NAME.v$VERSION}
                spec:
                  displayName: $NAME
                  version: $VERSION
                  installModes: [{type: OwnNamespace, supported: true}, {type: AllNamespaces, supported: true}]
                  customresourcedefinitions: {owned: [{name: things.$NAME.example.com, version: v1, kind: Thing}]}
                  install:
                    strategy: deployment
                    spec:
                      permissions: [{serviceAccountName: $NAME, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]}]
                      clusterPermissions: [{serviceAccountName: $NAME, rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]}]
                      deployments:
                      - name: $NAME
                        spec:
                          selector: {matchLabels: {app: $NAME}}
                          template:
                            metadata: {labels: {app: $NAME}}
                            spec: {serviceAccountName: $NAME, containers: [{name: manager, image: "example.invalid/$NAME:$VERSION"}]}
                """, """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: things.$NAME.example.com}
                spec:
                  group: $NAME.example.com
                  scope: Namespaced
                  names: {kind: Thing, plural: things}
                  versions:
                  - name: v1
                    served: true
                    storage: true
                    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {$FIELDS}}}}}
                """)
                .map(text -> Yaml.object(text.replace("$NAME", release.packageName())
                        .replace("$VERSION", release.version())
                        .replace("$FIELDS", fields)))
                .toList();
    }

    private static Stream<Map<String, Object>> blobs(int operator, Function<Release, String> images) {
        List<Release> releases = IntStream.rangeClosed(1, RELEASES)
                .mapToObj(number -> new Release(operator, number))
                .toList();
        String name = releases.get(0).packageName();
        List<Channel.Entry> entries = releases.stream()
                .map(release -> new Channel.Entry(
                        release.name(), new Release(operator, release.number - 1).name(), List.of(), ""))
                .toList();
        return Stream.concat(
                Stream.of(
                        Map.of("schema", "olm.package", "name", name, "defaultChannel", "stable"),
                        Map.of("schema", "olm.channel", "package", name, "name", "stable", "entries", entries)),
                releases.stream()
                        .map(release -> Map.of(
                                "schema",
                                "olm.bundle",
                                "package",
                                name,
                                "name",
                                release.name(),
                                "image",
                                images.apply(release),
                                "properties",
                                properties(release))));
    }

    private static List<BundleProperty> properties(Release release) {
        List<BundleProperty> properties = new ArrayList<>(List.of(
                BundleProperty.ofPackage(release.packageName(), release.version()),
                BundleProperty.provides(release.api())));
        if (release.hasDependency()) {
            properties.add(
                    BundleProperty.requires(Release.newest(release.operator - 1).api()));
        }
        return properties;
    }
}
