package dev.jolm.manager.webhook;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Selection;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.model.ApiType;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Types;
import dev.jolm.model.api.InstallMode;
import java.util.List;
import java.util.stream.Stream;

/** Bundles with webhooks, and the configurations that come of them. */
final class Definitions {
    private static final String SCHEMA =
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}";

    private Definitions() {}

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
        return definition("Conversion", "convert", port, "conversionCRDs: [widgets.$NS.example.com]");
    }

    static String admission(String type, String name, int port) {
        return admission(type, name, port, "apiGroups: [$NS.example.com], resources: [widgets]");
    }

    static String admission(String type, String name, int port, String rule) {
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
        return Stream.of(Types.VALIDATING_WEBHOOKS, Types.MUTATING_WEBHOOKS)
                .flatMap(
                        type -> Jolm.kube()
                                .list(type, Selection.ALL.labelled(Labels.OWNER_NAMESPACE + "=" + tenant.namespace()))
                                .stream())
                .toList();
    }

    /** Tries to create an object, and gives the API server's refusal. */
    static String verdict(ApiType type, String namespace) {
        try {
            Jolm.kube().dryRun().create(type, type.newObject(namespace, "probe"));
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
