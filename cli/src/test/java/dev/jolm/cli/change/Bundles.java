package dev.jolm.cli.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;

/** Writes small bundles. Package {@code NAME} owns the CRD {@code things.NAME.example.com}. */
final class Bundles {
    private final Path tree;

    Bundles(Path tree) {
        this.tree = tree;
    }

    /** Releases 1.0.0, 2.0.0 and so on, each replacing the one before and adjusted by its own edit. */
    @SafeVarargs
    final void add(String name, Consumer<Draft>... releases) throws IOException {
        for (int major = 1; major <= releases.length; major++) {
            var draft = new Draft(name, major);
            releases[major - 1].accept(draft);
            draft.write(tree.resolve(name + "/" + major + ".0.0"));
        }
    }

    static ApiType things(String name) {
        return ApiType.namespaced(name + ".example.com/v1", "Thing", "things");
    }

    static final class Draft {
        private final String name;
        private final ObjectNode csv;
        private final ObjectNode crd;
        private String channel = "stable";
        private String packageName;
        boolean pruned;

        Draft(String name, int major) {
            this.name = name;
            this.packageName = name;
            csv = Yaml.object("""
                    apiVersion: operators.coreos.com/v1alpha1
                    kind: ClusterServiceVersion
                    metadata: {name: NAME.vMAJOR.0.0}
                    spec:
                      displayName: NAME
                      version: MAJOR.0.0
                      installModes: [{type: OwnNamespace, supported: true}, {type: SingleNamespace, supported: true}, {type: AllNamespaces, supported: true}]
                      customresourcedefinitions: {owned: [{name: things.NAME.example.com, version: v1, kind: Thing}]}
                      install:
                        strategy: deployment
                        spec:
                          permissions: [{serviceAccountName: NAME, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]}]
                          deployments:
                          - name: NAME
                            spec:
                              selector: {matchLabels: {app: NAME}}
                              template:
                                metadata: {labels: {app: NAME}}
                                spec: {serviceAccountName: NAME, containers: [{name: operator, image: "example.invalid/NAME:MAJOR"}]}
                    """.replace("NAME", name).replace("MAJOR", Integer.toString(major)));
            if (major > 1) {
                csv.withObject("/spec").put("replaces", name + ".v" + (major - 1) + ".0.0");
            }
            crd = Yaml.object("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: things.NAME.example.com}
                    spec:
                      group: NAME.example.com
                      scope: Namespaced
                      names: {kind: Thing, plural: things}
                      versions:
                      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}
                    """.replace("NAME", name));
        }

        void plain() {}

        void inPackage(String other) {
            packageName = other;
        }

        void ownNamespaceOnly() {
            csv.withObject("/spec")
                    .set("installModes", Json.tree(List.of(new InstallMode.Support("OwnNamespace", true))));
            csv.withObject("/metadata/annotations").put("operatorframework.io/suggested-namespace", name + "-system");
        }

        /** The {@link SandboxProcess} lets no such Deployment become available. */
        void broken() {
            csv.withObject("/spec/install/spec/deployments/0/spec/template/metadata/labels")
                    .put("broken", "true");
        }

        void runsUpTo(String kubeVersion) {
            csv.withObject("/metadata/annotations").put("operatorhub.io/ui-metadata-max-k8s-version", kubeVersion);
        }

        void servesWebhook() {
            csv.withArray("/spec/webhookdefinitions").add(Yaml.object("""
                    {type: ValidatingAdmissionWebhook, generateName: check.NAME.example.com, deploymentName: NAME,
                     admissionReviewVersions: [v1], sideEffects: None,
                     rules: [{apiGroups: [NAME.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}
                    """.replace("NAME", name)));
            csv.withObject("/spec/install/spec")
                    .set("clusterPermissions", Yaml.object("""
                    of: [{serviceAccountName: %s, rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]}]
                    """.formatted(name)).get("of"));
        }

        void usesRemovedApi() {
            crd.put("apiVersion", "apiextensions.k8s.io/v1beta1");
            crd.withObject("/spec/versions/0").remove("schema");
            csv.withObject("/metadata/annotations").put("operatorframework.io/suggested-namespace", "kube-system");
        }

        void requiresPackage(String other) {
            csv.withObject("/metadata/annotations")
                    .put(
                            "olm.properties",
                            Json.tree(List.of(BundleProperty.requiresPackage(other, ">=1.0.0")))
                                    .toString());
        }

        void readsSecrets() {
            csv.withArray("/spec/install/spec/permissions/0/rules/0/resources").add("secrets");
        }

        void mayDoAnything() {
            csv.withObject("/spec/install/spec")
                    .set("clusterPermissions", Yaml.object("""
                    of: [{serviceAccountName: %s, rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]}]
                    """.formatted(name)).get("of"));
        }

        BundleManifests manifests() {
            return BundleManifests.of(List.of(csv, crd), name);
        }

        /** Renames the CRD's only version. */
        void movesTo(String version) {
            crd.withObject("/spec/versions/0").put("name", version);
            csv.withObject("/spec/customresourcedefinitions/owned/0").put("version", version);
        }

        void addsField() {
            crd.withObject("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size")
                    .put("type", "integer");
        }

        /** Every text that a page shows tries to set the title to "ran". */
        void carriesScript() {
            String script = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">";
            String icon = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><circle r='9'/>"
                    + "<script>document.title='ran'</script></svg>";
            csv.withObject("/metadata/annotations").put("categories", script).put("capabilities", script);
            ObjectNode spec = csv.withObject("/spec")
                    .put("displayName", script)
                    .put("description", "Text " + script + " [link](javascript:document.title='ran')");
            spec.putObject("provider").put("name", script);
            spec.putArray("links").addObject().put("name", script).put("url", "javascript:document.title='ran'");
            spec.withObject("/customresourcedefinitions/owned/0").put("description", script);
            spec.putArray("icon")
                    .addObject()
                    .put("mediatype", "text/html")
                    .put("base64data", Base64.getEncoder().encodeToString(icon.getBytes(UTF_8)));
        }

        /** No cluster takes a CSV of such a name, so this can be looked at and not installed. */
        void namedWithScript() {
            channel = "a<script>ran()</script>";
            csv.withObject("/metadata").put("name", name + "\"><script>ran()</script>");
        }

        void requires(String provider) {
            csv.withArray("/spec/customresourcedefinitions/required")
                    .addObject()
                    .put("name", "things." + provider + ".example.com")
                    .put("version", "v1")
                    .put("kind", "Thing");
        }

        /** Requires the release of another package that has the same version. */
        void movesWith(String other) {
            csv.withObject("/metadata/annotations")
                    .put(
                            "olm.properties",
                            Json.tree(List.of(BundleProperty.requiresPackage(
                                            other, csv.at("/spec/version").asText())))
                                    .toString());
        }

        /** No API server accepts its Deployment. */
        void invalid() {
            csv.withArray("/spec/install/spec/deployments/0/spec/template/spec/containers/0/ports")
                    .addObject()
                    .put("containerPort", 99999);
        }

        /** A {@link MutableTestCatalog} leaves it out. */
        void prune() {
            pruned = true;
        }

        Path write(Path folder) throws IOException {
            Path manifests = Files.createDirectories(folder.resolve("manifests"));
            Files.writeString(manifests.resolve("operator.clusterserviceversion.yaml"), YamlWriter.write(csv));
            Files.writeString(manifests.resolve("things.crd.yaml"), YamlWriter.write(crd));
            Files.writeString(
                    Files.createDirectories(folder.resolve("metadata")).resolve("annotations.yaml"),
                    """
                    annotations:
                      operators.operatorframework.io.bundle.mediatype.v1: registry+v1
                      operators.operatorframework.io.bundle.package.v1: %s
                      operators.operatorframework.io.bundle.channels.v1: %s
                    """.formatted(packageName, channel));
            return folder;
        }
    }
}
