package dev.jolm.manager.testing;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A small bundle to build on: one Deployment and one account, both named after the package, a rule to read ConfigMaps,
 * and all four install modes. In YAML, {@code $NS} stands for the tenant's name, which also scopes the API group.
 */
public final class TestBundle {
    private final String tenant;
    private final String packageName;
    private final String version;
    private final ObjectNode csv;
    private final List<ObjectNode> others = new ArrayList<>();
    private final List<BundleProperty> properties = new ArrayList<>();

    TestBundle(String tenant, String name, String version) {
        this.tenant = tenant;
        this.packageName = tenant + "-" + name;
        this.version = version;
        this.csv = Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: $PACKAGE.v$VERSION}
                spec:
                  displayName: $PACKAGE
                  version: $VERSION
                  install:
                    strategy: deployment
                    spec:
                      permissions:
                      - serviceAccountName: $PACKAGE
                        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
                      deployments:
                      - name: $PACKAGE
                        spec:
                          selector: {matchLabels: {app: $PACKAGE}}
                          template:
                            metadata: {labels: {app: $PACKAGE}}
                            spec:
                              serviceAccountName: $PACKAGE
                              containers: [{name: manager, image: "example.invalid/$PACKAGE:$VERSION"}]
                """.replace("$PACKAGE", packageName).replace("$VERSION", version));
        modes(InstallMode.values());
    }

    /** Also the name of its Deployment and of its account. */
    public String packageName() {
        return packageName;
    }

    public String version() {
        return version;
    }

    /** The CSV's name. */
    public String name() {
        return packageName + ".v" + version;
    }

    public String crdName(String kind) {
        return api(kind).plural() + "." + api(kind).gvk().group();
    }

    public ApiType api(String kind) {
        return ApiType.namespaced(tenant + ".example.com/v1", kind, kind.toLowerCase(Locale.ROOT) + "s");
    }

    public TestBundle replaces(TestBundle earlier) {
        csv.withObject("/spec").put("replaces", earlier.name());
        return this;
    }

    public TestBundle modes(InstallMode... supported) {
        return set(
                "/spec/installModes",
                Json.tree(Stream.of(supported)
                        .map(mode -> new InstallMode.Support(mode.name(), true))
                        .toList()));
    }

    /** Ships and owns a CRD with one version, {@code v1}, that accepts anything. */
    public TestBundle owns(String kind) {
        return owns(
                kind,
                "[{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]");
    }

    /** Ships a CRD with this {@code spec.versions}, and owns the first of them. */
    public TestBundle owns(String kind, String versionsYaml) {
        ObjectNode crd = BuiltInTypes.CRD.newObject("", crdName(kind));
        ObjectNode spec =
                crd.putObject("spec").put("group", api(kind).gvk().group()).put("scope", "Namespaced");
        spec.putObject("names").put("kind", kind).put("plural", api(kind).plural());
        spec.set("versions", yaml(versionsYaml));
        others.add(crd);
        return describe("owned", kind, spec.at("/versions/0/name").asText());
    }

    public TestBundle requires(String kind) {
        return describe("required", kind, "v1");
    }

    public TestBundle requiresPackage(TestBundle other, String range) {
        properties.add(BundleProperty.requiresPackage(other.packageName, range));
        return this;
    }

    /** Adds a manifest. */
    public TestBundle ships(String yaml) {
        others.add((ObjectNode) yaml(yaml));
        return this;
    }

    /** Sets the CSV's value at a JSON pointer, making the mappings on the way. */
    public TestBundle set(String pointer, String yaml) {
        return set(pointer, yaml(yaml));
    }

    /** As {@link #set}, below the Deployment's spec. */
    public TestBundle setInDeployment(String pointer, String yaml) {
        return set("/spec/install/spec/deployments/0/spec" + pointer, yaml);
    }

    public BundleManifests manifests() {
        return BundleManifests.of(
                Stream.concat(Stream.of(csv), others.stream())
                        .map(ObjectNode::deepCopy)
                        .toList(),
                name());
    }

    /** What a catalog says of it. */
    public List<BundleProperty> properties() {
        ClusterServiceVersion described = manifests().csv();
        return Stream.of(
                        Stream.of(BundleProperty.ofPackage(packageName, version)),
                        described.providedApis().stream().map(BundleProperty::provides),
                        described.requiredApis().stream().map(BundleProperty::requires),
                        properties.stream())
                .flatMap(Function.identity())
                .toList();
    }

    private TestBundle set(String pointer, JsonNode value) {
        JsonPointer path = JsonPointer.compile(pointer);
        csv.withObject(path.head()).set(path.last().getMatchingProperty(), value);
        return this;
    }

    private TestBundle describe(String side, String kind, String apiVersion) {
        csv.withArray("/spec/customresourcedefinitions/" + side)
                .addObject()
                .put("name", crdName(kind))
                .put("version", apiVersion)
                .put("kind", kind);
        return this;
    }

    private JsonNode yaml(String text) {
        return Yaml.read(text.replace("$NS", tenant), name()).get(0).json();
    }
}
