package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import java.util.function.Consumer;

/** Sets, in place, the fields that were optional in older CSVs. */
record CsvDefaulter(ObjectNode csv, Consumer<String> details) {
    private static final String NAME_LABEL = "app.kubernetes.io/name";

    void run() {
        if (csv.get("spec") instanceof ObjectNode spec) {
            installModes(spec);
            Json.items(spec.at("/install/spec/deployments")).forEach(this::selector);
            Json.items(spec.path("webhookdefinitions"))
                    .filter(JsonNode::isObject)
                    .forEach(webhook -> webhook((ObjectNode) webhook));
        }
    }

    /** Before install modes existed, an operator watched its own namespace. */
    private void installModes(ObjectNode spec) {
        if (InstallMode.supported(ClusterServiceVersion.of(csv).spec().installModes())
                .isEmpty()) {
            ArrayNode modes = spec.putArray("installModes");
            for (InstallMode mode : InstallMode.values()) {
                modes.addObject().put("type", mode.name()).put("supported", mode == InstallMode.OwnNamespace);
            }
            details.accept("it declares no install mode, so OwnNamespace is assumed");
        }
    }

    /** In extensions/v1beta1 a Deployment's selector defaulted to its pod template's labels. */
    private void selector(JsonNode deployment) {
        if (deployment.get("spec") instanceof ObjectNode spec
                && spec.path("selector").valueStream().allMatch(JsonNode::isEmpty)
                && spec.get("template") instanceof ObjectNode template) {
            String name = Json.text(deployment.path("name"));
            ObjectNode labels =
                    JsonEditHelpers.objectField(JsonEditHelpers.objectField(template, "metadata"), "labels");
            if (labels.isEmpty()) {
                labels.put(NAME_LABEL, Labels.value(name));
            }
            spec.putObject("selector").set("matchLabels", labels.deepCopy());
            details.accept("Deployment " + name + " has no selector, so the labels of its pod template are used");
        }
    }

    private void webhook(ObjectNode webhook) {
        String name = "webhook " + Json.text(webhook.path("generateName"));
        if (webhook.path("admissionReviewVersions").isEmpty()) {
            webhook.putArray("admissionReviewVersions").add("v1beta1");
            details.accept(name + " has no admissionReviewVersions, so v1beta1 is assumed");
        }
        if (List.of("", "Unknown", "Some").contains(Json.text(webhook.path("sideEffects")))) {
            webhook.put("sideEffects", "NoneOnDryRun");
            details.accept(name + " now has sideEffects NoneOnDryRun, so it is also called for dry runs");
        }
    }
}
