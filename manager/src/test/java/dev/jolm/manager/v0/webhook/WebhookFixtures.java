package dev.jolm.manager.v0.webhook;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import java.util.List;
import java.util.stream.Stream;

/** Bundles with webhooks, and the configurations that come of them. */
public final class WebhookFixtures {
    private static final String SCHEMA =
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}";

    private WebhookFixtures() {}

    /** Owns Widget in v1 and v2, for all namespaces. */
    static TestBundle twoVersions(Tenant tenant, String version, String... webhooks) {
        return tenant.bundle("app", version)
                .modes(InstallMode.AllNamespaces)
                .owns(
                        "Widget",
                        "[{name: v1, served: true, storage: true, %s}, {name: v2, served: true, storage: false, %s}]"
                                .formatted(SCHEMA, SCHEMA))
                .set("/spec/webhookdefinitions", List.of(webhooks).toString());
    }

    static String conversion(int port) {
        return conversion(port, "widgets.$NS.example.com");
    }

    public static String conversion(int port, String crd) {
        return definition("Conversion", "convert", port, "conversionCRDs: [" + crd + "]");
    }

    public static String admission(String type, String name, int port) {
        return admission(type, name, port, "apiGroups: [$NS.example.com], resources: [widgets]");
    }

    public static String admission(String type, String name, int port, String rule) {
        return definition(
                type + "Admission",
                name,
                port,
                "rules: [{operations: [CREATE], apiVersions: [v1], %s}]".formatted(rule));
    }

    static String gadgets(int port) {
        return "[{name: gadgets, group: api.$NS.example.com, version: v1, kind: Gadget, deploymentName: $NS-app, containerPort: %d}]"
                .formatted(port);
    }

    /** The validating and then the mutating configurations of a tenant's operators. */
    static List<KubeObject> configurations(Tenant tenant) {
        return Stream.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS)
                .flatMap(type -> ManagerExtension.kube()
                        .list(type, ListOptions.ALL.labelled(Labels.OWNER_NAMESPACE + "=" + tenant.namespace()))
                        .stream())
                .toList();
    }

    /** Tries to create an object, and gives the API server's refusal. */
    static String verdict(ApiType type, String namespace) {
        return verdict(ManagerExtension.kube(), type, namespace);
    }

    public static String verdict(KubeClient kube, ApiType type, String namespace) {
        try {
            kube.dryRun().create(type, type.newObject(namespace, "probe"));
            return "admitted";
        } catch (ApiException e) {
            return e.getMessage();
        }
    }

    private static String definition(String type, String name, int port, String more) {
        return "{type: %sWebhook, generateName: %s.example.com, deploymentName: $NS-app, containerPort: %d, webhookPath: /%s, sideEffects: None, admissionReviewVersions: [v1], %s}"
                .formatted(type, name, port, name, more);
    }
}
