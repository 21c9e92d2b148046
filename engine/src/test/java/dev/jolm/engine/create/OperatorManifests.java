package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The manifests of a small cluster-wide operator in the namespace {@code shop-system}, which tests add to and edit. */
final class OperatorManifests {
    static final String WEBHOOK = """
            {apiVersion: v1, kind: Service, metadata: {name: hooks},
             spec: {selector: {app: shop}, ports: [{port: 443, targetPort: https}]}}
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: validation, annotations: {cert-manager.io/inject-ca-from: shop-system/serving}}
            webhooks:
            - name: cart.shop.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              clientConfig: {service: {name: hooks, namespace: shop-system, path: /validate}}
              rules: [{apiGroups: [shop.example.com], apiVersions: [v1], resources: [carts], operations: [CREATE]}]
            """;

    final List<KubeObject> objects = new ArrayList<>();
    final List<BundleManifests> earlier = new ArrayList<>();
    String version = "1.0.0";
    List<String> omit = List.of();
    List<String> keep = List.of();
    Map<String, String> apis = Map.of();

    OperatorManifests() {
        add("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: shop, namespace: shop-system}
                spec:
                  selector: {matchLabels: {app: shop}}
                  template:
                    metadata: {labels: {app: shop}}
                    spec:
                      serviceAccountName: shop
                      containers:
                      - {name: manager, image: "example.com/shop:1", ports: [{name: https, containerPort: 9443}]}
                ---
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: shop, namespace: shop-system}}
                ---
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: carts.shop.example.com}
                spec:
                  group: shop.example.com
                  scope: Namespaced
                  names: {kind: Cart, plural: carts}
                  versions:
                  - {name: v0, served: false, storage: false}
                  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {description: A cart.}}}
                """);
        role("ClusterRole", "main", "shop.example.com", "carts");
        binding("ClusterRoleBinding", "main", "ClusterRole");
    }

    OperatorManifests add(String yaml) {
        Yaml.read("---\n" + yaml, "test")
                .forEach(document -> objects.add(new KubeObject((ObjectNode) document.json())));
        return this;
    }

    OperatorManifests role(String kind, String name, String group, String resource) {
        return add("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: %s},
                 rules: [{apiGroups: ["%s"], resources: [%s], verbs: [create, list, watch]}]}
                """.formatted(kind, name, group, resource));
    }

    /** Binds the role of the same name to the operator. */
    OperatorManifests binding(String kind, String name, String roleKind) {
        return add("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: "%s"}, roleRef: {kind: %s, name: "%s"},
                 subjects: [{kind: ServiceAccount, name: shop, namespace: shop-system}]}
                """.formatted(kind, name, roleKind, name));
    }

    /** Sets fields of the object at a pointer in the manifest {@code KIND/NAME}. */
    OperatorManifests set(String object, String pointer, String fields) {
        objects.stream()
                .filter(ObjectPattern.parse(object)::matches)
                .forEach(found -> found.json().withObject(pointer).setAll(Yaml.object(fields)));
        return this;
    }

    OperatorManifests container(String fields) {
        return set("Deployment", "/spec/template/spec/containers/0", fields);
    }

    OperatorManifests mount(String secret, String path) {
        return container("volumeMounts: [{name: cert, mountPath: " + path + "}]")
                .set(
                        "Deployment",
                        "/spec/template/spec",
                        "volumes: [{name: cert, secret: {secretName: " + secret + "}}]");
    }

    GeneratedBundle generate() {
        var request = new BundleRequest(
                "shop",
                Version.parse(version),
                "",
                Optional.empty(),
                List.of(),
                "",
                Set.of(),
                apis,
                omit.stream().map(ObjectPattern::parse).toList(),
                keep.stream().map(ObjectPattern::parse).toList());
        return BundleGenerator.generate(objects, request, Optional.empty(), earlier);
    }

    CsvSpec spec() {
        return ClusterServiceVersion.of(generate().csv().json()).spec();
    }

    JsonNode pod() {
        return generate().csv().json().at("/spec/install/spec/deployments/0/spec/template/spec");
    }

    /** The files beside the CSV, except the CRD. */
    List<String> shipped() {
        return generate().others().stream()
                .map(ObjectPattern::of)
                .filter(name -> !name.endsWith("/carts.shop.example.com"))
                .toList();
    }

    List<String> findings(FindingSeverity level) {
        return generate().findings().stream()
                .filter(finding -> finding.level() == level)
                .map(CreationFinding::toString)
                .toList();
    }

    List<String> errors() {
        return findings(FindingSeverity.ERROR);
    }

    List<String> warnings() {
        return findings(FindingSeverity.WARNING);
    }
}
